"""Per-cluster sums and counts. Those of blocks or shards add up; the centroids are their quotient."""

import numpy as np
from numpy.typing import ArrayLike

from lmgeom.clusters.checks import LARGEST, as_codes, as_floats, as_matrix, require_finite
from lmgeom.native.jit import compiled


def cluster_sums(vectors: ArrayLike, codes: ArrayLike, n_clusters: int) -> tuple[np.ndarray, np.ndarray]:
    """The float64 sum (n_clusters, dimensions) and int64 count (n_clusters,) of each cluster's vectors.

    `codes` gives each vector's cluster, from 0. A cluster with no member here gets zeros.
    """
    vectors = as_matrix(vectors, "vectors")
    codes = as_codes(codes, "codes", len(vectors), n_clusters)
    sums = np.zeros((n_clusters, vectors.shape[1]))
    step = max(1, 2**20 // vectors.shape[1])
    for start in range(0, len(vectors), step):
        rows = slice(start, start + step)
        block = as_floats(vectors[rows])
        if not _add_rows(block, codes[rows], sums):
            require_finite(block, "vectors", start)
    return sums, np.bincount(codes, minlength=n_clusters)


@compiled
def _add_rows(block: np.ndarray, codes: np.ndarray, sums: np.ndarray) -> bool:
    """Returns whether every value was in range."""
    in_range = True
    for number in range(len(block)):
        vector, total = block[number], sums[codes[number]]
        for i in range(len(vector)):
            total[i] += vector[i]
            in_range &= abs(vector[i]) <= LARGEST
    return in_range
