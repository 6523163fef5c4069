"""The entity subspace: how few dimensions tell entities apart (after Sakata et al., Findings of ACL 2025).

The directions are fitted on one half of the entities and judged on the other, and then the other way round.
"""

from collections import defaultdict

import numpy as np
import pandas as pd
from scipy.linalg import cholesky, eigh, solve_triangular, svd
from sklearn.covariance import ledoit_wolf

from lmgeom.clusters.centroids import cluster_sums
from lmgeom.clusters.standardised import standardiser
from lmgeom.entities.measures.uncertainty import accuracy, with_interval
from lmgeom.entities.measures.unseen_names import judge
from lmgeom.entities.vectors.centroids import ReadVectors

DIMENSIONS = (1, 2, 5, 10, 20, 50, 100, 200)
_RIDGE = 1e-6  # of a dimension's variance, for entities whose mentions are all equal
_COLUMNS = {"projection": str, "dimensions": int, "names": str, "entities": int, "mentions": int}
_COLUMNS |= dict.fromkeys([*with_interval("accuracy"), "chance"], float)


def subspace(read: ReadVectors, mentions: pd.DataFrame, seed: int) -> pd.DataFrame:
    """Euclidean accuracy, with `names` seen and unseen, in so many `discriminant` or `principal` directions,
    and in the `whole` standardised space. `mentions` are `named_mentions`."""
    names, results = mentions[mentions["is_name"]], defaultdict(list)
    entities = names["entity"].nunique()
    if entities >= 4:
        vectors = read(names["span"].to_numpy())
        in_first = halves(entities, seed)[names["entity"]]
        counts = [count for count in DIMENSIONS if count < min(entities // 2, vectors.shape[1])]
        for fitted in (in_first, ~in_first):
            standardise = standardiser(vectors[fitted])
            known, new = standardise(vectors[fitted]), standardise(vectors[~fitted])
            bases = {
                "discriminant": _discriminant(known, pd.factorize(names["entity"][fitted])[0]),
                "principal": eigh(known.T @ known)[1][:, ::-1],
            }
            for projection, basis in bases.items():
                points = new @ basis[:, : max(counts, default=0)]
                for count in counts:
                    results[projection, count].append(judge(names[~fitted], points[:, :count], "euclidean"))
            results["whole", new.shape[1]].append(judge(names[~fitted], new, "euclidean"))
    rows = []
    for key, folds in results.items():
        for test in ("seen", "unseen"):
            if len(part := pd.concat(folds).dropna(subset=test)):
                figures = accuracy("accuracy", part[test], 1, part["entity"]).values()
                rows.append(
                    (*key, test, part["entity"].nunique(), len(part), *figures, part["chance"].mean())
                )
    return pd.DataFrame(rows, columns=list(_COLUMNS)).astype(_COLUMNS)


def halves(entities: int, seed: int) -> np.ndarray:
    return np.random.default_rng(seed).permutation(entities) % 2 == 0


def _discriminant(points: np.ndarray, codes: np.ndarray) -> np.ndarray:
    """Fisher's directions as columns, best first, for centred points. Along each, an entity's mentions have
    variance 1, by Ledoit and Wolf's estimate: there may be fewer mentions than dimensions."""
    sums, sizes = cluster_sums(points, codes, codes.max() + 1)
    within, _ = ledoit_wolf(points - (sums / sizes[:, None])[codes], assume_centered=True)
    root = cholesky(within + _RIDGE * np.eye(len(within)), lower=True)
    between = solve_triangular(root, sums.T / np.sqrt(sizes), lower=True)
    return solve_triangular(root.T, svd(between, full_matrices=False)[0])
