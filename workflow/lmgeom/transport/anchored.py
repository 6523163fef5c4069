"""The structure term at fixed plans."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from lmgeom.arrays import bounds_of
from lmgeom.native.jit import compiled
from lmgeom.transport.bags import Plans

_CELLS_AT_ONCE = 2**17  # on the host, heads go in groups that fit the cache


def disagreement(
    attention: Sequence[Any], pairs: np.ndarray, plans: Plans, threshold: float, by_cell: bool = False
) -> np.ndarray:
    """For each pair and head, `N Σ P[i, j] P[k, l] (√A[i, k] - √B[j, l])²`.

    The sum is over the plan's entries that cost less than `threshold`. Attention is a distribution,
    so square roots make this a Hellinger distance. It is spread over about `N = (Σ P)² / Σ P²`
    entries, and the factor undoes that dilution in long sentences.

    `attention` holds (heads, tokens, tokens) for each sentence that `pairs` numbers: NumPy arrays, or
    tensors on the GPU that is to do the work. With `by_cell` nothing is summed, and the result has
    a row for each two entries.
    """
    lengths, heads = np.array([sentence.shape[1] for sentence in attention]), len(attention[0])
    in_a, in_b, weights, bounds = _cells(bounds_of(lengths**2), lengths, pairs, *plans, float(threshold))
    if by_cell:
        bounds = np.arange(len(weights) + 1)
    xp: Any = np
    take: Any = np.take
    sum_parts, group = _sums_on_host, max(1, _CELLS_AT_ONCE // len(weights))
    if not isinstance(attention[0], np.ndarray):
        import torch as xp  # type: ignore[no-redef]

        take, sum_parts, group = _take_on_gpu, _sums_on_gpu, max(1, 2**9 * _CELLS_AT_ONCE // len(weights))
        in_a, in_b, weights, bounds = (
            xp.as_tensor(x, device=attention[0].device) for x in (in_a, in_b, weights, bounds)
        )
    flat, terms = [sentence.reshape(heads, -1) for sentence in attention], []
    for first in range(0, heads, group):
        roots = xp.sqrt(xp.concatenate([sentence[first : first + group] for sentence in flat], 1))
        gap = take(roots, in_a, 1)
        gap -= take(roots, in_b, 1)
        gap *= gap
        gap *= weights
        terms.append(sum_parts(gap, bounds))
    return np.concatenate(terms, axis=1, dtype=np.float64)


def _sums_on_host(values: np.ndarray, bounds: np.ndarray) -> np.ndarray:
    return np.add.reduceat(values, bounds[:-1], axis=1).T


def _sums_on_gpu(values: Any, bounds: Any) -> np.ndarray:
    import torch

    return torch.segment_reduce(values.T.contiguous(), "sum", offsets=bounds).cpu().numpy()


def _take_on_gpu(values: Any, places: Any, axis: int) -> Any:
    return values.index_select(axis, places)


@compiled
def _cells(
    starts: np.ndarray,
    lengths: np.ndarray,
    pairs: np.ndarray,
    rows: np.ndarray,
    columns: np.ndarray,
    mass: np.ndarray,
    costs: np.ndarray,
    bounds: np.ndarray,
    threshold: float,
) -> tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray]:
    """For each two entries of a plan, their places in the attention laid end to end, and their weight.

    A pair with no entry gets one cell of no weight, since an empty part cannot be summed.
    """
    room = 0
    for pair in range(len(pairs)):
        room += (bounds[pair + 1] - bounds[pair]) ** 2
    in_a, in_b, weights = np.zeros(room, np.intp), np.zeros(room, np.intp), np.zeros(room, np.float32)
    ends, kept, cell = np.zeros(len(pairs) + 1, np.intp), np.empty(len(mass), np.intp), 0
    for pair in range(len(pairs)):
        a, b = pairs[pair, 0], pairs[pair, 1]
        count, total, squares = 0, 0.0, 0.0
        for entry in range(bounds[pair], bounds[pair + 1]):
            if costs[entry] < threshold:
                kept[count] = entry
                count, total, squares = count + 1, total + mass[entry], squares + mass[entry] ** 2
        for first in kept[:count]:
            row_a, row_b = starts[a] + rows[first] * lengths[a], starts[b] + columns[first] * lengths[b]
            share = mass[first] * total**2 / squares
            for second in kept[:count]:
                in_a[cell], in_b[cell] = row_a + rows[second], row_b + columns[second]
                weights[cell] = share * mass[second]
                cell += 1
        ends[pair + 1] = cell = cell + (count == 0)
    return in_a[:cell], in_b[:cell], weights[:cell], ends
