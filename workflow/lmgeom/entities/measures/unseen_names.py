"""Unseen names: is a mention nearest to its entity, if that centroid holds no mention spelt like it?"""

import numpy as np
import pandas as pd

from lmgeom.clusters.held_out import stays_without
from lmgeom.entities.measures.spelling import GRADES
from lmgeom.entities.measures.uncertainty import accuracy, ratio, with_interval
from lmgeom.entities.vectors.assignment import Assignment
from lmgeom.readers.expressions import DESCRIPTION, PRONOUN

_COLUMNS = {"group": str, "entities": int, "mentions": int}
_COLUMNS |= dict.fromkeys([*with_interval("accuracy", "ngrams", "lead", "seen"), "chance"], float)


def judge(mentions: pd.DataFrame, vectors: np.ndarray, distance: str) -> pd.DataFrame:
    """Whether each of some `named_mentions` finds its entity among theirs: with its own name `seen` in the
    entity's other mentions, and `unseen`. Only names make up the centroids."""
    codes, counted = pd.factorize(mentions["entity"], sort=True)[0], mentions["is_name"].to_numpy()
    groupings = np.arange(len(mentions)), mentions["name"].to_numpy()
    seen, unseen = stays_without(vectors, codes, groupings, distance, counted=counted)
    return mentions.assign(seen=seen, unseen=unseen, chance=1 / (codes.max() + 1))


def unseen_names(found: Assignment, mentions: pd.DataFrame) -> pd.DataFrame:
    """A row for `all` names, for each grade of them, and for descriptions and pronouns."""
    rows = []
    if len(mentions):
        vectors = found.space.read(mentions["span"].to_numpy())
        judged = judge(mentions, vectors, found.space.distance).dropna(subset="unseen")
        groups = {group: judged[judged["group"] == group] for group in (*GRADES, DESCRIPTION, PRONOUN)}
        groups = {"all": judged[judged["is_name"]]} | groups
        rows = [{"group": group} | _figures(part) for group, part in groups.items() if len(part)]
    return pd.DataFrame(rows, columns=list(_COLUMNS)).astype(_COLUMNS)


def _figures(judged: pd.DataFrame) -> dict:
    units = judged["entity"]
    return {
        "entities": units.nunique(),
        "mentions": len(judged),
        **accuracy("accuracy", judged["unseen"], 1, units),
        **accuracy("ngrams", judged["ngrams"], 1, units),
        **ratio("lead", judged["unseen"] - judged["ngrams"], 1, units),
        **accuracy("seen", judged["seen"], 1, units),
        "chance": judged["chance"].mean(),
    }
