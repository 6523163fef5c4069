"""Names that several entities share: can the model tell which is meant?"""

import numpy as np
import pandas as pd

from lmgeom.clusters.cohesion import assign
from lmgeom.clusters.nearest import CentroidIndex
from lmgeom.entities.sample.tables import WRITTEN, Sample
from lmgeom.entities.vectors.centroids import Read

_COLUMNS = {"name": str, "entities": int, "mentions": int}
_COLUMNS |= dict.fromkeys(["commonest", "among_namesakes", "among_all"], float)


def ambiguous_mentions(sample: Sample) -> pd.DataFrame:
    """The members whose `name`, as written, also stands for another entity."""
    mentions = sample.members[sample.members["cluster"] < sample.entities]
    mentions = mentions.assign(name=sample.quote(mentions[WRITTEN].to_numpy())["mention"].to_numpy())
    return mentions[mentions.groupby("name")["cluster"].transform("nunique") > 1]


def disambiguate(
    mentions: pd.DataFrame,
    read: Read,
    centroids: np.ndarray,
    sizes: np.ndarray,
    metric: str,
    nearest: np.ndarray,
) -> pd.DataFrame:
    """Three accuracies for each name: of always guessing its commonest entity, and of the nearest
    leave-one-out centroid among the entities of that name, and among all clusters (`nearest`)."""
    rows = []
    for name, group in mentions.groupby("name"):
        entities, codes, counts = np.unique(group["cluster"], return_inverse=True, return_counts=True)
        index = CentroidIndex(centroids[entities], metric, "cpu")
        _, guesses = assign(read(group[WRITTEN].to_numpy()), codes, index, sizes[entities])
        right = counts.max(), (guesses == codes).sum(), (nearest[group.index] == entities[codes]).sum()
        rows.append((name, len(entities), len(group), *np.divide(right, len(group))))
    return pd.DataFrame(rows, columns=list(_COLUMNS)).astype(_COLUMNS)
