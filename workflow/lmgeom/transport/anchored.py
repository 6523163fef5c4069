"""The structure term at fixed plans."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any, NamedTuple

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
    flat = [sentence.reshape(heads, -1) for sentence in attention]
    engine = _host() if isinstance(flat[0], np.ndarray) else _gpu(flat[0].device)
    in_a, in_b, weights, bounds = map(engine.send, (in_a, in_b, weights, bounds))

    def terms_at(some_heads: slice) -> np.ndarray:
        roots = engine.library.concatenate([sentence[some_heads] for sentence in flat], 1) ** 0.5
        gap = engine.take(roots, in_a)
        gap -= engine.take(roots, in_b)
        gap *= gap
        gap *= weights
        return engine.sum_parts(gap, bounds)

    terms, first, group = [], 0, min(heads, max(1, engine.cells_at_once // len(weights)))
    while first < heads:
        try:
            terms.append(terms_at(slice(first, first + group)))
            first += group
        except engine.out_of_memory:
            if group == 1:
                raise
            group //= 2
    return np.concatenate(terms, axis=1, dtype=np.float64)


class _Engine(NamedTuple):
    """Where NumPy and torch differ. The workflow's jobs on the host never have to import torch."""

    library: Any
    send: Callable
    take: Callable
    sum_parts: Callable
    out_of_memory: type[Exception]
    cells_at_once: int


def _host() -> _Engine:
    def sum_parts(values: np.ndarray, bounds: np.ndarray) -> np.ndarray:
        return np.add.reduceat(values, bounds[:-1], axis=1).T

    return _Engine(np, np.asarray, partial(np.take, axis=1), sum_parts, MemoryError, _CELLS_AT_ONCE)


def _gpu(device: Any) -> _Engine:
    import torch

    def take(values: Any, places: Any) -> Any:
        return values.index_select(1, places)

    def sum_parts(values: Any, bounds: Any) -> np.ndarray:
        return torch.segment_reduce(values.T.contiguous(), "sum", offsets=bounds).cpu().numpy()

    send = partial(torch.as_tensor, device=device)
    return _Engine(torch, send, take, sum_parts, torch.OutOfMemoryError, 2**9 * _CELLS_AT_ONCE)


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
