"""The terms that compare each link with every other. Link `p` joins token `a[p]` with token `b[p]`."""

import numpy as np

from lmgeom.native.jit import compiled, inner_sum


@compiled
def attention_gaps(
    roots_a: np.ndarray, roots_b: np.ndarray, a: np.ndarray, b: np.ndarray, strength: np.ndarray
) -> np.ndarray:
    """(links, 2, heads): `√Σ strength[q] (√A[a[p], a[q]] - √B[b[p], b[q]])²`, and the same transposed.

    These are Hellinger distances between the attention that a link's two tokens pay, and receive.
    """
    gaps = np.zeros((len(a), 2, roots_a.shape[2]), np.float32)
    for p in range(len(a)):
        for q in range(len(a)):
            first, second = roots_a[a[p], a[q]], roots_b[b[p], b[q]]
            _add_squares(first, second, gaps[p, 0], strength[q], gaps[q, 1], strength[p])
    return np.sqrt(gaps)


@inner_sum
def _add_squares(
    first: np.ndarray, second: np.ndarray, paid: np.ndarray, weight: float, received: np.ndarray, other: float
) -> None:
    for head in range(len(first)):
        gap = np.float32(first[head]) - np.float32(second[head])
        paid[head] += weight * gap * gap
        received[head] += other * gap * gap


@compiled
def order_terms(a: np.ndarray, b: np.ndarray, strength: np.ndarray, cosines: np.ndarray) -> np.ndarray:
    """(links, 12): which links cross this one, and whether its tokens have kept their neighbours.

    A verb whose subject and object are swapped is crossed from both sides; a phrase that has only
    moved, from one. Steps count linked tokens alone, so that an inserted word lengthens none.
    """
    n, m = cosines.shape
    linked_a, linked_b, terms = np.zeros(n), np.zeros(m), np.zeros((len(a), 12), np.float32)
    for p in range(len(a)):
        linked_a[a[p]] = linked_b[b[p]] = strength[p]
    rank_a, rank_b = np.cumsum(linked_a), np.cumsum(linked_b)
    crossing, closest, kept = np.empty(2), np.empty(2), np.empty(2)  # each before and after, in text a
    for p in range(len(a)):
        i, j = a[p], b[p]
        crossing[:] = closest[:] = kept[:] = 0
        for q in range(len(a)):
            steps_a, steps_b = abs(rank_a[a[q]] - rank_a[i]), abs(rank_b[b[q]] - rank_b[j])
            side = int(a[q] > i)
            if (a[q] > i) != (b[q] > j):
                crossing[side] += strength[q]
                closest[side] = max(closest[side], strength[q] / max(1, (steps_a + steps_b) / 2))
            elif q != p:
                kept[side] = max(kept[side], strength[q] / max(1, steps_a, steps_b))
        terms[p, 0], terms[p, 1] = np.log1p(crossing.min()), np.log1p(crossing.max())
        terms[p, 2], terms[p, 3] = closest.min(), closest.max()
        for side in range(2):
            k, l = i + 2 * side - 1, j + 2 * side - 1  # noqa: E741
            if 0 <= k < n and 0 <= l < m:
                terms[p, 4 + side], terms[p, 6 + side] = 1 - kept[side], 1 - cosines[k, l]
                terms[p, 8 + side] = abs(linked_a[k] - linked_b[l])
                terms[p, 10 + side] = 1 - max(linked_a[k], linked_b[l])
    return terms
