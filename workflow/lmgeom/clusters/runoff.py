"""A float64 run-off among each row's survivors, compiled for CPUs, which leaves only near ties."""

import numpy as np

from lmgeom.clusters.distances import round_off
from lmgeom.clusters.sieve import to_unit_length
from lmgeom.native.jit import compiled, inner_sum


@compiled
def run_off(
    vectors: np.ndarray,
    centroids: np.ndarray,
    winner: np.ndarray,
    row: np.ndarray,
    column: np.ndarray,
    unit: bool,
) -> tuple[np.ndarray, np.ndarray]:
    """Fill in `winner` where one survivor is clearly nearest, and return the pairs that still contend.

    The arguments are as in `screens.Survivors`, with each row's pairs together.
    """
    # Sums in two orders, here and in `distances`, differ by less than this.
    gamma = round_off(vectors.shape[1])
    squares, contends, start = np.empty(len(row)), np.zeros(len(row), np.bool_), 0
    while start < len(row):
        stop, least, vector = start, np.inf, vectors[row[start]]
        scale = to_unit_length(vector) if unit else 1.0
        while stop < len(row) and row[stop] == row[start]:
            centroid = centroids[column[stop]]
            squares[stop] = _square(vector, scale, centroid, to_unit_length(centroid) if unit else 1.0)
            least = squares[stop] if squares[stop] < least else least
            stop += 1
        ceiling, count, last = least + 2 * gamma * (least + 4 * unit) + 1e-280, 0, start
        for pair in range(start, stop):
            if not (ceiling < squares[pair] and ceiling < 1e300):  # keeps NaN, and all that may overflow
                contends[pair], count, last = True, count + 1, pair
        if count == 1:
            winner[row[last]], contends[last] = column[last], False
        start = stop
    return row[contends], column[contends]


@inner_sum
def _square(a: np.ndarray, scale_a: float, b: np.ndarray, scale_b: float) -> float:
    square = 0.0
    for i in range(len(a)):
        gap = a[i] * scale_a - b[i] * scale_b
        square += gap * gap
    return square
