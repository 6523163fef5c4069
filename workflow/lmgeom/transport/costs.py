"""Distances between two sets of vectors, in float64, and exactly zero between equal vectors."""

from typing import Any

import numpy as np

from lmgeom.native.jit import compiled, inner
from lmgeom.native.lanes import LANES, load, matrix, splat, store, total


@compiled
def lay_out_vectors(vectors: np.ndarray, unit: bool) -> tuple[np.ndarray, np.ndarray]:
    """The vectors as `pairwise_costs` takes them, and their norms. A zero vector stays zero."""
    laid_out, norms = matrix(*vectors.shape), np.empty(len(vectors))
    for i in range(len(vectors)):
        for k in range(vectors.shape[1]):
            laid_out[i, k] = vectors[i, k]
        squares = splat(0.0)
        for k in range(0, vectors.shape[1], LANES):
            squares += load(laid_out, i, k) * load(laid_out, i, k)
        norms[i] = np.sqrt(total(squares))
        if unit and norms[i] > 0:
            for k in range(0, vectors.shape[1], LANES):
                store(laid_out, i, k, load(laid_out, i, k) * splat(1 / norms[i]))
    return laid_out, norms


@compiled
def pairwise_costs(table: np.ndarray, x_rows: np.ndarray, y_rows: np.ndarray, cosine: bool) -> np.ndarray:
    """The Euclidean distances between rows of `table`, or half their squares if `cosine`.

    From differences: the shortcut through a matrix product leaves 1e-8 where there should be 0.
    """
    n, m = len(x_rows), len(y_rows)
    result = np.empty((n, m))
    for i0 in range(0, n, 2):  # two by four, for fewer loads and enough separate sums; last rows may repeat
        i1 = min(i0 + 1, n - 1)
        for j0 in range(0, m, 4):
            j1, j2, j3 = min(j0 + 1, m - 1), min(j0 + 2, m - 1), min(j0 + 3, m - 1)
            s0 = s1 = s2 = s3 = t0 = t1 = t2 = t3 = splat(0.0)
            for k in range(0, table.shape[1], LANES):
                x0, x1 = load(table, x_rows[i0], k), load(table, x_rows[i1], k)
                s0, t0 = _add_squares(s0, t0, x0, x1, load(table, y_rows[j0], k))
                s1, t1 = _add_squares(s1, t1, x0, x1, load(table, y_rows[j1], k))
                s2, t2 = _add_squares(s2, t2, x0, x1, load(table, y_rows[j2], k))
                s3, t3 = _add_squares(s3, t3, x0, x1, load(table, y_rows[j3], k))
            for j, s, t in ((j0, s0, t0), (j1, s1, t1), (j2, s2, t2), (j3, s3, t3)):
                result[i0, j], result[i1, j] = total(s), total(t)
    for i, j in np.ndindex(n, m):
        result[i, j] = result[i, j] / 2 if cosine else np.sqrt(result[i, j])
    return result


@inner
def _add_squares(s: Any, t: Any, x0: Any, x1: Any, y: Any) -> tuple:
    return s + (x0 - y) * (x0 - y), t + (x1 - y) * (x1 - y)
