"""The members that are nearer to another cluster's centroid than to their own."""

import numpy as np
import pandas as pd

from lmgeom.entities.measures.cohesion import FULL_MEASURES
from lmgeom.entities.sample.tables import WRITTEN, Sample
from lmgeom.entities.summaries.clusters import categories


def list_strays(sample: Sample, assigned: dict[str, pd.DataFrame]) -> pd.DataFrame:
    """Those that stray when left out; `published` marks those that do so even from within their centroid.

    Words' text is the same in every condition, so they are listed once.
    """
    codes, clusters, tables = sample.members["cluster"].to_numpy(), sample.clusters, []
    for condition, rows in assigned.items():
        listed = (codes < sample.entities) | (condition == WRITTEN)
        members = np.flatnonzero(listed & (rows["leave_one_out"].to_numpy() != codes))
        members = members[np.argsort(codes[members], kind="stable")]
        own = clusters.iloc[codes[members]].reset_index(drop=True)
        taker = clusters.iloc[rows["leave_one_out"].to_numpy()[members]].reset_index(drop=True)
        taker.columns = ["taken_by", "taken_by_kind", "taken_by_type"]
        table = pd.concat([own, sample.quote(sample.members[condition].to_numpy()[members]), taker], axis=1)
        table.insert(0, "condition", condition)
        published = rows["published"].to_numpy()[members] != codes[members]
        tables.append(table.assign(published=published, member=members))
    return pd.concat(tables, ignore_index=True)


def destinations(sample: Sample, assigned: dict[str, pd.DataFrame]) -> pd.DataFrame:
    """How many of each category's strays land in it and outside it, against the ratio of its clusters."""
    labelled = sample.clusters.assign(category=categories(sample.clusters))
    groups = labelled.groupby(["kind", "category"])
    table = groups.size().reset_index(name="clusters")
    category, codes, tables = groups.ngroup().to_numpy(), sample.members["cluster"].to_numpy(), []
    for condition, rows in assigned.items():
        for measure in FULL_MEASURES:
            nearest = rows[measure].to_numpy()
            source, target = category[codes[nearest != codes]], category[nearest[nearest != codes]]
            same = np.bincount(source[source == target], minlength=len(table))
            other = np.bincount(source[source != target], minlength=len(table))
            counted = table.assign(same=same, other=other, ratio=other / np.where(same, same, np.nan))
            counted.insert(0, "measure", measure)
            counted.insert(0, "condition", condition)
            tables.append(counted.assign(chance=len(category) / table["clusters"] - 1))
    return pd.concat(tables, ignore_index=True)
