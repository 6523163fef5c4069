"""The network simplex for a dense transport problem, made to be restarted from an earlier basis.

A basis is a spanning tree over the columns (nodes from 0) and the rows (nodes from the padded
width). It depends on the weights alone, so it stays feasible when the costs change. Each node has
a column of `tree`: its parent, the flow to or from it, and the set of nodes below it, as bits. One more
row lists the nodes, each after its parent as they last stood.

Flows are integers. Every row supplies one extra unit, far below the weights' own resolution, which
the last column takes. No basis is then degenerate, so every pivot gains and none can cycle.
"""

from typing import NamedTuple

import numpy as np

from lmgeom.native.jit import compiled, inner
from lmgeom.native.lanes import (
    LANES,
    get,
    lane,
    least_lane,
    load,
    matrix,
    minimum,
    padded,
    splat,
    spread,
    store,
    where,
    where_below,
)

MAX_POINTS = 4096
_SPARE_BITS = 14  # below a unit of weight, for the extra units: more than twice MAX_POINTS
_WEIGHT_UNITS = 2**48
_PARENT, _FLOW, _ORDER, _SUBTREE = 0, 1, 2, 3
_PRICED_AT_ONCE = 2048  # larger problems take the best entry of a block of rows, not of all
_ROUND_OFF = 1e-13


class Plan(NamedTuple):
    """The non-zero entries of a transport plan."""

    rows: np.ndarray
    columns: np.ndarray
    mass: np.ndarray


@inner
def _total_units(n: int, m: int) -> int:
    return _WEIGHT_UNITS // (n * m) * (n * m)  # so that uniform weights are whole


@compiled
def _flows(weights: np.ndarray, total: int) -> np.ndarray:
    units = np.empty(len(weights), np.int64)
    left, heaviest = total, 0
    for i in range(len(weights)):
        units[i] = max(1, round(weights[i] * total)) << _SPARE_BITS
        left -= units[i] >> _SPARE_BITS
        heaviest = i if weights[i] > weights[heaviest] else heaviest
    units[heaviest] += left << _SPARE_BITS
    return units


@compiled
def first_basis(p: np.ndarray, q: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The north-west corner tree for positive weights that sum to 1, and room for its potentials."""
    n, m = len(p), len(q)
    width = padded(m)
    supply, demand = _flows(p, _total_units(n, m)), _flows(q, _total_units(n, m))
    demand[-1] += n
    tree = np.zeros((_SUBTREE + (width + n + 63) // 64, width + n), np.int64)
    i, j, node, parent = 0, 0, width, 0
    supply[0] += 1
    tree[_SUBTREE:, 0] = -1  # the root, column 0, is above every node
    for place in range(n + m - 1):
        flow = min(supply[i], demand[j])
        tree[_PARENT, node], tree[_FLOW, node], tree[_ORDER, place] = parent, flow, node
        above = node
        while above:
            tree[_SUBTREE + (node >> 6), above] |= 1 << (node & 63)
            above = tree[_PARENT, above]
        supply[i] -= flow
        demand[j] -= flow
        if supply[i] == 0 and i < n - 1:
            i += 1
            supply[i] += 1
            node, parent = width + i, j
        else:
            j += 1
            node, parent = j, width + i
    return tree, matrix(3, width + n)


@inner
def optimize(cost: np.ndarray, m: int, tree: np.ndarray, potentials: np.ndarray) -> int:
    """Pivot `tree` to an optimal basis for `cost`, a `lanes.matrix` of `m` columns; count the pivots."""
    n, width = cost.shape
    block = min(n, max(1, _PRICED_AT_ONCE // width))
    pivots, start = 0, 0
    while True:
        # Potentials are rebuilt now and then, before round-off can build up in them.
        scale = _set_potentials(cost, m, tree, potentials)
        rebuild_at, clean_rows = pivots + 8 * (n + m), 0
        while clean_rows < n and pivots < rebuild_at:
            stop = min(n, start + block)
            reduced, i, j = _price(cost, potentials, start, stop, _ROUND_OFF * scale)
            if reduced < 0:
                _pivot(tree, potentials, width + i, j, reduced)
                pivots, clean_rows = pivots + 1, 0
            else:
                clean_rows += stop - start
            start = stop if stop < n else 0
        # A huge cost that has left the tree must not set the tolerance for the rest.
        if clean_rows >= n and (not pivots or _largest(potentials) >= 1e-3 * scale):
            return pivots


@inner
def _largest(potentials: np.ndarray) -> float:
    least = splat(0.0)
    for node in range(0, potentials.shape[1], LANES):
        values = load(potentials, 0, node)
        least = minimum(
            least, where_below(values, splat(np.inf), minimum(values, splat(0.0) - values), least)
        )
    return -lane(least, least_lane(least))


@inner
def _set_potentials(cost: np.ndarray, m: int, tree: np.ndarray, potentials: np.ndarray) -> float:
    """Make `cost[i, j] - potential[row i] + potential[column j]` zero on the tree."""
    (n, width), done = cost.shape, np.uint64(0)
    parents, order, values, edges, earlier = (
        tree[_PARENT],
        tree[_ORDER],
        potentials[0],
        potentials[1],
        potentials[2],
    )
    for i in range(len(order)):
        earlier[i], values[i] = order[i], np.inf  # padding stays so, and no pivot picks it
    values[0] = 0
    for j in range(1, m):
        edges[j] = -get(cost, parents[j] - width, j)
    for i in range(n):
        edges[np.uint64(width + i)] = get(cost, i, get(tree, _PARENT, width + i))
    for place in range(n + m - 1):
        node = np.uint64(np.intp(earlier[place]))
        while values[node] == np.inf:
            top, parent = node, np.uint64(parents[node])
            while values[parent] == np.inf:  # only where a pivot has upset the order
                top, parent = parent, np.uint64(parents[parent])
            values[top], order[done] = values[parent] + edges[top], top
            done += np.uint64(1)
    return _largest(potentials)


@inner
def _price(
    cost: np.ndarray, potentials: np.ndarray, start: int, stop: int, tolerance: float
) -> tuple[float, int, int]:
    """The lowest reduced cost in rows `start:stop`, with its row and column; 0 if none would gain."""
    width = cost.shape[1]
    best, unshifted, firsts = splat(np.inf), splat(0.0), splat(0.0)
    last = width - LANES
    for j0 in range(0, width, 4 * LANES):
        # Down the columns, whose potential can be added afterwards. The last lanes may be done again.
        j1, j2, j3 = min(j0 + LANES, last), min(j0 + 2 * LANES, last), min(j0 + 3 * LANES, last)
        m0 = m1 = m2 = m3 = splat(np.inf)
        for i in range(start, stop):
            own = spread(potentials, 0, width + i)
            m0, m1 = minimum(m0, load(cost, i, j0) - own), minimum(m1, load(cost, i, j1) - own)
            m2, m3 = minimum(m2, load(cost, i, j2) - own), minimum(m3, load(cost, i, j3) - own)
        for j, least in ((j0, m0), (j1, m1), (j2, m2), (j3, m3)):
            reduced = least + load(potentials, 0, j)
            unshifted = where_below(reduced, best, least, unshifted)
            firsts, best = where_below(reduced, best, splat(j), firsts), minimum(reduced, best)
    winner = least_lane(best)
    if lane(best, winner) >= -tolerance:
        return 0.0, -1, -1
    row, column, value = start, int(lane(firsts, winner)) + winner, lane(unshifted, winner)
    while get(cost, row, column) - get(potentials, 0, width + row) != value:
        row += 1
    return lane(best, winner), row, column


@inner
def _is_below(tree: np.ndarray, node: int, top: int) -> bool:
    return (tree[_SUBTREE + (node >> 6), top] >> (node & 63)) & 1 == 1


@inner
def _bottleneck(tree: np.ndarray, node: int, other: int) -> tuple[int, int]:
    """Of the edges that lose flow between `node` and its junction with `other`, the one with least."""
    least, leaving, loses = 2**63 - 1, -1, True
    while not _is_below(tree, other, node):
        smaller = loses & (tree[_FLOW, node] < least)
        least, leaving = (tree[_FLOW, node] if smaller else least), (node if smaller else leaving)
        node, loses = tree[_PARENT, node], not loses
    return least, leaving


@inner
def _pivot(tree: np.ndarray, potentials: np.ndarray, row: int, column: int, reduced: float) -> None:
    """Bring in the edge (row, column): the subtree under the leaving edge now hangs from it."""
    flow, leaving = _bottleneck(tree, row, column)
    column_flow, column_leaving = _bottleneck(tree, column, row)
    inside, outside = row, column
    if column_flow < flow:
        inside, outside, flow, leaving, reduced = column, row, column_flow, column_leaving, -reduced

    shift = splat(reduced)
    for first in range(0, tree.shape[1], LANES):
        values, bits = load(potentials, 0, first), tree[_SUBTREE + (first >> 6), leaving] >> (first & 63)
        store(potentials, 0, first, values + where(bits, shift, splat(0.0)))

    # Walk the cycle once for each word of the sets; the last walk also moves flows and parents.
    junction = outside
    while not _is_below(tree, inside, junction):
        junction = tree[_PARENT, junction]
    for word in range(_SUBTREE, len(tree)):
        last = word == len(tree) - 1
        moved, step = tree[word, leaving], flow if last else 0
        _toggle(tree, outside, junction, word, moved, -step)
        _toggle(tree, tree[_PARENT, leaving], junction, word, moved, step)
        node, parent, kept, carried, change = inside, outside, 0, flow, -step
        while parent != leaving:  # the path from `inside` up to `leaving` is turned over
            above = tree[_PARENT, node]
            tree[word, node], kept = moved ^ kept, tree[word, node]
            if last:
                tree[_PARENT, node] = parent
                tree[_FLOW, node], carried = carried, tree[_FLOW, node] + change
            node, parent, change = above, node, -change


@inner
def _toggle(tree: np.ndarray, node: int, junction: int, word: int, moved: int, change: int) -> None:
    while node != junction:
        tree[word, node] ^= moved
        tree[_FLOW, node] += change
        node, change = tree[_PARENT, node], -change


@compiled
def empty_plan(size: int) -> Plan:
    # Unsigned, which spares compiled code the test for negative indices.
    return Plan(np.zeros(size, np.uint32), np.zeros(size, np.uint32), np.zeros(size))


@inner
def read_plan(tree: np.ndarray, n: int, m: int, plan: Plan) -> int:
    """Write the basis's non-zero entries into `plan`, which has room for `n + m`, and count them."""
    width, count, unit = tree.shape[1] - n, 0, 1.0 / _total_units(n, m)
    for node in range(1, tree.shape[1]):
        parent, units = tree[_PARENT, node], (tree[_FLOW, node] + (1 << _SPARE_BITS - 1)) >> _SPARE_BITS
        plan.rows[count], plan.columns[count] = max(node, parent) - width, min(node, parent)
        plan.mass[count] = units * unit
        count += units > 0
    return count


@compiled
def optimal_plan(cost: np.ndarray, p: np.ndarray, q: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The fields of an optimal `Plan`, from a cold start. Weights sum to 1, and may be zero."""
    rows, columns = np.flatnonzero(p), np.flatnonzero(q)
    n, m = len(rows), len(columns)
    aligned, plan = matrix(n, m), empty_plan(n + m)
    for i, j in np.ndindex(n, m):
        aligned[i, j] = cost[rows[i], columns[j]]
    tree, potentials = first_basis(p[rows], q[columns])
    optimize(aligned, m, tree, potentials)
    count = read_plan(tree, n, m, plan)
    return rows[plan.rows[:count]], columns[plan.columns[:count]], plan.mass[:count]
