"""The float32 screen for CPUs. It is one compiled pass with no set-up, so it suits jobs of any shape.

With x and c measured from a common centre, the nearest centroid has the least D = |c|²/2 - x·c. In d
dimensions with unit round-off u, float32 gives D to within

    E = 1.01 (d + 8) u |x| |c| + 8 u |c|² + γ |x|² + a constant,

where γ is float64's round-off as in `screens`, and the constant covers underflow and the scaling to
unit length. A centroid is dropped if its D - E exceeds the least D + E.
"""

import numpy as np
from numba.cpython.unsafe.numbers import trailing_zeros

from lmgeom.clusters.distances import round_off
from lmgeom.native.jit import compiled, inner, inner_sum
from lmgeom.native.lanes import SINGLE_LANES, below, load, minimum, singles, splat, spread, store

# Each lane holds a vector, so centroids are read as they lie and no step runs across lanes.
PANEL = 2 * SINGLE_LANES
_TILE = 6  # centroids at a time: 12 sums and their operands fill 16 registers
_U = 2.0**-24
_LARGEST_SQUARE = 1e36  # no float32 product then overflows


@compiled
def sift(
    vectors: np.ndarray, centroids: np.ndarray, barred: np.ndarray, unit: bool, most: int
) -> tuple[np.ndarray, ...]:
    """The fields of `screens.Survivors`. A row is crowded if it keeps over `most` centroids.

    So is a row that float32 cannot hold, NaN included; a centroid of that kind crowds every row.
    `unit` compares directions. `barred` is empty, or gives each row a centroid that may not win.
    """
    (n, d), k = vectors.shape, len(centroids)
    panels = max(1, min(-(-n // PANEL), min(256, d, k, 2**21 // k) // PANEL))
    chunk = _TILE * max(1, min(-(-k // _TILE), 2**16 // (d * _TILE), 16))
    packed, table = singles(panels * d, PANEL), singles(panels * (k + _TILE), PANEL)
    # The extra columns keep rows of 1,024 numbers from sharing one line of the cache.
    rows, facts = singles(max(chunk, PANEL), d + 16), singles(3 * panels, PANEL)
    squares, terms = np.zeros(len(rows)), singles(chunk, 3)
    centre = _centre(centroids, unit)
    winner, crowded, found = np.full(n, -1), np.zeros(n, np.bool_), np.empty((PANEL, 1 + most), np.intp)
    contested, count = np.empty((2, n * most), np.intp), 0

    for start in range(0, n, panels * PANEL):
        in_use = min(panels, -(-(n - start) // PANEL))
        for panel in range(in_use):
            first = start + panel * PANEL
            _lay_out(vectors[first : first + PANEL], centre, unit, rows, squares)
            _pack(rows, squares, unit, packed[panel * d : panel * d + d], facts[3 * panel :], crowded[first:])
        for low in range(0, k, chunk):
            size = min(chunk, k - low)
            _lay_out(centroids[low : low + size], centre, unit, rows, squares)
            if not _centroid_terms(squares[:size], d, terms):
                return winner, contested[0, :0], contested[1, :0], np.arange(n)
            for panel in range(in_use):
                first, own = start + panel * PANEL, table[panel * (k + _TILE) + low :]
                for tile in range(0, size, _TILE):
                    _multiply(
                        packed[panel * d : panel * d + d], rows[tile:], own[tile:], n - first > SINGLE_LANES
                    )
                for lane, centroid in enumerate(barred[first : first + PANEL]):
                    if low <= centroid < low + size:
                        own[centroid - low, lane] = -np.inf
                _bound(own[:size], terms, facts[3 * panel :])
        for panel in range(in_use):
            first = start + panel * PANEL
            _collect(table[panel * (k + _TILE) :][:k], facts[3 * panel :], found)
            for row in range(first, min(n, first + PANEL)):
                kept = found[row - first, 0]
                if crowded[row] or kept > most:
                    crowded[row] = True
                elif kept == 1:
                    winner[row] = found[row - first, 1]
                else:
                    for place in range(kept):
                        contested[0, count], contested[1, count] = row, found[row - first, 1 + place]
                        count += 1
    return winner, contested[0, :count], contested[1, :count], np.flatnonzero(crowded)


@compiled
def _centre(centroids: np.ndarray, unit: bool) -> np.ndarray:
    """The mean of a few centroids. Any centre is safe; a good one keeps the error small."""
    centre, count = np.zeros(centroids.shape[1]), min(16, len(centroids))
    for number in range(count):
        row = centroids[number * len(centroids) // count]
        share = (to_unit_length(row) if unit else 1.0) / count
        for i in range(len(row)):
            centre[i] += row[i] * share
    return centre


@inner_sum
def to_unit_length(row: np.ndarray) -> float:
    square = 0.0
    for i in range(len(row)):
        square += np.float64(row[i]) * np.float64(row[i])
    return 1 / np.sqrt(square) if 1e-200 < square < 1e200 else np.nan


@inner_sum
def _lay_out(
    points: np.ndarray, centre: np.ndarray, unit: bool, rows: np.ndarray, squares: np.ndarray
) -> None:
    """Write the centred points into `rows`, and their squared lengths."""
    for number in range(len(points)):
        point, row, square = points[number], rows[number], 0.0
        scale = to_unit_length(point) if unit else 1.0
        for i in range(len(point)):
            value = point[i] * scale - centre[i]
            row[i] = value
            square += value * value
        squares[number] = square


@inner
def _pack(
    rows: np.ndarray,
    squares: np.ndarray,
    unit: bool,
    panel: np.ndarray,
    facts: np.ndarray,
    crowded: np.ndarray,
) -> None:
    """Turn rows into lanes. `facts` gets |x|, twice the part of E that x alone sets, and the least D + E."""
    d = len(panel)
    gamma, underflow = round_off(d), d * 2.0**-103
    for i in range(d):
        for lane in range(PANEL):
            panel[i, lane] = rows[lane, i]
    for lane in range(PANEL):
        usable = lane < len(crowded) and squares[lane] < _LARGEST_SQUARE
        if lane < len(crowded):
            crowded[lane] = not usable
        facts[0, lane] = np.sqrt(squares[lane])
        facts[1, lane] = 2 * (gamma * (squares[lane] + 4 * unit) + underflow) if usable else np.nan
        facts[2, lane] = np.inf


@inner
def _centroid_terms(squares: np.ndarray, d: int, terms: np.ndarray) -> bool:
    """Write what each centroid adds to D - E and to D + E, and E's factor of |x|. False if one is unfit."""
    for number, square in enumerate(squares):
        if not square < _LARGEST_SQUARE:
            return False
        terms[number, 0], terms[number, 1] = square * (0.5 - 8 * _U), square * (0.5 + 8 * _U)
        terms[number, 2] = 1.01 * (d + 8) * _U * np.sqrt(square)
    return True


@inner
def _multiply(panel: np.ndarray, centroids: np.ndarray, products: np.ndarray, both: bool) -> None:
    """The products of the first `_TILE` centroids with the first half of the panel, or with `both`."""
    s0 = s1 = s2 = s3 = s4 = s5 = t0 = t1 = t2 = t3 = t4 = t5 = splat(np.float32(0))
    for i in range(len(panel) if both else 0):
        x, y = load(panel, i, 0), load(panel, i, SINGLE_LANES)
        c0, c1, c2 = spread(centroids, 0, i), spread(centroids, 1, i), spread(centroids, 2, i)
        s0, t0, s1, t1, s2, t2 = s0 + x * c0, t0 + y * c0, s1 + x * c1, t1 + y * c1, s2 + x * c2, t2 + y * c2
        c3, c4, c5 = spread(centroids, 3, i), spread(centroids, 4, i), spread(centroids, 5, i)
        s3, t3, s4, t4, s5, t5 = s3 + x * c3, t3 + y * c3, s4 + x * c4, t4 + y * c4, s5 + x * c5, t5 + y * c5
    for i in range(0 if both else len(panel)):
        x = load(panel, i, 0)
        c0, c1, c2 = spread(centroids, 0, i), spread(centroids, 1, i), spread(centroids, 2, i)
        c3, c4, c5 = spread(centroids, 3, i), spread(centroids, 4, i), spread(centroids, 5, i)
        s0, s1, s2, s3, s4, s5 = s0 + x * c0, s1 + x * c1, s2 + x * c2, s3 + x * c3, s4 + x * c4, s5 + x * c5
    for number, (s, t) in enumerate(((s0, t0), (s1, t1), (s2, t2), (s3, t3), (s4, t4), (s5, t5))):
        store(products, number, 0, s)
        store(products, number, SINGLE_LANES, t)


@inner
def _bound(table: np.ndarray, terms: np.ndarray, facts: np.ndarray) -> None:
    """Turn products into D - E, and keep the least D + E."""
    for half in (0, SINGLE_LANES):
        length, least = load(facts, 0, half), load(facts, 2, half)
        for number in range(len(table)):
            product, error = load(table, number, half), length * spread(terms, number, 2)
            store(table, number, half, spread(terms, number, 0) - product - error)
            least = minimum(least, spread(terms, number, 1) - product + error)
        store(facts, 2, half, least)


@inner
def _collect(table: np.ndarray, facts: np.ndarray, found: np.ndarray) -> None:
    """Give each lane a row of `found`: how many centroids it keeps, then as many of them as fit."""
    for lane in range(PANEL):
        found[lane, 0] = 0
    for half in (0, SINGLE_LANES):
        ceiling = load(facts, 2, half) + load(facts, 1, half)
        for number in range(len(table)):
            lanes = below(load(table, number, half), ceiling)
            while lanes:
                lane = half + trailing_zeros(lanes)
                found[lane, 0] += 1
                found[lane, min(found[lane, 0], found.shape[1] - 1)] = number
                lanes &= lanes - 1
