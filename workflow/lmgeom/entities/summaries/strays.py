"""The members that are nearer to another cluster's centroid than to their own."""

import numpy as np
import pandas as pd

from lmgeom.entities.sample.tables import WRITTEN
from lmgeom.entities.vectors.assignment import LEAVE_ONE_OUT, PUBLISHED, Assignment


def list_strays(found: Assignment) -> pd.DataFrame:
    """Those that stray when left out; `published` marks those that do so even from within their centroid.

    Words' text is the same in every condition, so they are listed once.
    """
    sample, codes, tables = found.sample, found.sample.codes, []
    for condition in sample.conditions:
        published, left_out = found.nearest[condition][[PUBLISHED, LEAVE_ONE_OUT]].to_numpy().T
        members = np.flatnonzero((sample.is_mention | (condition == WRITTEN)) & (left_out != codes))
        members = members[np.argsort(codes[members], kind="stable")]
        own, taker = (sample.clusters.iloc[at[members]].reset_index(drop=True) for at in (codes, left_out))
        taker.columns = ["taken_by", "taken_by_kind", "taken_by_type"]
        table = pd.concat([own, sample.quote(sample.members[condition].to_numpy()[members]), taker], axis=1)
        table.insert(0, "condition", condition)
        tables.append(table.assign(published=published[members] != codes[members], member=members))
    return pd.concat(tables, ignore_index=True)
