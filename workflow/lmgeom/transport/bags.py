"""Many transport problems between bags of rows of one table, without returning to Python."""

from typing import NamedTuple

import numpy as np

from lmgeom.native.jit import compiled
from lmgeom.transport.costs import pairwise_costs
from lmgeom.transport.simplex import optimal_plan


class Bags(NamedTuple):
    """Bag `i` is the ascending `rows[bounds[i]:bounds[i + 1]]`, whose `weights` sum to 1."""

    table: np.ndarray  # from `lay_out_vectors`
    rows: np.ndarray
    weights: np.ndarray
    bounds: np.ndarray

    def of(self, bag: int) -> slice:
        return slice(self.bounds[bag], self.bounds[bag + 1])

    def means(self) -> np.ndarray:
        return _weighted_means(*self)


class Plans(NamedTuple):
    """The non-zero entries of many plans, end to end. Plan `i` owns `bounds[i]:bounds[i + 1]`."""

    rows: np.ndarray  # positions in the first bag
    columns: np.ndarray
    mass: np.ndarray
    costs: np.ndarray
    bounds: np.ndarray

    def totals(self) -> np.ndarray:
        return np.add.reduceat(self.mass * self.costs, self.bounds[:-1])


@compiled
def _weighted_means(
    table: np.ndarray, rows: np.ndarray, weights: np.ndarray, bounds: np.ndarray
) -> np.ndarray:
    means = np.zeros((len(bounds) - 1, table.shape[1]))
    for bag in range(len(means)):
        for point in range(bounds[bag], bounds[bag + 1]):
            mean, vector, weight = means[bag], table[rows[point]], weights[point]
            for k in range(len(mean)):
                mean[k] += weight * vector[k]
    return means


@compiled
def bag_plans(
    table: np.ndarray,
    rows: np.ndarray,
    weights: np.ndarray,
    bounds: np.ndarray,
    context: np.ndarray,
    pairs: np.ndarray,
    cosine: bool,
) -> tuple[np.ndarray, ...]:
    """The fields of `Plans`, from those of `Bags`.

    Unless `context` is empty, the costs between its rows guide the plans too, but are not returned.
    """
    room = 0
    for bag in pairs.flat:
        room += bounds[bag + 1] - bounds[bag]
    firsts, seconds = np.empty(room, np.intp), np.empty(room, np.intp)
    masses, costs, ends, entry = np.empty(room), np.empty(room), np.zeros(len(pairs) + 1, np.intp), 0
    for place in range(len(pairs)):
        a, b = pairs[place, 0], pairs[place, 1]
        x, y = slice(bounds[a], bounds[a + 1]), slice(bounds[b], bounds[b + 1])
        guide = cost = pairwise_costs(table, rows[x], rows[y], cosine)
        if len(context):
            guide = cost + pairwise_costs(context, rows[x], rows[y], cosine)
        for i, j, mass in zip(*optimal_plan(guide, weights[x], weights[y])):  # noqa: B905
            firsts[entry], seconds[entry], masses[entry], costs[entry] = i, j, mass, cost[i, j]
            entry += 1
        ends[place + 1] = entry
    return firsts[:entry], seconds[:entry], masses[:entry], costs[:entry], ends


@compiled
def bag_distances(
    table: np.ndarray,
    rows: np.ndarray,
    weights: np.ndarray,
    bounds: np.ndarray,
    pairs: np.ndarray,
    cosine: bool,
) -> np.ndarray:
    """The total costs alone, which is quicker for bags that share rows."""
    distances = np.zeros(len(pairs))
    for place, (a, b) in enumerate(pairs):
        x, p = rows[bounds[a] : bounds[a + 1]], weights[bounds[a] : bounds[a + 1]].copy()
        y, q = rows[bounds[b] : bounds[b + 1]], weights[bounds[b] : bounds[b + 1]].copy()
        if not cosine:  # under a metric, weight that both bags put on one row never has to move
            j = 0
            for i in range(len(x)):
                while j < len(y) - 1 and y[j] < x[i]:
                    j += 1
                if y[j] == x[i]:
                    p[i], q[j] = max(0.0, p[i] - q[j]), max(0.0, q[j] - p[i])
        moved = min(p.sum(), q.sum())
        if moved > 0:
            cost = pairwise_costs(table, x[p > 0], y[q > 0], cosine)
            for i, j, mass in zip(*optimal_plan(cost, p[p > 0] / p.sum(), q[q > 0] / q.sum())):  # noqa: B905
                distances[place] += moved * mass * cost[i, j]
    return distances
