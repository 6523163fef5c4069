"""Distances between two sets of vectors, in float64, and exactly zero between equal vectors."""

import numpy as np

from lmgeom.native.jit import compiled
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
    for i0 in range(0, n, 2):  # two by two, which halves the loads; an odd last row is done twice
        i1 = min(i0 + 1, n - 1)
        for j0 in range(0, m, 2):
            j1 = min(j0 + 1, m - 1)
            s00 = s01 = s10 = s11 = splat(0.0)
            for k in range(0, table.shape[1], LANES):
                x0, x1 = load(table, x_rows[i0], k), load(table, x_rows[i1], k)
                y0, y1 = load(table, y_rows[j0], k), load(table, y_rows[j1], k)
                s00 += (x0 - y0) * (x0 - y0)
                s01 += (x0 - y1) * (x0 - y1)
                s10 += (x1 - y0) * (x1 - y0)
                s11 += (x1 - y1) * (x1 - y1)
            result[i0, j0], result[i0, j1] = total(s00), total(s01)
            result[i1, j0], result[i1, j1] = total(s10), total(s11)
    for i, j in np.ndindex(n, m):
        result[i, j] = result[i, j] / 2 if cosine else np.sqrt(result[i, j])
    return result
