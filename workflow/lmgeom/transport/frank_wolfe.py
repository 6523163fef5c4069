"""Frank-Wolfe for fused Gromov-Wasserstein, over many heads and values of α at once.

The plan itself is never formed. The objective and the exact line search need only the plan's
overlap matrix (see `structure`) and its inner products with each new sparse vertex. One simplex
basis serves every step, α and head, so a vertex is a few pivots from the last, and its overlap is
updated for the few entries that changed.
"""

from typing import NamedTuple

import numpy as np

from lmgeom.native.jit import compiled, inner
from lmgeom.native.lanes import LANES, aligned_copy, load, matrix, padded, splat, store
from lmgeom.transport.simplex import Plan, empty_plan, first_basis, optimize, read_plan
from lmgeom.transport.structure import (
    add_overlap_absolute,
    add_overlap_squared,
    lay_out,
    product_overlap_absolute,
    product_overlap_squared,
    weighted_sum,
)

TOLERANCE = 1e-9  # of one step's gain, absolute or relative, as in POT
_LEAST_USUAL = 1e-4  # for an objective below this, the absolute tolerance would stop the descent early


class _Matrices(NamedTuple):
    """One head's problem, laid out in lanes."""

    cost: np.ndarray
    a: np.ndarray
    b: np.ndarray
    product_overlap: np.ndarray


class _Vertex(NamedTuple):
    """The latest solution of the linear step."""

    tree: np.ndarray
    first_tree: np.ndarray  # of the latest first step, which the next first step resembles most
    potentials: np.ndarray
    plan: Plan
    size: np.ndarray  # one number: how many entries of `plan` are in use
    dense: np.ndarray
    overlap: np.ndarray
    change: Plan  # this and the rest are scratch space
    room: np.ndarray
    slots: np.ndarray


@compiled
def _first_vertex(p: np.ndarray, q: np.ndarray) -> _Vertex:
    n, m = len(p), len(q)
    tree, potentials = first_basis(p, q)
    return _Vertex(
        tree=tree,
        first_tree=tree.copy(),
        potentials=potentials,
        plan=empty_plan(n + m),
        size=np.zeros(1, np.intp),
        dense=np.zeros((n, m)),
        overlap=matrix(padded(n), m),
        change=empty_plan(2 * (n + m)),
        room=matrix(2 * n, m),
        slots=np.zeros((2, 2 * n + 2), np.intp),
    )


@compiled
def sweep(
    cost: np.ndarray,
    structures_a: np.ndarray,
    structures_b: np.ndarray,
    keys: np.ndarray,
    p: np.ndarray,
    q: np.ndarray,
    alphas: np.ndarray,
    squared: bool,
    max_steps: int,
    stop: np.ndarray,
) -> tuple[np.ndarray, np.ndarray]:
    """The value reached from the product plan, and whether it converged, for each head and α.

    Once another thread sets `stop[0]`, it returns soon, and its values mean nothing.
    """
    n, m = cost.shape
    matrices = _Matrices(aligned_copy(cost), matrix(2 * n, n), matrix(2 * m, m), matrix(n, m))
    vertex = _first_vertex(p, q)
    opening_tree = vertex.tree.copy()
    overlap, gradient, room = matrix(n, m), matrix(n, m), matrix(4, max(n, m))
    distance = np.empty((len(structures_a), len(alphas)))
    converged = np.empty(distance.shape, np.bool_)
    word_term = weighted_sum(matrices.cost, p, q, False)
    for head in range(len(structures_a)):
        centre = structures_a[head, 0, 0]  # a common offset would only cost precision
        constant = lay_out(structures_a[head], centre, p, squared, matrices.a)
        constant += lay_out(structures_b[head], centre, q, squared, matrices.b)
        if squared:
            product_overlap_squared(matrices.a, matrices.b, p, q, room, matrices.product_overlap)
        else:
            product_overlap_absolute(matrices.a, matrices.b, keys[head], p, q, room, matrices.product_overlap)
        start = (word_term, weighted_sum(matrices.product_overlap, p, q, False), constant)
        _forget(vertex)
        _copy(opening_tree, vertex.first_tree)
        for place, alpha in enumerate(alphas):
            distance[head, place], converged[head, place] = _descend(
                matrices, vertex, overlap, gradient, start, alpha, squared, max_steps, stop
            )
            if place == 0:  # the next head starts nearer to this than to the last α's
                _copy(vertex.first_tree, opening_tree)
    return distance, converged


@inner
def _descend(
    matrices: _Matrices,
    vertex: _Vertex,
    overlap: np.ndarray,
    gradient: np.ndarray,
    start: tuple[float, float, float],
    alpha: float,
    squared: bool,
    max_steps: int,
    stop: np.ndarray,
) -> tuple[float, bool]:
    """Minimise `(1 - α) <cost, P> + α (constant - <overlap(P), P>)`."""
    (n, width), m = gradient.shape, vertex.dense.shape[1]
    word_term, self_overlap, constant = start
    value, target, length, unit = np.inf, matrices.product_overlap, 1.0, 1.0
    _copy(vertex.first_tree, vertex.tree)
    for step in range(max_steps):
        if stop[0]:
            break
        keep, move = splat(1 - length), splat(length)
        for i in range(0, n * width, LANES):  # as one long row
            blend = keep * load(overlap, 0, i) + move * load(target, 0, i)
            store(overlap, 0, i, blend)
            store(gradient, 0, i, splat(1 - alpha) * load(matrices.cost, 0, i) - splat(2 * alpha) * blend)
        pivots = optimize(gradient, m, vertex.tree, vertex.potentials)
        if step == 0:
            _copy(vertex.tree, vertex.first_tree)
        elif not pivots:
            return value, True  # the last line search, towards this same vertex, was exact
        _follow_basis(matrices, vertex, squared)

        words = cross = own = 0.0
        for entry in range(vertex.size[0]):
            i, j, mass = vertex.plan.rows[entry], vertex.plan.columns[entry], vertex.plan.mass[entry]
            words += mass * matrices.cost[i, j]
            cross += mass * overlap[i, j]
            own += mass * vertex.overlap[i, j]
        if step == 0:
            size = (1 - alpha) * abs(words) + alpha * (constant - self_overlap)
            unit = 1.0 if size >= _LEAST_USUAL else size
        slope = (1 - alpha) * (words - word_term) - 2 * alpha * (cross - self_overlap)
        curvature = -alpha * (own - 2 * cross + self_overlap)
        target, length = vertex.overlap, _step_length(slope, curvature)
        # After a whole step, a huge cost that the product plan paid must leave no round-off behind.
        word_term = words if length == 1 else word_term + length * (words - word_term)
        self_overlap = (1 - length) ** 2 * self_overlap + 2 * length * (1 - length) * cross + length**2 * own
        value = (1 - alpha) * word_term + alpha * max(0.0, constant - self_overlap)
        if abs(length * (slope + length * curvature)) <= TOLERANCE * max(unit, abs(value)):
            return value, True
    return value, False


@inner
def _step_length(slope: float, curvature: float) -> float:
    """Where `slope t + curvature t²` is least, between 0 and 1."""
    if curvature > 0:
        return min(1.0, max(0.0, -slope / (2 * curvature)))
    return 1.0 if slope + curvature < 0 else 0.0


@inner
def _follow_basis(matrices: _Matrices, vertex: _Vertex, squared: bool) -> None:
    """Bring the vertex's plan and overlap up to date with its tree."""
    plan, dense, change = vertex.plan, vertex.dense, vertex.change
    before = vertex.size[0]
    for entry in range(before):
        change.rows[entry], change.columns[entry] = plan.rows[entry], plan.columns[entry]
    size = vertex.size[0] = read_plan(vertex.tree, *dense.shape, plan)
    for entry in range(size):
        i, j = plan.rows[entry], plan.columns[entry]
        change.rows[before + entry], change.columns[before + entry] = i, j
        dense[i, j] -= plan.mass[entry]
    count = 0
    for entry in range(before + size):  # `dense` now holds the old plan less the new
        i, j = change.rows[entry], change.columns[entry]
        change.rows[count], change.columns[count], change.mass[count] = i, j, -dense[i, j]
        count += dense[i, j] != 0
        dense[i, j] = 0
    for entry in range(size):
        dense[plan.rows[entry], plan.columns[entry]] = plan.mass[entry]
    if squared:
        add_overlap_squared(matrices.a, matrices.b, change, count, vertex.room, vertex.slots, vertex.overlap)
    else:
        add_overlap_absolute(matrices.a, matrices.b, change, count, vertex.overlap)


@inner
def _forget(vertex: _Vertex) -> None:
    """Start from an empty vertex, as a new head needs, but keep the basis."""
    for entry in range(vertex.size[0]):
        vertex.dense[vertex.plan.rows[entry], vertex.plan.columns[entry]] = 0
    vertex.size[0] = 0
    for i in range(len(vertex.overlap)):
        for j in range(0, vertex.overlap.shape[1], LANES):
            store(vertex.overlap, i, j, splat(0.0))


@inner
def _copy(source: np.ndarray, target: np.ndarray) -> None:
    for index in range(source.size):
        target.flat[index] = source.flat[index]
