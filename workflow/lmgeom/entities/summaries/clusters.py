"""A row a cluster, and the groups of clusters that results are broken down by."""

from itertools import pairwise

import numpy as np
import pandas as pd

from lmgeom.entities.sample.tables import WRITTEN, Sample
from lmgeom.entities.summaries.intervals import estimates

_LOWER_EDGES = {"size": [2, 10, 20, 50, 100, 500], "forms": [1, 2, 3, 5], "subwords": [1, 2, 3]}
_COLUMN_OF = {"published": "cohesion"}


def describe_clusters(sample: Sample, scores: pd.DataFrame) -> pd.DataFrame:
    """What each cluster is made of, as written, and its cohesion by every measure and condition."""
    codes, written = sample.members["cluster"].to_numpy(), sample.members[WRITTEN].to_numpy()
    is_mention = codes < sample.entities
    forms = sample.quote(written[is_mention]).groupby(codes[is_mention])["mention"].nunique()
    spans = sample.spans.iloc[written].groupby(codes)
    table = sample.clusters[["cluster", "kind"]].assign(size=np.bincount(codes))
    for (condition, measure), rows in scores.groupby(["condition", "measure"], sort=False):
        prefix = "" if condition == WRITTEN else f"{condition}_"
        table[prefix + _COLUMN_OF.get(measure, measure)] = rows.set_index("cluster")["cohesion"]
    return table.assign(
        type=sample.clusters["type"],
        forms=forms.reindex(table.index, fill_value=1),
        subwords=spans["subwords"].mean(),
        unknown=spans["unknown"].sum(),
        windowed=spans["windowed"].sum(),
    )


def categories(clusters: pd.DataFrame) -> pd.Series:
    """Each cluster's type or, without one, its kind."""
    return clusters["type"].where(clusters["type"] != "", clusters["kind"])


def break_down(clusters: pd.DataFrame, scores: pd.DataFrame) -> pd.DataFrame:
    """`estimates` by type, size, number of surface forms and mean number of subwords."""
    groupings = {"type": pd.Categorical(categories(clusters))}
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
