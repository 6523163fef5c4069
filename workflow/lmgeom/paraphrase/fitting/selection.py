"""Choosing heads and α on dev."""

from collections.abc import Callable, Sequence

import numpy as np

from lmgeom.paraphrase.evaluation.ranking import Gold

_CANDIDATES_AT_ONCE = 64


def add_heads(
    shape: tuple[int, int], most: int, merit: Callable[[list], np.ndarray]
) -> list[tuple[int, int]]:
    """Add the (head, α) that `merit(those so far)` rates highest, up to `most` times, never a head twice."""
    chosen: list[tuple[int, int]] = []
    for _ in range(min(most, shape[0])):
        rating = np.nan_to_num(merit(chosen), nan=-2)
        rating[[head for head, _ in chosen]] = -np.inf
        head, alpha = np.unravel_index(rating.argmax(), shape)
        chosen.append((int(head), int(alpha)))
    return chosen


def rate(distances: np.ndarray, gold: Gold, chosen: Sequence[tuple[int, int]] = ()) -> np.ndarray:
    """The metric of each (head, α) when its distance is averaged with those of `chosen`."""
    flat, base = distances.reshape(-1, distances.shape[2]), total(distances, chosen)
    starts = range(0, len(flat), _CANDIDATES_AT_ONCE)
    ratings = [gold.judge(flat[start : start + _CANDIDATES_AT_ONCE] + base) for start in starts]
    return np.concatenate(ratings).reshape(distances.shape[:2])


def total(distances: np.ndarray, chosen: Sequence[tuple[int, int]]) -> np.ndarray:
    return sum((distances[choice] for choice in chosen), np.zeros(distances.shape[2]))


def select(
    distances: np.ndarray, gold: Gold, held_out: list[np.ndarray], most: int
) -> tuple[list[tuple[int, int]], float]:
    """Greedy forward selection, with as many heads as do best on held-out folds, and that figure."""

    def greedy(pairs: np.ndarray, size: int) -> list[tuple[int, int]]:
        some, truth = np.compress(pairs, distances, axis=2), gold[pairs]
        return add_heads((some.shape[0], some.shape[1]), size, lambda chosen: rate(some, truth, chosen))

    curves = []
    for fold in held_out:
        if np.ptp(gold.values[fold]) and np.ptp(gold.values[~fold]):
            growing = np.cumsum([distances[choice][fold] for choice in greedy(~fold, most)], axis=0)
            curves.append(gold[fold].judge(growing)[:, 0])
    curve = np.mean(curves, axis=0) if curves else np.array([np.nan])
    best = int(curve.argmax())
    return greedy(np.ones(len(gold.values), bool), best + 1), float(curve[best])
