"""The nearest centroid when a whole group of a cluster's members is left out of its own."""

from collections.abc import Sequence

import numpy as np
import torch

from lmgeom.clusters.blocks import for_each_block, rows_at_once
from lmgeom.clusters.centroids import cluster_sums
from lmgeom.clusters.distances import cosine, directions, euclidean
from lmgeom.clusters.nearest import CentroidIndex


def stays_without(
    vectors: np.ndarray,
    codes: np.ndarray,
    groupings: Sequence[np.ndarray],
    metric: str,
    device: str = "cpu",
    counted: np.ndarray | None = None,
) -> list[np.ndarray]:
    """For each grouping: 1 if a vector is nearest to its own cluster less its own group, 0 if it is
    nearer to another whole cluster, and NaN if nothing is left of its own. Ties go to the lowest code.

    `codes` and each grouping count from 0. Centroids are made of the `counted` vectors, by default all,
    and every cluster needs one.
    """
    rows = slice(None) if counted is None or counted.all() else counted
    members = vectors[rows]
    sums, sizes = cluster_sums(members, codes[rows], codes.max() + 1)
    index = CentroidIndex(sums / sizes[:, None], metric, device)
    rival, to_rival = index.nearest(vectors, exclude=codes)

    def stays(grouping: np.ndarray) -> np.ndarray:
        _, first, groups = np.unique(grouping * len(sizes) + codes, return_index=True, return_inverse=True)
        group_sums, group_sizes = cluster_sums(members, groups[rows], len(first))
        remaining, to_own = sizes[codes[first]] - group_sizes, np.empty(len(vectors))

        def measure(part: slice, block: torch.Tensor) -> None:
            group = groups[part]
            own = torch.from_numpy(
                (sums[codes[part]] - group_sums[group]) / np.maximum(remaining[group, None], 1)
            )
            found = (
                cosine(directions(block), directions(own)) if metric == "cosine" else euclidean(block, own)
            )
            to_own[part] = found.numpy()

        cpu = torch.device("cpu")
        for_each_block(measure, vectors, cpu, rows_at_once(vectors.shape[1], cpu))
        wins = (to_own < to_rival) | ((to_own == to_rival) & (codes < rival))
        return np.where(remaining[groups] > 0, wins, np.nan)

    return list(map(stays, groupings))
