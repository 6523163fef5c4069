"""Names that several entities share: can the model tell which is meant?"""

import numpy as np
import pandas as pd
from scipy.special import entr

from lmgeom.clusters.cohesion import assign
from lmgeom.clusters.nearest import CentroidIndex
from lmgeom.entities.measures.uncertainty import accuracy, ratio, with_interval
from lmgeom.entities.sample.tables import WRITTEN
from lmgeom.entities.vectors.assignment import LEAVE_ONE_OUT, Assignment
from lmgeom.readers.expressions import DESCRIPTION, NAME, PRONOUN

_COLUMNS = {"name": str, "entities": int, "mentions": int}
_COLUMNS |= dict.fromkeys(["commonest", "among_namesakes", "among_all", "entropy"], float) | {
    "expression": str
}
_GRADED = {"group": str, "names": int, "mentions": int}
_GRADED |= dict.fromkeys([*with_interval("accuracy", "commonest", "lead", "among_all"), "chance"], float)
AMBIGUITY = {"low": (0, 0.5), "medium": (0.5, 1), "high": (1, np.inf)}  # bits; two equal entities have one


def shared_names(found: Assignment) -> pd.DataFrame:
    """Three accuracies for each such name: of always guessing its commonest entity, and of the nearest
    leave-one-out centroid among the entities of that name, and among all clusters."""
    mentions, sizes, rows = found.sample.mentions, np.bincount(found.sample.codes), []
    shared = mentions[mentions.groupby("mention")["cluster"].transform("nunique") > 1]
    nearest = found.nearest[WRITTEN, LEAVE_ONE_OUT].to_numpy()
    for name, group in shared.groupby("mention"):
        entities, codes, counts = np.unique(group["cluster"], return_inverse=True, return_counts=True)
        index = CentroidIndex(found.centroids[WRITTEN][entities], found.space.distance, "cpu")
        _, guesses = assign(found.space.read(group[WRITTEN].to_numpy()), codes, index, sizes[entities])
        right = counts.max(), (guesses == codes).sum(), (nearest[group.index] == entities[codes]).sum()
        bits, expression = entr(counts / len(group)).sum() / np.log(2), group["expression"].mode()[0]
        rows.append((name, len(entities), len(group), *np.divide(right, len(group)), bits, expression))
    return pd.DataFrame(rows, columns=list(_COLUMNS)).astype(_COLUMNS)


def by_ambiguity(shared: pd.DataFrame) -> pd.DataFrame:
    """The rows of `shared_names` pooled: `all` names, each grade of them, descriptions and pronouns."""
    names, rows = shared[shared["expression"] == NAME], []
    bits = names["entropy"].round(9)
    groups = {"all": names} | {grade: names[bits.between(*ends, "left")] for grade, ends in AMBIGUITY.items()}
    groups |= {other: shared[shared["expression"] == other] for other in (DESCRIPTION, PRONOUN)}
    for group, part in groups.items():
        if len(part):
            sizes = part["mentions"]
            rows.append(
                {"group": group, "names": len(part), "mentions": sizes.sum()}
                | accuracy("accuracy", part["among_namesakes"] * sizes, sizes, part.index)
                | accuracy("commonest", part["commonest"] * sizes, sizes, part.index)
                | ratio("lead", (part["among_namesakes"] - part["commonest"]) * sizes, sizes, part.index)
                | accuracy("among_all", part["among_all"] * sizes, sizes, part.index)
                | {"chance": np.average(1 / part["entities"], weights=sizes)}
            )
    return pd.DataFrame(rows, columns=list(_GRADED)).astype(_GRADED)
