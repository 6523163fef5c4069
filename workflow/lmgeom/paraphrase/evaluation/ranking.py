"""ROC AUC and Spearman's ρ of negated distances, for thousands of candidates or resamples at once."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import pandas as pd

from lmgeom.native.jit import compiled
from lmgeom.paraphrase.evaluation.gold import gold_column


@dataclass(frozen=True)
class Gold:
    """What pairs should be ranked by: 0/1 labels, judged by AUC, or graded scores, by Spearman's ρ."""

    values: np.ndarray
    binary: bool

    @classmethod
    def of(cls, pairs: pd.DataFrame, source: str) -> "Gold":
        column = gold_column(pairs, source)
        return cls(pairs[column].to_numpy(np.float64), column == "label")

    @property
    def metric(self) -> str:
        return "auc" if self.binary else "spearman"

    def __getitem__(self, pairs: np.ndarray) -> "Gold":
        return Gold(self.values[pairs], self.binary)

    def judge(self, distances: np.ndarray, counts: np.ndarray | None = None) -> np.ndarray:
        """The metric for each row of `distances` (candidates, pairs) and of `counts` (resamples, pairs).

        The result is (candidates, resamples), and NaN where the gold values in play are all the same.
        """
        counts = np.ones((1, len(self.values))) if counts is None else np.asarray(counts, np.float64)
        return self.judging(distances)(counts)

    def judging(self, distances: np.ndarray) -> Callable[[np.ndarray], np.ndarray]:
        """`judge` for one batch of `counts` after another, with the sorting done once."""
        distances = np.ascontiguousarray(np.atleast_2d(distances), np.float64)
        orders, gold_order = np.argsort(distances, axis=1), np.argsort(self.values)
        return lambda counts: _judge(distances, orders, self.values, gold_order, counts, self.binary)


@compiled
def _centred_ranks(values: np.ndarray, order: np.ndarray, counts: np.ndarray, ranks: np.ndarray) -> float:
    """Fill in ranks with a mean of zero, tied values sharing theirs; return their sum of squares."""
    before, squares, first = -counts.sum() / 2, 0.0, 0
    while first < len(order):
        end, tied = first + 1, counts[order[first]]
        while end < len(order) and values[order[end]] == values[order[first]]:
            end, tied = end + 1, tied + counts[order[end]]
        for place in range(first, end):
            ranks[order[place]] = before + tied / 2
        squares += tied * (before + tied / 2) ** 2
        before, first = before + tied, end
    return squares


@compiled
def _judge(
    distances: np.ndarray,
    orders: np.ndarray,
    gold: np.ndarray,
    gold_order: np.ndarray,
    counts: np.ndarray,
    binary: bool,
) -> np.ndarray:
    result = np.full((len(distances), len(counts)), np.nan)
    ranks, gold_ranks = np.empty(len(gold)), np.empty(len(gold))
    for sample, count in enumerate(counts):
        gold_squares = _centred_ranks(gold, gold_order, count, gold_ranks)
        if gold_squares == 0:
            continue
        for candidate in range(len(distances)):
            squares = _centred_ranks(distances[candidate], orders[candidate], count, ranks)
            agreement = 0.0
            for pair in range(len(gold)):
                agreement -= count[pair] * ranks[pair] * gold_ranks[pair]
            if binary:  # Mann and Whitney's U: with two classes, gold_squares is n n0 n1 / 4
                result[candidate, sample] = 0.5 + agreement / (2 * gold_squares)
            else:
                result[candidate, sample] = agreement / np.sqrt(squares * gold_squares) if squares else 0.0
    return result
