"""Frank-Wolfe for fused Gromov-Wasserstein, over many heads and values of α at once.

The plan itself is never formed. The objective and the exact line search need only the gradient
(see `structure`) and its inner product with each new sparse vertex. A vertex is a few pivots from
an earlier one, and its overlap is updated for the few entries that changed. Two are kept, since a
first step ends near the last α's first step, and later steps near its later ones.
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
    """A solution of the linear step."""

    tree: np.ndarray
    plan: Plan
    size: np.ndarray  # one number: how many entries of `plan` are in use
    overlap: np.ndarray


class _Scratch(NamedTuple):
    gradient: np.ndarray
    potentials: np.ndarray
    dense: np.ndarray  # all zeros between uses
    change: Plan
    room: np.ndarray
    slots: np.ndarray


@compiled
def _empty_vertex(tree: np.ndarray, n: int, m: int) -> _Vertex:
    return _Vertex(tree.copy(), empty_plan(n + m), np.zeros(1, np.intp), matrix(padded(n), m))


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
    tree, potentials = first_basis(p, q)
    first, later, room = _empty_vertex(tree, n, m), _empty_vertex(tree, n, m), matrix(4, max(n, m))
    scratch = _Scratch(
        gradient=matrix(n, m),
        potentials=potentials,
        dense=np.zeros((n, m)),
        change=empty_plan(2 * (n + m)),
        room=matrix(2 * n, m),
        slots=np.zeros((2, 2 * n + 2), np.intp),
    )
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
        first.size[0] = later.size[0] = 0  # their overlaps are the last head's
        _copy(tree, first.tree)
        for place, alpha in enumerate(alphas):
            distance[head, place], converged[head, place] = _descend(
                matrices, first, later, scratch, start, alpha, squared, max_steps, stop
            )
            if place == 0:  # the next head starts nearer to this than to the last α's
                _copy(first.tree, tree)
    return distance, converged


@inner
def _descend(
    matrices: _Matrices,
    first: _Vertex,
    later: _Vertex,
    scratch: _Scratch,
    start: tuple[float, float, float],
    alpha: float,
    squared: bool,
    max_steps: int,
    stop: np.ndarray,
) -> tuple[float, bool]:
    """Minimise `(1 - α) <cost, P> + α (constant - <overlap(P), P>)`."""
    gradient, m = scratch.gradient, scratch.dense.shape[1]
    word_term, self_overlap, constant = start[0], alpha * start[1], alpha * start[2]  # overlaps carry their α
    value, target, length, unit = np.inf, matrices.product_overlap, 1.0, 1.0
    for step in range(max_steps):
        if stop[0]:
            break
        keep, of_cost, of_overlap = splat(1 - length), splat(length * (1 - alpha)), splat(length * 2 * alpha)
        for i in range(0, gradient.size, LANES):  # as one long row
            move = of_cost * load(matrices.cost, 0, i) - of_overlap * load(target, 0, i)
            store(gradient, 0, i, keep * load(gradient, 0, i) + move)
        vertex = later if step else first
        if step and not later.size[0]:
            _copy_vertex(first, later)
        if optimize(gradient, m, vertex.tree, scratch.potentials) or not vertex.size[0]:
            _follow_basis(matrices, vertex, scratch, squared)
        elif step > 1:
            return value, True  # the last line search, towards this same vertex, was exact

        words = cross = own = 0.0
        for entry in range(vertex.size[0]):
            i, j, mass = vertex.plan.rows[entry], vertex.plan.columns[entry], vertex.plan.mass[entry]
            words += mass * matrices.cost[i, j]
            cross += mass * gradient[i, j]
            own += mass * vertex.overlap[i, j]
        cross, own = ((1 - alpha) * words - cross) / 2, alpha * own
        if step == 0:
            size = (1 - alpha) * abs(words) + constant - self_overlap
            unit = 1.0 if size >= _LEAST_USUAL else size
        slope = (1 - alpha) * (words - word_term) - 2 * (cross - self_overlap)
        curvature = 2 * cross - own - self_overlap
        target, length = vertex.overlap, _step_length(slope, curvature)
        # After a whole step, a huge cost that the product plan paid must leave no round-off behind.
        word_term = words if length == 1 else word_term + length * (words - word_term)
        self_overlap = (1 - length) ** 2 * self_overlap + 2 * length * (1 - length) * cross + length**2 * own
        value = (1 - alpha) * word_term + max(0.0, constant - self_overlap)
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
def _follow_basis(matrices: _Matrices, vertex: _Vertex, scratch: _Scratch, squared: bool) -> None:
    """Bring the vertex's plan and overlap up to date with its tree."""
    plan, dense, change, before = vertex.plan, scratch.dense, scratch.change, vertex.size[0]
    for entry in range(0, 0 if before else vertex.overlap.size, LANES):
        store(vertex.overlap, 0, entry, splat(0.0))
    for entry in range(before):
        i, j = change.rows[entry], change.columns[entry] = plan.rows[entry], plan.columns[entry]
        dense[i, j] = -plan.mass[entry]
    size = vertex.size[0] = read_plan(vertex.tree, *dense.shape, plan)
    for entry in range(size):
        i, j = plan.rows[entry], plan.columns[entry]
        change.rows[before + entry], change.columns[before + entry] = i, j
        dense[i, j] += plan.mass[entry]
    count = 0
    for entry in range(before + size):  # `dense` now holds the new plan less the old
        i, j = change.rows[entry], change.columns[entry]
        change.rows[count], change.columns[count], change.mass[count] = i, j, dense[i, j]
        count += dense[i, j] != 0
        dense[i, j] = 0
    if squared:
        add_overlap_squared(
            matrices.a, matrices.b, change, count, scratch.room, scratch.slots, vertex.overlap
        )
    else:
        add_overlap_absolute(matrices.a, matrices.b, change, count, vertex.overlap)


@inner
def _copy_vertex(source: _Vertex, target: _Vertex) -> None:
    _copy(source.tree, target.tree)
    _copy(source.plan.rows, target.plan.rows)
    _copy(source.plan.columns, target.plan.columns)
    _copy(source.plan.mass, target.plan.mass)
    _copy(source.size, target.size)
    _copy(source.overlap, target.overlap)


@inner
def _copy(source: np.ndarray, target: np.ndarray) -> None:
    for index in range(source.size):
        target.flat[index] = source.flat[index]
