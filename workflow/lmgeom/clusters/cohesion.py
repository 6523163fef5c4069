"""How cleanly labelled vectors cluster, judged by the centroid that each is nearest to."""

import numpy as np
import pandas as pd
import torch
from numpy.typing import ArrayLike

from lmgeom.clusters.blocks import for_each_block, rows_at_once
from lmgeom.clusters.centroids import cluster_sums
from lmgeom.clusters.checks import as_codes, as_matrix, require_finite
from lmgeom.clusters.distances import cosine, directions, euclidean
from lmgeom.clusters.held_out import stays_without
from lmgeom.clusters.nearest import CentroidIndex, nearest_centroid
from lmgeom.clusters.standardised import STANDARDISED, check_metric, standardiser
from lmgeom.errors import InputError


def assign(
    vectors: ArrayLike, codes: ArrayLike, index: CentroidIndex, sizes: ArrayLike
) -> tuple[np.ndarray, np.ndarray]:
    """Each vector's nearest centroid: as published, and with the vector left out of its own centroid.

    `codes` gives each vector's own centroid, and `sizes` the members behind every centroid, so `vectors`
    may be one shard of them. A singleton left out has no centroid of its own and strays; it gets -1 if
    there is no other cluster. Ties go to the lowest index.
    """
    nearest, nearest_left_out = assign_with_distances(vectors, codes, index, sizes)[0]
    return nearest, nearest_left_out


def assign_with_distances(
    vectors: ArrayLike, codes: ArrayLike, index: CentroidIndex, sizes: ArrayLike
) -> tuple[np.ndarray, np.ndarray]:
    """The two answers of `assign` as the rows of one array, and the distances to those centroids."""
    vectors = as_matrix(vectors, "vectors")
    codes = as_codes(codes, "codes", len(vectors), len(index.centroids))
    members = as_codes(sizes, "sizes", len(index.centroids))[codes]
    if not members.all():
        raise InputError(f"sizes is 0 for cluster {codes[members.argmin()]}, which has a vector here.")
    rival, to_rival = index.nearest(vectors, exclude=codes)
    to_own = np.empty((2, len(vectors)))

    def measure(rows: slice, block: torch.Tensor) -> None:
        own, count = (torch.tensor(column[rows], device=index.device) for column in (codes, members))
        to_own[:, rows] = _own_distances(block, index.centroids[own], count, index.metric).cpu().numpy()

    for_each_block(measure, vectors, index.device, rows_at_once(vectors.shape[1], index.device))
    stays = (to_own < to_rival) | ((to_own == to_rival) & (codes < rival))
    return np.where(stays, codes, rival), np.minimum(to_own, to_rival)


def _own_distances(
    vectors: torch.Tensor, centroids: torch.Tensor, members: torch.Tensor, metric: str
) -> torch.Tensor:
    """The distances from x to the centroid c of its n-member cluster, and to (n c - x) / (n - 1)."""
    if metric == "euclidean":
        included = euclidean(vectors, centroids)
        left_out = included * members / (members - 1)
    else:
        others = centroids.double() * members[:, None] - vectors
        # Where the other members sum to zero, round-off must not lend that sum a direction.
        others[others.abs() <= 2.0**-51 * vectors.double().abs()] = 0
        direction = directions(vectors)
        included, left_out = cosine(direction, directions(centroids)), cosine(direction, directions(others))
    return torch.stack([included, left_out.where(members > 1, torch.inf)])


def cohesion(
    vectors: ArrayLike,
    labels: ArrayLike,
    leave_one_out: bool = False,
    *,
    leave_out: ArrayLike | None = None,
    metric: str = "euclidean",
    device: str = "auto",
) -> pd.DataFrame:
    """The share of each cluster's vectors whose nearest centroid is its own (Sakata et al., NLP 2023).

    `labels` names the cluster of each row of `vectors`, by position. With `leave_one_out`, a vector is
    no part of the centroid it is compared with, so a singleton scores 0. Ties go to the first label in
    sorted order. Returns `size` and `cohesion` (0 to 1), indexed by sorted label.

    `leave_out` gives each vector a name, and the members of a cluster that share one are left out of its
    centroid together. A cluster with a single name can't be judged so, and gets NaN.
    `metric` is "euclidean", "cosine" or "standardised": the cosine, once each dimension of `vectors` has
    mean 0 and variance 1.
    """
    check_metric(metric)
    vectors = as_matrix(vectors, "vectors")
    if not len(vectors):
        raise InputError("vectors is empty. Give at least one.")
    codes, names = _encode_labels(labels, len(vectors), "labels")
    if metric == STANDARDISED:
        require_finite(vectors, "vectors")
        vectors, metric = standardiser(vectors)(vectors), "cosine"
    sums, sizes = cluster_sums(vectors, codes, len(names))
    centroids = sums / sizes[:, None]
    if leave_out is not None:
        groups, _ = _encode_labels(leave_out, len(vectors), "leave_out")
        [stays] = stays_without(vectors, codes, [groups], metric, device)
    elif leave_one_out:
        stays = assign(vectors, codes, CentroidIndex(centroids, metric, device), sizes)[1] == codes
    else:  # needs no distances, so a clear winner is never measured
        stays = nearest_centroid(vectors, centroids, metric=metric, device=device) == codes
    return pd.DataFrame({"size": sizes, "cohesion": np.bincount(codes, stays) / sizes}, index=names)


def _encode_labels(labels: ArrayLike, length: int, name: str) -> tuple[np.ndarray, pd.Index]:
    if not pd.api.types.is_list_like(labels, allow_sets=False) or getattr(labels, "ndim", 1) != 1:
        raise InputError(f"{name} must be a list, 1-D array or Series with one label per vector.")
    column = pd.Series(labels)
    if len(column) != length:
        raise InputError(f"{name} has {len(column)} entries but vectors has {length} rows. Give one each.")
    if isinstance(column.dtype, pd.CategoricalDtype):  # would sort, and break ties, in category order
        column = pd.Series(column.to_numpy())
    codes, names = pd.factorize(column, sort=True)
    if codes.min() < 0:
        raise InputError(f"{name}[{codes.argmin()}] is missing. Label that vector or remove it.")
    return codes, names.rename("label")


def purity(codes: ArrayLike, nearest: ArrayLike) -> tuple[float, float, float]:
    """Purity, inverse purity and their harmonic mean, of the partition `nearest` against the true `codes`.

    With n_ij the number of vectors of true cluster i that are nearest to centroid j, out of N,
    purity is sum_j max_i n_ij / N and inverse purity is sum_i max_j n_ij / N.
    """
    codes, nearest = np.asarray(codes), np.asarray(nearest)
    if codes.ndim != 1 or codes.shape != nearest.shape or not codes.size:
        raise InputError(f"codes {codes.shape} and nearest {nearest.shape} must have one entry per vector.")
    overlap = pd.DataFrame({"true": codes, "found": nearest}).value_counts()
    pure = float(overlap.groupby("found").max().sum() / len(codes))
    inverse = float(overlap.groupby("true").max().sum() / len(codes))
    return pure, inverse, 2 * pure * inverse / (pure + inverse)
