"""Paired comparisons between methods, corrected for their number."""

from collections.abc import Sequence
from itertools import combinations

import numpy as np
import pandas as pd
from scipy.special import stdtr

from lmgeom.paraphrase.evaluation.intervals import Estimate, Judge
from lmgeom.paraphrase.names import SIGNIFICANCE

_COLUMNS = ["a", "b", "metric", "difference", "low", "high", "p", "p_holm", "significant", "why_no_interval"]


def differences(judge: Judge, a: int, b: int) -> dict[str, Estimate]:
    """By metric, `a` less `b` on the pairs that both score."""
    own, other = judge.estimates(a, beside=b), judge.estimates(b, beside=a)
    return {metric: own[metric] - other[metric] for metric in own if metric in other}


def compare(judge: Judge, methods: Sequence[int]) -> pd.DataFrame:
    """A row for each two of `methods` and each metric. The rows of one metric are corrected together."""
    rows = [
        {"a": a, "b": b, "metric": metric, "difference": difference.value} | _test(difference)
        for a, b in combinations(methods, 2)
        for metric, difference in differences(judge, a, b).items()
    ]
    table = pd.DataFrame(rows, columns=_COLUMNS).astype({"a": int, "b": int, "p": float})
    corrected = table.groupby("metric")["p"].transform(lambda p: holm(p.to_numpy())).astype(float)
    return table.assign(p_holm=corrected, significant=corrected < SIGNIFICANCE)


def holm(p: np.ndarray) -> np.ndarray:
    """Holm's adjusted p-values. A missing one stays missing, and still counts as a comparison."""
    order, adjusted = np.argsort(p), np.empty(len(p))
    adjusted[order] = np.maximum.accumulate(p[order] * np.arange(len(p), 0, -1))
    return np.minimum(adjusted, 1)


def _test(difference: Estimate) -> dict:
    """A t test on the resamples' spread. Counting resamples could give no p small enough for many methods."""
    interval, units, resampled = difference.interval(), difference.independent, difference.defined
    if interval["why_no_interval"]:
        alike = len(resampled) and not difference.value and not resampled.any()
        return interval | (
            {"p": 1.0, "why_no_interval": "the two agree in every resample"} if alike else {"p": np.nan}
        )
    error = resampled.std(ddof=1) * np.sqrt(units / (units - 1))
    freedom = 1 / (1 / (units - 1) + 1 / (len(resampled) - 1))
    return interval | {"p": 2 * stdtr(freedom, -abs(difference.value) / error)}
