"""Means over clusters, with 95% intervals that treat the clusters as the sample."""

import numpy as np
import pandas as pd
from scipy.special import stdtrit

from lmgeom.entities.measures.uncertainty import LEVEL, wilson

STATISTICS = ("perfect", "cohesion")


def estimates(scores: pd.DataFrame, by: list[str]) -> pd.DataFrame:
    """For each group: the share of `perfect` clusters (Wilson's interval) and mean `cohesion` (Student's).

    Where `perfect` is a mean over draws, its variance is below the binomial, so the interval is cautious.
    """
    table = scores.groupby(by, sort=False, as_index=False, observed=True).agg(
        clusters=("perfect", "size"),
        perfect=("perfect", "mean"),
        cohesion=("cohesion", "mean"),
        error=("cohesion", "sem"),
    )
    n, mean = table["clusters"], table.pop("cohesion")
    low, high = wilson(table["perfect"].to_numpy(), n.to_numpy())
    margin = stdtrit(n - 1, LEVEL) * table.pop("error")
    return table.assign(
        perfect_low=low,
        perfect_high=high,
        cohesion=mean,
        cohesion_low=(mean - margin).clip(lower=0),
        cohesion_high=(mean + margin).clip(upper=1),
    )


def gaps(table: pd.DataFrame, by: list[str]) -> pd.DataFrame:
    """Entities less words, from `estimates` by `kind`. The two intervals combine by Newcombe's method."""
    entity, word = (table[table["kind"] == kind].set_index(by) for kind in ("entity", "word"))
    entity, word = entity.align(word, join="inner", axis=0)
    gap = pd.DataFrame(index=entity.index)
    for name in STATISTICS:
        low, high = f"{name}_low", f"{name}_high"
        gap[name] = entity[name] - word[name]
        gap[low] = gap[name] - np.hypot(entity[name] - entity[low], word[high] - word[name])
        gap[high] = gap[name] + np.hypot(entity[high] - entity[name], word[name] - word[low])
    return gap.reset_index()
