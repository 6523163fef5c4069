"""Whether strays land among their own category more often than chance would have it."""

import numpy as np
import pandas as pd

from lmgeom.entities.vectors.assignment import Assignment


def destinations(found: Assignment) -> pd.DataFrame:
    """How many of each category's strays land in it and outside it, against the ratio of its clusters."""
    groups = found.sample.clusters.groupby(["kind", found.sample.categories.rename("category")])
    table = groups.size().reset_index(name="clusters")
    category, codes, tables = groups.ngroup().to_numpy(), found.sample.codes, {}
    for key, nearest in found.nearest.items():
        source, target = category[codes[nearest != codes]], category[nearest[nearest != codes]]
        same = np.bincount(source[source == target], minlength=len(table))
        other = np.bincount(source[source != target], minlength=len(table))
        tables[key] = table.assign(same=same, other=other, ratio=other / np.where(same, same, np.nan))
    counted = pd.concat(tables, names=["condition", "measure"]).reset_index(["condition", "measure"])
    return counted.assign(chance=len(category) / counted["clusters"] - 1)
