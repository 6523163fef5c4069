"""From where members went to how cohesive their clusters are."""

import numpy as np
import pandas as pd

FULL_MEASURES = ("published", "leave_one_out")


def by_condition(assignments: pd.DataFrame) -> dict[str, pd.DataFrame]:
    """Each condition's assignments, indexed by member and in their order."""
    groups = assignments.groupby("condition", observed=True)
    return {str(condition): rows.set_index("member").sort_index() for condition, rows in groups}


def cohesion_of(codes: np.ndarray, nearest: pd.Series) -> np.ndarray:
    return np.bincount(codes, nearest.to_numpy() == codes) / np.bincount(codes)


def cluster_scores(
    codes: np.ndarray, assigned: dict[str, pd.DataFrame], draws: pd.DataFrame | None
) -> pd.DataFrame:
    """`cohesion` and `perfect` by `condition`, `measure` and `cluster`; the means over draws, if drawn."""
    tables = []
    for condition, rows in assigned.items():
        for measure in FULL_MEASURES:
            table = pd.DataFrame({"cohesion": cohesion_of(codes, rows[measure])})
            tables.append(table.assign(condition=condition, measure=measure, cluster=table.index))
    if draws is not None:
        tables.append(draws.sort_values(["draw", "measure"], ascending=[True, False], kind="stable"))
    scores = pd.concat(tables, ignore_index=True)
    scores["perfect"] = (scores["cohesion"] == 1).astype(float)
    groups = scores.groupby(["condition", "measure", "cluster"], sort=False, as_index=False)
    return groups[["cohesion", "perfect"]].mean()
