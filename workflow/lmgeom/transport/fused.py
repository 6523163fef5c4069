"""The public solver: checks its arguments, then hands them to compiled code."""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from lmgeom.arrays import real_array
from lmgeom.errors import InputError
from lmgeom.transport.problem import Problem
from lmgeom.transport.scales import is_harmless, mend
from lmgeom.transport.simplex import MAX_POINTS

LOSSES = ("absolute", "squared")
MAX_STEPS = 10_000
_LARGEST = 1e100  # its square, summed over a plan, is still finite


class FusedResult(NamedTuple):
    """Each of shape (heads, alphas)."""

    distance: np.ndarray
    converged: np.ndarray


def fused_gw(
    cost: ArrayLike,
    structure_a: ArrayLike,
    structure_b: ArrayLike,
    *,
    alphas: ArrayLike,
    loss: str,
    weights_a: ArrayLike | None = None,
    weights_b: ArrayLike | None = None,
    max_steps: int = MAX_STEPS,
) -> FusedResult:
    """Fused Gromov-Wasserstein distances (Vayer et al. 2019), for every head and every α.

        min over P of  (1 - α) Σ cost[i, j] P[i, j]  +  α Σ L(A[i, k], B[j, l]) P[i, j] P[k, l]

    `cost` is (n, m). The structures A and B are (heads, n, n) and (heads, m, m), or single
    matrices, and need not be symmetric. L is `|a - b|` for `loss="absolute"` and `(a - b)²` for
    `loss="squared"`. P has the weights, scaled to sum to 1, as its marginals; they default to uniform.

    The problem is not convex. As in POT, the value is the local optimum that Frank-Wolfe reaches
    from the product plan, with exact linear steps, in float64. `converged` is False where
    `max_steps` ran out. Entries of any size are solved, but scales so mixed that round-off would hide
    the distance are refused. The interpreter lock is released, so threads can solve pairs
    side by side.
    """
    if loss not in LOSSES:
        raise InputError(f"loss must be 'absolute' or 'squared', not {loss!r}")
    if max_steps < 1:
        raise InputError(f"max_steps must be at least 1, not {max_steps}")
    costs, low, high = _numbers(cost, "cost")
    costs = costs.astype(np.float64, order="C")
    if costs.ndim != 2 or not 1 <= min(costs.shape) <= max(costs.shape) <= MAX_POINTS:
        raise InputError(f"cost must be a matrix with 1 to {MAX_POINTS} rows and columns, not {costs.shape}")
    n, m = costs.shape
    (a, *ends_a), (b, *ends_b) = (
        _structure(structure_a, n, "structure_a"),
        _structure(structure_b, m, "structure_b"),
    )
    if len(a) != len(b):
        raise InputError(f"structure_a has {len(a)} heads but structure_b has {len(b)}")
    mix, least, most = _numbers(alphas, "alphas")
    mix = np.array(mix, np.float64, ndmin=1)
    if mix.ndim != 1 or least < 0 or most > 1:
        raise InputError(f"alphas must be a list of numbers from 0 to 1, not {mix.tolist()}")
    p, q = _weights(weights_a, n, "weights_a"), _weights(weights_b, m, "weights_b")
    if np.count_nonzero(p) + np.count_nonzero(q) < n + m:  # a point with no weight takes no part
        rows, columns = np.flatnonzero(p), np.flatnonzero(q)
        costs, p, q = np.ascontiguousarray(costs[np.ix_(rows, columns)]), p[rows], q[columns]
        a, b = a[:, rows[:, None], rows], b[:, columns[:, None], columns]

    # For two copies of one object the identity plan is the global optimum, which descent can miss.
    same = []
    if not costs.diagonal().any() and np.array_equal(p, q) and costs.min() >= 0:
        same = np.flatnonzero((a == b).all(axis=(1, 2))).tolist()
    # Every plan pays a common offset alike, and a large one would blunt the descent's tolerance.
    offset = low if abs(low) > 1e3 * (high - low) else 0.0
    problem = Problem(costs - offset if offset else costs, a, b, p, q, mix, loss == "squared", int(max_steps))
    distance, converged = problem.solve()
    reach = max(ends_a + ends_b) - min(ends_a + ends_b)
    if not is_harmless(max(high - offset, offset - low), problem.loss(reach)):
        for head in np.setdiff1d(range(len(a)), same).tolist():
            mend(problem._replace(a=a[[head]], b=b[[head]]), distance[head], converged[head])
    if offset:
        distance += (1 - mix) * offset
    if same:
        distance[same], converged[same] = 0.0, True
    return FusedResult(distance, converged)


def _numbers(values: ArrayLike, name: str) -> tuple[np.ndarray, float, float]:
    """The array, with its least and greatest value."""
    array = real_array(values, name)
    low, high = (float(array.min()), float(array.max())) if array.size else (0.0, 0.0)
    if not -_LARGEST < low <= high < _LARGEST:
        raise InputError(f"{name} holds NaN, infinity or a value beyond {_LARGEST}")
    return array, low, high


def _structure(values: ArrayLike, size: int, name: str) -> tuple[np.ndarray, float, float]:
    array, low, high = _numbers(values, name)
    if array.ndim not in (2, 3) or array.shape[-2:] != (size, size):
        raise InputError(f"{name} must have shape (heads, {size}, {size}) to match cost, not {array.shape}")
    return array.reshape(-1, size, size), low, high


def _weights(values: ArrayLike | None, size: int, name: str) -> np.ndarray:
    if values is None:
        return np.full(size, 1 / size)
    weights = _numbers(values, name)[0].astype(np.float64)
    if weights.shape != (size,):
        raise InputError(f"{name} must have shape ({size},) to match cost, not {weights.shape}")
    if weights.min() < 0 or not weights.any():
        raise InputError(f"{name} must not be negative, nor all zero")
    return weights / weights.sum()
