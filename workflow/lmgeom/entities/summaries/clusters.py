"""A row a cluster, and the groups of clusters that results are broken down by."""

from itertools import pairwise

import numpy as np
import pandas as pd

from lmgeom.entities.measures.cohesion import cohesion
from lmgeom.entities.sample.tables import WRITTEN, Sample
from lmgeom.entities.summaries.intervals import estimates
from lmgeom.entities.vectors.assignment import PUBLISHED, Assignment
from lmgeom.readers.expressions import DESCRIPTION, PRONOUN

_LOWER_EDGES = {"size": [2, 10, 20, 50, 100, 500], "forms": [1, 2, 3, 5], "subwords": [1, 2, 3]}


def score_clusters(found: Assignment, draws: pd.DataFrame) -> pd.DataFrame:
    """`cohesion` and `perfect` by `condition`, `measure` and `cluster`; for `draws`, their means."""
    draws = draws.sort_values(["draw", "measure"], ascending=[True, False], kind="stable")
    scores = pd.concat([cohesion(found), draws])
    scores["perfect"] = (scores["cohesion"] == 1).astype(float)
    groups = scores.groupby(["condition", "measure", "cluster"], sort=False, as_index=False)
    return groups[["cohesion", "perfect"]].mean().join(found.sample.clusters["kind"], on="cluster")


def describe_clusters(sample: Sample, scores: pd.DataFrame) -> pd.DataFrame:
    """What each cluster is made of, as written, and its cohesion by every measure and condition."""
    forms = sample.mentions.groupby("cluster")["mention"].nunique()
    spans = sample.spans.iloc[sample.members[WRITTEN]].groupby(sample.codes)
    table = sample.clusters[["cluster", "kind"]].assign(size=np.bincount(sample.codes))
    for (condition, measure), rows in scores.groupby(["condition", "measure"], sort=False):
        prefix = "" if condition == WRITTEN else f"{condition}_"
        name = "cohesion" if measure == PUBLISHED else measure
        table[prefix + name] = rows.set_index("cluster")["cohesion"]
    table = table.assign(type=sample.clusters["type"], forms=forms.reindex(table.index, fill_value=1))
    table = table.join(spans.agg({"subwords": "mean", "unknown": "sum", "windowed": "sum"}))
    for kind in (DESCRIPTION, PRONOUN):
        codes = sample.mentions.loc[sample.mentions["expression"] == kind, "cluster"]
        table[f"{kind}s"] = np.bincount(codes, minlength=len(table))
    return table


def break_down(sample: Sample, clusters: pd.DataFrame, scores: pd.DataFrame) -> pd.DataFrame:
    """`estimates` by type, size, number of surface forms and mean number of subwords."""
    groupings = {"type": pd.Categorical(sample.categories)}
    for name, edges in _LOWER_EDGES.items():
        groupings[name] = _binned(np.floor(clusters[name].to_numpy() + 0.5), edges)
    tables = []
    for name, groups in groupings.items():
        rows = scores.assign(by=name, group=groups[scores["cluster"].to_numpy()])
        rows = rows.sort_values(["kind", "group"], kind="stable")
        tables.append(estimates(rows, ["by", "group", "kind", "condition", "measure"]).astype({"group": str}))
    return pd.concat(tables, ignore_index=True)


def _binned(values: np.ndarray, edges: list[int]) -> pd.Categorical:
    labels = [f"{low}–{high - 1}" if high > low + 1 else str(low) for low, high in pairwise(edges)]
    return pd.cut(values, [*edges, np.inf], right=False, labels=[*labels, f"{edges[-1]}+"])
