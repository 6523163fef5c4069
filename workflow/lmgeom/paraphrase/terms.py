"""Running a method over many pairs."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING

import numpy as np

from lmgeom.errors import InputError
from lmgeom.paraphrase.batch import Batch
from lmgeom.paraphrase.heads import members
from lmgeom.paraphrase.method import HeadMethod, WordMethod
from lmgeom.paraphrase.sentences import Sentences
from lmgeom.progress import bar
from lmgeom.threads import available_threads, map_in_threads

if TYPE_CHECKING:
    from lmgeom.paraphrase.recipe import Recipe

# Arrays with a row a pair. A method's own are NaN where there is a reason, and absent if all have one:
#   word (pairs,), structure (pairs, heads), fused (pairs, heads, alphas), or whatever else it computes
#   reason: why the pair has no distance, or ""
#   capped: how many of its solves ran out of steps
Terms = dict[str, np.ndarray]
_REASON = "U24"  # room for the longest
_VALUES_A_BATCH = 2**21  # about what a core's share of the cache holds


def compute(
    recipe: "Recipe",
    sentences: Sentences,
    pairs: np.ndarray | None = None,
    function: Callable[[Batch], dict] | None = None,
) -> Terms:
    """The method's terms for these pairs, or else for all. A `function` takes the place of its own."""
    pairs = sentences.pairs if pairs is None else pairs

    def work(encoded: Sentences, pairs: np.ndarray, threads: int | None) -> Terms:
        parts = (replace(recipe, method=part) for part in recipe.method.parts)
        return merge(
            [_compute_part(part, function or part.method.terms, encoded, pairs, threads) for part in parts]
        )

    live = sentences.live
    if live and recipe.method.uses_model and len(pairs) and not (sentences.encodings or sentences.summaries):
        return _assemble(len(pairs), live.in_chunks(work, sentences, pairs, *needs(recipe, sentences)))
    return work(sentences, pairs, live.threads if live else None)


def needs(recipe: "Recipe", sentences: Sentences) -> tuple[list[int], int]:
    """The hidden states that a recipe reads, and the number of layers whose attention it does."""
    model = sentences.model
    assert model is not None
    labels, states = model.head_labels(), {model.hidden_state(state) for state in recipe.method.states}
    return sorted(states), model.depth(labels[members(model, head)[-1]] for head in recipe.heads)


def merge(parts: Sequence[Terms]) -> Terms:
    """Several parts' terms for the same pairs, as one. Terms of the same name add up."""
    merged = dict(parts[0])
    for part in parts[1:]:
        reason = np.where(merged["reason"] != "", merged["reason"], part["reason"])
        merged |= {name: merged.get(name, 0) + values for name, values in part.items() if name != "reason"}
        merged["reason"] = reason
    return merged


def concatenate(parts: Sequence[Terms]) -> Terms:
    ends = np.cumsum([len(part["reason"]) for part in parts])
    return _assemble(
        ends[-1], ((np.arange(end - len(x["reason"]), end), x) for end, x in zip(ends, parts, strict=True))
    )


def _assemble(size: int, pieces: Iterable[tuple[np.ndarray, Terms]]) -> Terms:
    """One `Terms` from pieces, each with the rows that it fills."""
    terms: Terms = {"reason": np.full(size, "", _REASON), "capped": np.zeros(size, np.int32)}
    for rows, piece in pieces:
        for name, values in piece.items():
            if name not in terms:
                terms[name] = np.full((size, *values.shape[1:]), np.nan, np.result_type(values, np.float16))
            terms[name][rows] = values
    return terms


def _compute_part(
    recipe: "Recipe",
    function: Callable[[Batch], dict],
    sentences: Sentences,
    pairs: np.ndarray,
    threads: int | None,
) -> Terms:
    reasons = _first_reason(_text_reasons(recipe, sentences, pairs))
    rows = np.flatnonzero(reasons == "")
    tasks = np.split(rows, _batch_starts(recipe, sentences, pairs[rows])) if len(rows) else []
    pieces = [(np.arange(len(pairs)), {"reason": reasons})]
    work = partial(_compute_batch, recipe, function, sentences, pairs)
    with bar(recipe.method.name, "pair", total=len(rows)) as progress:
        for done in map_in_threads(work, tasks, threads or available_threads()):
            pieces += done
            progress.update(len(done[0][0]))
    return _assemble(len(pairs), pieces)


def _compute_batch(
    recipe: "Recipe",
    function: Callable[[Batch], dict],
    sentences: Sentences,
    pairs: np.ndarray,
    rows: np.ndarray,
) -> list[tuple[np.ndarray, Terms]]:
    batch, reasons = Batch(recipe, sentences, pairs[rows]), np.full(len(rows), "")
    if isinstance(recipe.method, WordMethod):
        reasons = _first_reason(batch.words.reasons[batch.pairs])
        batch.keep(reasons == "")
    terms = {name: np.asarray(x) for name, x in function(batch).items()} if len(batch.pairs) else {}
    for name, values in terms.items():
        by_head = name in ("structure", "fused") and isinstance(recipe.method, HeadMethod)
        shape = [len(batch.pairs), len(batch.attention(0, anywhere=True))] if by_head else [len(batch.pairs)]
        found = (
            values.shape if name == "word" or (by_head and name != "fused") else values.shape[: len(shape)]
        )
        if list(found) != shape or (values.dtype.kind == "f" and not np.isfinite(values).all()):
            raise InputError(
                f"the term `{name}` of {recipe.method.name} must be a finite number for each pair"
                f"{' and head' * by_head}; near the text {batch.texts[0][:60]!r} it is not"
            )
        terms[name] = batch.by_candidate(values) if by_head else values
    return [(rows, {"reason": reasons}), (rows[reasons == ""], terms)]


def _text_reasons(recipe: "Recipe", sentences: Sentences, pairs: np.ndarray) -> np.ndarray:
    """For each side of each pair, why it cannot even be turned into vectors, or ""."""
    texts, places = np.unique(pairs, return_inverse=True)
    unreadable = sentences.unread.reasons if recipe.method.uses_model else {}
    if recipe.method.static and sentences.static:
        unreadable = sentences.static.reasons
    reasons = [
        unreadable.get(text, "") if sentences.texts[text] else "empty sentence" for text in texts.tolist()
    ]
    return np.array(reasons, _REASON)[places]


def _first_reason(reasons: np.ndarray) -> np.ndarray:
    return np.where(reasons[:, 0] != "", reasons[:, 0], reasons[:, 1])


def _batch_starts(recipe: "Recipe", sentences: Sentences, pairs: np.ndarray) -> np.ndarray:
    """Batches are long enough to run mostly in compiled code, where threads do not hold each other up."""
    values = np.full(len(pairs), _VALUES_A_BATCH // 1024)
    if recipe.method.static:
        assert sentences.static is not None
        lengths = sentences.static.bounds[pairs + 1] - sentences.static.bounds[pairs]
        values = np.maximum(values, 4 * lengths.prod(axis=1))
    elif recipe.method.uses_model:
        assert sentences.tokens is not None and sentences.model is not None
        lengths, model = sentences.tokens.lengths[pairs], sentences.model
        heads = sum(len(members(model, head)) for head in recipe.heads)
        values = (lengths * (len(recipe.method.states) * model.width + lengths * heads)).sum(axis=1)
    return 1 + np.flatnonzero(np.diff(np.cumsum(values) // _VALUES_A_BATCH))
