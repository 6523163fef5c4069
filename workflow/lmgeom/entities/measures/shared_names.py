"""Names that several entities share: can the model tell which is meant?"""

import numpy as np
import pandas as pd

from lmgeom.clusters.cohesion import assign
from lmgeom.clusters.nearest import CentroidIndex
from lmgeom.entities.sample.tables import WRITTEN
from lmgeom.entities.vectors.assignment import LEAVE_ONE_OUT, Assignment

_COLUMNS = {"name": str, "entities": int, "mentions": int}
_COLUMNS |= dict.fromkeys(["commonest", "among_namesakes", "among_all"], float)


def shared_names(found: Assignment) -> pd.DataFrame:
    """Three accuracies for each such name: of always guessing its commonest entity, and of the nearest
    leave-one-out centroid among the entities of that name, and among all clusters."""
    mentions, sizes, rows = found.sample.mentions, np.bincount(found.sample.codes), []
    shared = mentions[mentions.groupby("mention")["cluster"].transform("nunique") > 1]
    nearest = found.nearest[WRITTEN, LEAVE_ONE_OUT].to_numpy()
    for name, group in shared.groupby("mention"):
        entities, codes, counts = np.unique(group["cluster"], return_inverse=True, return_counts=True)
        index = CentroidIndex(found.centroids[WRITTEN][entities], found.metric, "cpu")
        _, guesses = assign(found.read(group[WRITTEN].to_numpy()), codes, index, sizes[entities])
        right = counts.max(), (guesses == codes).sum(), (nearest[group.index] == entities[codes]).sum()
        rows.append((name, len(entities), len(group), *np.divide(right, len(group))))
    return pd.DataFrame(rows, columns=list(_COLUMNS)).astype(_COLUMNS)
