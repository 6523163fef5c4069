"""What each measure computes for a pair, and the loop that runs it over many."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from rapidfuzz.distance import Levenshtein
from tqdm import tqdm

from lmgeom.paraphrase.points import Space
from lmgeom.threads import available_threads, map_in_threads
from lmgeom.transport.anchored import disagreement
from lmgeom.transport.bags import Plans
from lmgeom.transport.fused import fused_gw

# One array entry per pair, under the keys that apply:
#   word (pairs,), structure (pairs, heads), fused (pairs, heads, alphas): NaN where there is a reason
#   reason (pairs,): why the pair has no score, or ""
#   capped (pairs,): how many of its solves ran out of steps
Terms = dict[str, np.ndarray]
_VALUES_A_TASK = 2**21  # about what a core's share of the cache holds


class Group:
    """The sentences of a few pairs. `pairs` holds their positions in `texts` and in `points`."""

    def __init__(self, space: Space, pairs: np.ndarray) -> None:
        self.texts, self.pairs = np.unique(pairs, return_inverse=True)
        if space.measure.uses_points:
            self.points = space.points(self.texts)


def _pair_by_pair(one: Callable[[Any, Group, int, int], dict]) -> Callable[[Any, Group], dict]:
    def many(self: "PairTerms", group: Group) -> dict:
        found = [one(self, group, a, b) for a, b in group.pairs.tolist()]
        return {name: [terms[name] for terms in found] for name in found[0]}

    return many


class PairTerms:
    """A measure's terms at some heads (indices, as in `Model.head_index`) and values of α."""

    def __init__(self, space: Space, heads: Sequence[int] = (), alphas: Sequence[float] = ()) -> None:
        self.space, self.heads, self.alphas = space, list(heads), list(alphas)
        self._compute: Callable[[Group], dict] = getattr(self, f"_{space.measure.kind}")
        in_order = self.heads == list(range(len(self.heads)))
        self._chosen = slice(len(self.heads)) if in_order else self.heads  # a slice copies nothing

    def over(self, pairs: np.ndarray, threads: int | None = None) -> Terms:
        terms, measure = self._blank(len(pairs)), self.space.measure

        def without_reason(places: np.ndarray, reasons: np.ndarray) -> np.ndarray:
            terms["reason"][places] = found = np.where(reasons[:, 0] != "", reasons[:, 0], reasons[:, 1])
            return found == ""

        def fill(task: np.ndarray) -> int:
            group, places = Group(self.space, pairs[task]), task
            if measure.uses_points:
                usable = without_reason(task, group.points.reasons[group.pairs])
                group.pairs, places = group.pairs[usable], task[usable]
            if len(places):
                for name, values in self._compute(group).items():
                    terms[name][places] = values
            return len(task)

        (texts, positions), places = np.unique(pairs, return_inverse=True), np.arange(len(pairs))
        places = places[without_reason(places, self.space.reasons(texts)[positions])]
        tasks = np.split(places, self._task_starts(pairs[places])) if len(places) else []
        with tqdm(total=len(places), desc=measure.kind, unit="pair", delay=2, leave=False) as progress:
            for done in map_in_threads(fill, tasks, threads or available_threads()):
                progress.update(done)
        return terms

    def attention(self, text: int) -> Any:
        return self.space.sentences.encodings[text].attention[self._chosen]

    def problem(self, group: Group, a: int, b: int) -> dict:
        """The arrays that `fused_gw` gets for a pair."""
        first, second = map(self.attention, group.texts[[a, b]].tolist())
        if self.space.measure.kind == "gromov":
            cost = np.zeros((first.shape[1], second.shape[1]))
            return {"cost": cost, "structure_a": first, "structure_b": second}
        bags = group.points.bags
        cost = self.space.cost(bags, a, b)
        if self.space.measure.kind == "balanced":
            first, second = _balance(cost, first.astype(np.float64), second.astype(np.float64))
        return {
            "cost": cost,
            "structure_a": first,
            "structure_b": second,
            "weights_a": bags.weights[bags.of(a)],
            "weights_b": bags.weights[bags.of(b)],
        }

    def structure(self, group: Group, plans: Plans, by_cell: bool = False) -> np.ndarray:
        attention = list(map(self.attention, group.texts.tolist()))
        return disagreement(attention, group.pairs, plans, self.space.measure.threshold, by_cell)

    def _task_starts(self, pairs: np.ndarray) -> np.ndarray:
        """Tasks are long enough to run mostly in compiled code, where threads do not hold each other up."""
        sentences, measure = self.space.sentences, self.space.measure
        values = np.full(len(pairs), _VALUES_A_TASK // 1024)
        if measure.static:
            assert sentences.static is not None
            lengths = sentences.static.bounds[pairs + 1] - sentences.static.bounds[pairs]
            values = np.maximum(values, 4 * lengths.prod(axis=1))
        elif measure.uses_model:
            assert sentences.tokens is not None and sentences.model is not None
            lengths = sentences.tokens.lengths[pairs]
            width = len(measure.states) * sentences.model.width
            values = (lengths * (width + lengths * len(self.heads))).sum(axis=1)
        return 1 + np.flatnonzero(np.diff(np.cumsum(values) // _VALUES_A_TASK))

    def _blank(self, size: int) -> Terms:
        shapes = {"word": (), "structure": (len(self.heads),), "fused": (len(self.heads), len(self.alphas))}
        names = {
            "fused": ["fused"],
            "balanced": ["fused"],
            "gromov": ["structure"],
            "anchored": ["word", "structure"],
        }
        terms = {
            name: np.full((size, *shapes[name]), np.nan)
            for name in names.get(self.space.measure.kind, ["word"])
        }
        return terms | {"reason": np.full(size, "", "U18"), "capped": np.zeros(size, np.int32)}

    @_pair_by_pair
    def _edit(self, group: Group, a: int, b: int) -> dict:
        """Word insertions, deletions and substitutions, over the longer length."""
        first, second = (self.space.sentences.texts[group.texts[side]].lower().split() for side in (a, b))
        return {"word": Levenshtein.normalized_distance(first, second)}

    def _cosine(self, group: Group) -> dict:
        """One minus the cosine of the mean vectors."""
        means = group.points.bags.means()
        lengths = np.linalg.norm(means, axis=1, keepdims=True)
        first, second = (means / np.where(lengths > 0, lengths, 1))[group.pairs.T]
        return {"word": np.sum((first - second) ** 2, axis=1) / 2}

    @_pair_by_pair
    def _bertscore(self, group: Group, a: int, b: int) -> dict:
        """One minus the F1 of greedy matching (Zhang et al. 2020); special tokens can only be matched to."""
        bags = group.points.bags
        similarity = 1 - self.space.cost(bags, a, b)
        p, q = (bags.weights[bags.of(side)] * self.space.is_word(group.texts[side]) for side in (a, b))
        precision = np.average(similarity.max(axis=1), weights=p)
        recall = np.average(similarity.max(axis=0), weights=q)
        positive = precision > 0 and recall > 0
        return {"word": 1 - 2 * precision * recall / (precision + recall) if positive else 1.0}

    def _transport(self, group: Group) -> dict:
        """WMD (Kusner et al. 2015) or WRD (Yokoi et al. 2020), by the measure's cost and weights."""
        return {"word": self.space.transport(group.points, group.pairs)}

    @_pair_by_pair
    def _fused(self, group: Group, a: int, b: int) -> dict:
        """Equation 5: one plan for words and structure."""
        solved = fused_gw(**self.problem(group, a, b), alphas=self.alphas, loss=self.space.measure.loss)
        return {"fused": solved.distance, "capped": np.count_nonzero(~solved.converged)}

    _balanced = _fused

    @_pair_by_pair
    def _gromov(self, group: Group, a: int, b: int) -> dict:
        """The second term of equation 6, which knows nothing of word vectors or α."""
        solved = fused_gw(**self.problem(group, a, b), alphas=1, loss=self.space.measure.loss)
        return {"structure": solved.distance[:, 0], "capped": np.count_nonzero(~solved.converged)}

    def _anchored(self, group: Group) -> dict:
        plans = self.space.match(group.points, group.pairs)
        return {"word": plans.totals(), "structure": self.structure(group, plans)}


def _balance(cost: np.ndarray, a: np.ndarray, b: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Scale each head so that its squared loss gains WSMD's `k = mean(cost) / mean((A - B)²)`."""
    heads = (1, 2)
    mean_loss = a.var(heads) + b.var(heads) + (a.mean(heads) - b.mean(heads)) ** 2
    k = np.divide(cost.mean(), mean_loss, out=np.zeros_like(mean_loss), where=mean_loss > 0)
    return a * np.sqrt(k)[:, None, None], b * np.sqrt(k)[:, None, None]


def merge(parts: Sequence[Terms]) -> Terms:
    """Several measures' terms for the same pairs, as one."""
    merged = parts[0]
    for part in parts[1:]:
        reason = np.where(merged["reason"] != "", merged["reason"], part["reason"])
        merged = merged | part | {"reason": reason, "capped": merged["capped"] + part["capped"]}
    return merged


def concatenate(parts: Sequence[Terms]) -> Terms:
    return {name: np.concatenate([part[name] for part in parts]) for name in parts[0]}
