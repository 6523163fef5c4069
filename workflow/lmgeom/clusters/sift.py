"""Compiled passes for CPUs, from a screen's table to the few pairs that only `distances` can decide.

They work on half the squared distance, which under the cosine metric (`unit`) is 1 - cos. Every test is
written so that NaN keeps a pair.
"""

import numpy as np

from lmgeom.clusters.distances import with_round_off
from lmgeom.clusters.screens import STAGE, Terms
from lmgeom.native.jit import compiled, inner, inner_sum

_RUN = 128  # centroids that share one minimum
_LEADERS = 3  # likely winners that are measured first, to set the ceiling
_LIKELY = np.float32(0.4)  # the share of the slack that a near centroid tends to use


@compiled
def sift(
    vectors: np.ndarray,
    centroids: np.ndarray,
    unit: bool,
    barred: np.ndarray,
    table: np.ndarray,
    stages: int,
    x: Terms,
    c: Terms,
) -> tuple[np.ndarray, np.ndarray, int]:
    """The rows and columns of the pairs that survive, and how many pairs `table` alone left.

    `table` holds the products over the first `stages`. A crowded row, for which a finer screen is quicker,
    gets no pair. Each row's `barred` centroid, unless -1, takes no part.
    """
    n, k = len(vectors), len(centroids)
    guesses, least = np.empty(k, np.float32), np.empty(-(-k // _RUN), np.int32)
    bits = guesses.view(np.int32)  # in the order of positive floats, and with a quicker minimum
    flags, alive = np.zeros(-(-k // 8) * 8, np.uint8), np.empty(k + 8, np.uint32)
    words, pairs = flags.view(np.uint64), np.empty((2, k + n * (4 + k // 64)), np.intp)
    found = left = 0
    for row in range(n):
        _guess(table, stages, x, c, row, guesses)
        if barred[row] >= 0:
            guesses[barred[row]] = np.inf
        ceiling = _lead(vectors, row, centroids, unit, barred[row], bits, least)
        _flag(guesses, x.slack[stages - 1, row], c.slack[stages - 1], ceiling, flags)
        if barred[row] >= 0:
            flags[barred[row]] = False
        count = _collect(flags, words, alive)
        left += count
        if left < (row + 16) * k // 4:  # beyond that, a whole product is quicker
            count = _follow_up(table, stages, x, c, row, ceiling, alive[:count], guesses)
        if count <= min(4 + k // 4, pairs.shape[1] - found):
            for place in range(count):
                pairs[0, found + place], pairs[1, found + place] = row, alive[place]
            found += count
    return pairs[0, :found], pairs[1, :found], left


@inner
def _guess(table: np.ndarray, stages: int, x: Terms, c: Terms, row: int, guesses: np.ndarray) -> None:
    own, step, products = x.half_square[row], x.step[row], table[row]
    likely, slacks = _LIKELY * x.slack[stages - 1, row], c.slack[stages - 1]
    for j in range(len(guesses)):
        guesses[j] = own + c.half_square[j] - step * c.step[j] * products[j] - likely * slacks[j]


@inner
def _lead(
    vectors: np.ndarray,
    row: int,
    centroids: np.ndarray,
    unit: bool,
    barred: int,
    bits: np.ndarray,
    least: np.ndarray,
) -> np.float32:
    """A ceiling from the best guess of each of the best runs."""
    for run in range(len(least)):
        part, smallest = bits[run * _RUN : run * _RUN + _RUN], np.int32(2**31 - 1)
        for j in range(len(part)):
            smallest = min(smallest, part[j])
        least[run] = smallest
    nearest = np.inf
    for _ in range(min(_LEADERS, len(least))):
        run = 0
        for other in range(len(least)):
            run = other if least[other] < least[run] else run
        leader = run * _RUN
        while bits[leader] > least[run]:
            leader += 1
        least[run] = 2**31 - 1
        half_square = _half_square(vectors, row, centroids, leader, unit)
        nearest = half_square if half_square < nearest and leader != barred else nearest
    return np.float32(with_round_off(nearest, vectors.shape[1], unit) * (1 + 2.0**-23))


@inner
def _flag(
    guesses: np.ndarray, slack: float, slacks: np.ndarray, ceiling: np.float32, flags: np.ndarray
) -> None:
    unused = slack - _LIKELY * slack
    for j in range(len(guesses)):
        flags[j] = not guesses[j] - unused * slacks[j] > ceiling


@inner
def _collect(flags: np.ndarray, words: np.ndarray, alive: np.ndarray) -> np.intp:
    """List the flagged centroids, and count them. `words` is `flags`, eight at a time."""
    count = np.uint64(0)  # unsigned indices spare the test for negative ones
    for word in range(len(words)):
        if words[word]:
            for j in range(8 * word, 8 * word + 8):
                alive[count] = j
                count += flags[np.uint64(j)]
    return np.intp(count)


@inner
def _follow_up(
    table: np.ndarray,
    stages: int,
    x: Terms,
    c: Terms,
    row: int,
    ceiling: np.float32,
    alive: np.ndarray,
    sums: np.ndarray,
) -> np.intp:
    """Add the later stages to these centroids' products, dropping them on the way. Counts those left."""
    count = np.intp(len(alive))
    for place, j in enumerate(alive):
        sums[place] = table[row, j]
    for stage in range(stages, len(x.slack)):
        own, kept = x.whole[row, stage], np.uint64(0)
        for place in range(count):
            other, product = c.whole[alive[place], stage], np.int32(0)
            for i in range(STAGE):
                product = np.int32(product + own[i] * other[i])
            sums[place] += np.float32(product)
        for place in range(count):  # apart, so that no read above waits for a verdict
            j, total = alive[place], sums[place]
            alive[kept], sums[kept] = j, total
            floor = x.half_square[row] + c.half_square[j] - x.step[row] * c.step[j] * total
            kept += np.uint64(not floor - x.slack[stage, row] * c.slack[stage, j] > ceiling)
        count = np.intp(kept)
    return count


@compiled
def run_off(
    vectors: np.ndarray,
    centroids: np.ndarray,
    rows: np.ndarray,
    columns: np.ndarray,
    winners: np.ndarray,
    unit: bool,
) -> tuple[np.ndarray, np.ndarray]:
    """Fill in `winners` where one of a row's pairs is clearly nearest. Returns the pairs left in doubt."""
    halves, contends, start = np.zeros(len(rows)), np.zeros(len(rows), np.bool_), 0
    for stop in range(1, len(rows) + 1):
        if stop < len(rows) and rows[stop] == rows[start]:
            continue
        least, count, last = np.inf, 0, start
        for pair in range(start, stop if stop - start > 1 else start):
            halves[pair] = _half_square(vectors, rows[pair], centroids, columns[pair], unit)
            least = halves[pair] if halves[pair] < least else least
        ceiling = with_round_off(least, vectors.shape[1], unit)
        for pair in range(start, stop):
            if not halves[pair] > ceiling:
                contends[pair], count, last = True, count + 1, pair
        if count == 1:
            winners[rows[last]], contends[last] = columns[last], False
        start = stop
    return rows[contends], columns[contends]


@inner_sum
def _half_square(vectors: np.ndarray, row: int, centroids: np.ndarray, column: int, unit: bool) -> float:
    """In float64, summed in any order. NaN where squares leave its range."""
    a, b, total, square_a, square_b = vectors[row], centroids[column], 0.0, 0.0, 0.0
    if not unit:
        for i in range(len(a)):
            total += (np.float64(a[i]) - np.float64(b[i])) ** 2
        return total / 2 if total < 1e300 else np.nan
    for i in range(len(a)):
        p, q = np.float64(a[i]), np.float64(b[i])
        total, square_a, square_b = total + p * q, square_a + p * p, square_b + q * q
    if min(square_a, square_b) > 1e-140 and max(square_a, square_b) < 1e140:
        return 1 - total / np.sqrt(square_a * square_b)
    return np.nan if a.any() and b.any() else 1.0
