"""Checking that pairs can be judged."""

import numpy as np
import pandas as pd

from lmgeom.errors import InputError


def gold_columns(pairs: pd.DataFrame, source: str) -> list[str]:
    """Which of `label` and `score` every pair has. There is at least one."""
    missing = {
        name: ~np.isfinite(pairs[name].to_numpy(np.float64, na_value=np.nan))
        for name in ("label", "score")
        if name in pairs
    }
    if not missing:
        raise InputError(
            f"{source} has no `label` or `score` column, and one is needed to select or evaluate"
        )
    main = next((name for name, gaps in missing.items() if not gaps.all()), next(iter(missing)))
    if missing[main].any():
        row = pairs["row"].iloc[np.argmax(missing[main])]
        raise InputError(f"{source}, row {row}: the {main} is missing. Fill it in, or remove the row.")
    return [name for name, gaps in missing.items() if not gaps.any()]


def gold_column(pairs: pd.DataFrame, source: str) -> str:
    """The column to rank by, `label` or `score`. It must be complete, and must vary."""
    columns = gold_columns(pairs, source)
    for column in columns:
        if pairs[column].nunique() > 1:
            return column
    raise InputError(
        f"{source}: every pair has the same {columns[0]}, so none can be ranked. Add pairs that differ."
    )
