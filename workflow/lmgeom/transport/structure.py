"""The gradient of the Gromov-Wasserstein term.

Both losses have the form `L(a, b) = f(a) + f(b) - 2 overlap(a, b)`: the overlap is `ab` for the
squared loss and `min(a, b)` for the absolute one. The marginals fix what `f` adds, so a plan `P`
acts only through

    overlap(P)[i, j] = sum over k, l of P[k, l] (overlap(A[i, k], B[j, l]) + overlap(A[k, i], B[l, j]))

which is linear in `P`. Attention is asymmetric, hence the two terms. A structure is held as a
`lanes.matrix` of `2n` rows: the matrix, then its transpose.
"""

from typing import Any

import numpy as np

from lmgeom.native.jit import compiled, inner
from lmgeom.native.lanes import LANES, get, lane, load, minimum, splat, spread, store, where
from lmgeom.transport.simplex import Plan


@inner
def lay_out(
    source: np.ndarray, centre: float, weights: np.ndarray, squared: bool, target: np.ndarray
) -> float:
    """Copy a structure less `centre` into `target`, and return the weighted sum of `f` over it."""
    n = len(source)
    for i in range(n):
        for k in range(n):
            target[i, k] = target[n + k, i] = source[i, k] - centre
    return weighted_sum(target, weights, weights, squared)


@inner
def weighted_sum(values: np.ndarray, p: np.ndarray, q: np.ndarray, squares: bool) -> float:
    total = 0.0
    for first in range(0, len(q), LANES):
        columns = splat(0.0)
        for i in range(len(p)):
            row = load(values, i, first)
            columns += splat(p[i]) * (row * row if squares else row)
        for j in range(first, min(first + LANES, len(q))):
            total += q[j] * lane(columns, j - first)
    return total


@inner
def add_overlap_absolute(a: np.ndarray, b: np.ndarray, plan: Plan, count: int, total: np.ndarray) -> None:
    """Add the overlap of the first `count` entries of `plan` to `total`, whose rows come in fours."""
    rows, columns, mass = plan
    n, m = len(a) // 2, len(b) // 2
    for i in range(0, n, 4):
        for j in range(0, m, 2 * LANES):
            j2 = j + LANES if j + LANES < m else j  # an odd last block is done twice
            s0, s1, s2, s3 = _load_four(total, i, j)
            t0, t1, t2, t3 = _load_four(total, i, j2)
            for entry in range(count):
                k, column, weight = rows[entry], columns[entry], splat(mass[entry])
                x = load(b, column, j), load(b, column + m, j), load(b, column, j2), load(b, column + m, j2)
                s0, t0 = _add_minima(s0, t0, weight, x, spread(a, k, i), spread(a, k + n, i))
                s1, t1 = _add_minima(s1, t1, weight, x, spread(a, k, i + 1), spread(a, k + n, i + 1))
                s2, t2 = _add_minima(s2, t2, weight, x, spread(a, k, i + 2), spread(a, k + n, i + 2))
                s3, t3 = _add_minima(s3, t3, weight, x, spread(a, k, i + 3), spread(a, k + n, i + 3))
            _store_four(total, i, j, s0, s1, s2, s3)
            _store_four(total, i, j2, t0, t1, t2, t3)


@inner
def _add_minima(s: Any, t: Any, weight: Any, x: tuple, straight: Any, transposed: Any) -> tuple:
    return (
        s + weight * (minimum(x[0], straight) + minimum(x[1], transposed)),
        t + weight * (minimum(x[2], straight) + minimum(x[3], transposed)),
    )


@inner
def add_overlap_squared(
    a: np.ndarray,
    b: np.ndarray,
    plan: Plan,
    count: int,
    room: np.ndarray,
    slots: np.ndarray,
    total: np.ndarray,
) -> None:
    """The same for the squared loss, as `Aᵀ (P B) + A (P Bᵀ)`, so that a row of P costs one outer product.

    `room` gets the rows in use of `P B` and `P Bᵀ`, in turn. `slots[1]` says which row of `a` goes
    with each; `slots[0]`, all zeros between calls, says where a row of P has its place, plus one.
    """
    n, m, used = len(a) // 2, len(b) // 2, 0
    for entry in range(count):
        k, column, weight = plan.rows[entry], plan.columns[entry], splat(plan.mass[entry])
        new = slots[0, k] == 0
        slots[0, k] = used + 1 if new else slots[0, k]
        slots[1, used], slots[1, used + 1] = k, k + n
        slot, kept = slots[0, k] - 1, 0 if new else -1
        used += 2 * new
        for j in range(0, m, LANES):
            store(room, slot, j, where(kept, load(room, slot, j), splat(0.0)) + weight * load(b, column, j))
            store(
                room,
                slot + 1,
                j,
                where(kept, load(room, slot + 1, j), splat(0.0)) + weight * load(b, column + m, j),
            )
    for slot in range(0, used, 2):
        slots[0, slots[1, slot]] = 0
    for i in range(0, n, 4):
        for j in range(0, m, 2 * LANES):
            j2 = j + LANES if j + LANES < m else j  # an odd last block is done twice
            s0, s1, s2, s3 = _load_four(total, i, j)
            t0, t1, t2, t3 = _load_four(total, i, j2)
            for slot in range(used):
                k, x, y = get(slots, 1, slot), load(room, slot, j), load(room, slot, j2)
                a0, a1, a2, a3 = (
                    spread(a, k, i),
                    spread(a, k, i + 1),
                    spread(a, k, i + 2),
                    spread(a, k, i + 3),
                )
                s0, s1, s2, s3 = s0 + a0 * x, s1 + a1 * x, s2 + a2 * x, s3 + a3 * x
                t0, t1, t2, t3 = t0 + a0 * y, t1 + a1 * y, t2 + a2 * y, t3 + a3 * y
            _store_four(total, i, j, s0, s1, s2, s3)
            _store_four(total, i, j2, t0, t1, t2, t3)


@inner
def _load_four(values: np.ndarray, i: int, j: int) -> tuple:
    return load(values, i, j), load(values, i + 1, j), load(values, i + 2, j), load(values, i + 3, j)


@inner
def _store_four(values: np.ndarray, i: int, j: int, s0: Any, s1: Any, s2: Any, s3: Any) -> None:
    store(values, i, j, s0)
    store(values, i + 1, j, s1)
    store(values, i + 2, j, s2)
    store(values, i + 3, j, s3)


@inner
def product_overlap_squared(
    a: np.ndarray, b: np.ndarray, p: np.ndarray, q: np.ndarray, room: np.ndarray, total: np.ndarray
) -> None:
    """`overlap(p q^T)` for the squared loss: two outer products of row and column means."""
    n, m = len(p), len(q)
    _weighted_rows(a, p, room, 0)
    _weighted_rows(b, q, room, 2)
    for i in range(n):
        for j in range(0, m, LANES):
            store(total, i, j, spread(room, 0, i) * load(room, 2, j) + spread(room, 1, i) * load(room, 3, j))


@inner
def _weighted_rows(structure: np.ndarray, weights: np.ndarray, room: np.ndarray, first: int) -> None:
    n = len(weights)
    for i in range(0, n, LANES):
        straight = transposed = splat(0.0)
        for k in range(n):
            straight += splat(weights[k]) * load(structure, k, i)
            transposed += splat(weights[k]) * load(structure, n + k, i)
        store(room, first, i, straight)
        store(room, first + 1, i, transposed)


@inner
def _index_bits(n: int, m: int) -> int:
    bits = 1
    while 1 << bits < max(n, m):
        bits += 1
    return bits


@compiled
def sort_keys(structures_a: np.ndarray, structures_b: np.ndarray) -> np.ndarray:
    """For each head, the entries of A and B with their places written over their last bits.

    Sorting these is three times faster than an argsort. Float32 input has those bits to spare; in
    float64, entries that agree to all the rest may trade places, which changes nothing else.
    """
    heads, n, m = len(structures_a), structures_a.shape[1], structures_b.shape[1]
    keys, bits = np.empty((heads, n * n + m * m)), _index_bits(n, m)
    for head in range(heads):
        centre = structures_a[head, 0, 0]
        for side, structure in enumerate((structures_a[head], structures_b[head])):
            size, own = len(structure), keys[head, side * n * n :].view(np.int64)
            for i in range(size):
                for k in range(size):
                    value = np.float64(structure[i, k] - centre).view(np.int64)
                    own[np.uint64(i * size + k)] = value & -(2 << 2 * bits) | (side << bits | i) << bits | k
    return keys


@inner
def product_overlap_absolute(
    a: np.ndarray,
    b: np.ndarray,
    keys: np.ndarray,
    p: np.ndarray,
    q: np.ndarray,
    room: np.ndarray,
    total: np.ndarray,
) -> None:
    """`overlap(p q^T)` for the absolute loss, in `n²m` steps and not `n²m²`.

    `keys` are one head's sorted `sort_keys`, as integers. Going up through them, each row and each
    column of B keeps the weighted sum of the entries passed, and the weight of those to come.
    """
    n, m = len(p), len(q)
    row_passed, row_to_come, column_passed, column_to_come = 0, 1, 2, 3
    for j in range(0, m, LANES):
        for part in range(4):
            store(room, part, j, splat(part % 2))
        for i in range(n):
            store(total, i, j, splat(0.0))
    bits = _index_bits(n, m)
    for key in keys:
        i, k = key >> bits & (1 << bits) - 1, key & (1 << bits) - 1
        if key >> 2 * bits & 1 == 0:
            value, weight_i, weight_k = spread(a, i, k), splat(p[i]), splat(p[k])
            for j in range(0, m, LANES):
                by_row = load(room, row_passed, j) + value * load(room, row_to_come, j)
                store(total, i, j, load(total, i, j) + weight_k * by_row)
                by_column = load(room, column_passed, j) + value * load(room, column_to_come, j)
                store(total, k, j, load(total, k, j) + weight_i * by_column)
        else:
            room[row_passed, i] += q[k] * b[i, k]
            room[row_to_come, i] -= q[k]
            room[column_passed, k] += q[i] * b[i, k]
            room[column_to_come, k] -= q[i]
