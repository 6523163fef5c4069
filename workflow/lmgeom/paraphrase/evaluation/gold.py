"""Checking that pairs can be ranked."""

import numpy as np
import pandas as pd

from lmgeom.errors import InputError


def gold_column(pairs: pd.DataFrame, source: str) -> str:
    """The column to rank by, `label` or `score`. It must be complete, and must vary."""
    column = next((name for name in ("label", "score") if name in pairs), None)
    if column is None:
        raise InputError(
            f"{source} has no `label` or `score` column, and one is needed to select or evaluate"
        )
    values = pairs[column].to_numpy(np.float64, na_value=np.nan)
    if not np.isfinite(values).all():
        row = pairs["row"].iloc[np.argmin(np.isfinite(values))]
        raise InputError(f"{source}, row {row}: the {column} is missing. Fill it in, or remove the row.")
    if len(np.unique(values)) < 2:
        raise InputError(
            f"{source}: every pair has the same {column}, so none can be ranked. Add pairs that differ."
        )
    return column
