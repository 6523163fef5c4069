"""Each query's nearest texts, exactly as scoring every pair would find them.

Every text is encoded once. Pairs are then scored in the order of the method's lower bound, until no other
could be nearer.
"""

import tempfile
from collections.abc import Callable
from dataclasses import replace
from typing import IO

import numpy as np

from lmgeom.encode.shelf import Shelf
from lmgeom.errors import InputError
from lmgeom.paraphrase.batch import Batch
from lmgeom.paraphrase.method import Method
from lmgeom.paraphrase.recipe import Recipe
from lmgeom.paraphrase.sentences import Sentences
from lmgeom.paraphrase.terms import compute
from lmgeom.progress import bar

MOST_UNBOUNDED_PAIRS = 10**8
_BOUNDS_AT_ONCE = 2**23
_PAIRS_AT_ONCE = 2**16
_SLACK = 1e-5  # in a squared gap, relative to the points' size: far more than float32 points can lose


def nearest(
    recipe: Recipe, sentences: Sentences, queries: np.ndarray, texts: np.ndarray, k: int, skip_own: bool
) -> tuple[np.ndarray, np.ndarray]:
    """`queries` and `texts` hold positions in `sentences.texts`. With `skip_own` they are one list."""
    if not recipe.method.has_bound and len(queries) * len(texts) > MOST_UNBOUNDED_PAIRS:
        raise InputError(
            f"{recipe.method.name} has no lower bound, so it would score {len(queries) * len(texts):,} "
            f"pairs, over the limit of {MOST_UNBOUNDED_PAIRS:,}. Use the default method, cosine or wmd."
        )
    indices, distances = np.full((len(queries), k), -1), np.full((len(queries), k), np.inf)
    with tempfile.TemporaryFile(prefix="lmgeom-") as file:
        held, points = _encode_once(recipe, sentences, file)

        def score(pairs: np.ndarray) -> np.ndarray:
            distinct, back = np.unique(pairs[:, 0] * len(points) + pairs[:, 1], return_inverse=True)
            pairs = np.column_stack(np.divmod(distinct, len(points)))
            return np.nan_to_num(recipe.distances(replace(held, pairs=pairs)), nan=np.inf)[back]

        step, targets = max(1, _BOUNDS_AT_ONCE // max(len(texts), 1)), points[texts]
        starts = range(0, len(queries) if k else 0, step)
        for start in bar("searching", "block", iterable=starts):
            block = slice(start, start + step)
            bounds = _bounds(recipe, points[queries[block]], targets)
            if skip_own:
                bounds[np.arange(len(bounds)), start + np.arange(len(bounds))] = np.inf
            _search(bounds, queries[block], texts, score, indices[block], distances[block])
    return np.where(np.isinf(distances), -1, indices), np.where(np.isinf(distances), np.nan, distances)


def _bounds(recipe: Recipe, queries: np.ndarray, texts: np.ndarray) -> np.ndarray:
    """Infinite for a text that cannot be scored, whose point is NaN."""
    squares = np.add.outer((queries**2).sum(axis=1), (texts**2).sum(axis=1))
    gaps = np.sqrt(np.maximum((1 - _SLACK) * squares - 2 * queries @ texts.T, 0))
    least = recipe.method.lower_bound(gaps, recipe) if recipe.method.has_bound else np.finfo(float).min
    return np.where(np.isnan(gaps), np.inf, least)


def _search(
    bounds: np.ndarray,
    queries: np.ndarray,
    texts: np.ndarray,
    score: Callable[[np.ndarray], np.ndarray],
    indices: np.ndarray,
    distances: np.ndarray,
) -> None:
    """Fill in `indices` and `distances`, a row a query. Ties go to the lower index."""
    k, rows = indices.shape[1], np.arange(len(bounds))

    def try_out(at: np.ndarray, candidates: np.ndarray, wanted: np.ndarray) -> None:
        found = np.full(candidates.shape, np.inf)
        found[wanted] = score(
            np.column_stack([queries[at[np.nonzero(wanted)[0]]], texts[candidates[wanted]]])
        )
        found, candidates = np.hstack([distances[at], found]), np.hstack([indices[at], candidates])
        best = np.lexsort((candidates, found))[:, :k]
        distances[at], indices[at] = (np.take_along_axis(x, best, axis=1) for x in (found, candidates))

    first = np.argpartition(bounds, k - 1, axis=1)[:, :k]
    try_out(rows, first, np.isfinite(bounds[rows[:, None], first]))
    bounds[rows[:, None], first] = np.inf
    # Those first few rule out nearly all others, so only the rest are sorted.
    owners, columns = np.nonzero((bounds <= distances[:, -1:]) & np.isfinite(bounds))
    columns = columns[np.lexsort((bounds[owners, columns], owners))]
    places, ends = np.searchsorted(owners, rows), np.searchsorted(owners, rows, "right")
    width = 1
    while len(rows := rows[places[rows] < ends[rows]]):
        upcoming = places[rows, None] + np.arange(width)
        candidates = columns[np.minimum(upcoming, len(columns) - 1)]
        wanted = (upcoming < ends[rows, None]) & (bounds[rows[:, None], candidates] <= distances[rows, -1:])
        try_out(rows, candidates, wanted)
        places[rows] = np.where(wanted[:, -1], places[rows] + width, ends[rows])
        width = min(width + 1 + width // 4, max(1, _PAIRS_AT_ONCE // len(rows)))


def _encode_once(recipe: Recipe, sentences: Sentences, file: IO[bytes]) -> tuple[Sentences, np.ndarray]:
    """The sentences with their summaries, or else their encodings, kept in `file`; and a point for each."""
    shelf, summarised = Shelf(file), type(recipe.method).summarise is not Method.summarise

    def keep(batch: Batch) -> dict:
        part, numbers = batch.recipe.method, batch.numbers.tolist()
        if part.uses_model:
            kept = batch.summaries() if summarised else map(batch.sentences.encodings.__getitem__, numbers)
            shelf.update(zip(numbers, kept, strict=True))
        points = part.points(batch) if recipe.method.has_bound else np.zeros((len(numbers), 1))
        return {"point": points[batch.pairs[:, 0]]}

    terms = compute(recipe, sentences, sentences.each_alone(), keep)
    points = terms.get("point", np.zeros((len(sentences.texts), 1))).astype(np.float64)
    points[terms["reason"] != ""] = np.nan
    held = replace(sentences, summaries=shelf) if summarised else replace(sentences, encodings=shelf)
    return held, points
