"""The metrics, each for many methods and many resamples at once.

A metric takes `distances`, (methods, pairs), and `counts`, (resamples, pairs): how often each pair was
drawn. It returns (methods, resamples), with NaN for a resample on which it is not defined.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import numpy as np
import pandas as pd

from lmgeom.native.jit import compiled
from lmgeom.paraphrase.evaluation.ranking import Gold


@dataclass(frozen=True)
class Metric:
    judge: Callable[[np.ndarray], np.ndarray]  # of `counts`
    rests_on: np.ndarray  # which pairs count
    classes: tuple[np.ndarray, ...] = ()  # sets of pairs that it needs enough of each


def applicable(pairs: pd.DataFrame, distances: np.ndarray, thresholds: np.ndarray) -> dict[str, Metric]:
    """The metrics that the `label`, `score` and `group` of `pairs` allow. A threshold may be NaN."""
    metrics, every = {}, np.ones(len(pairs), bool)
    if "label" in pairs:
        labels = pairs["label"].to_numpy(np.float64)
        alike = labels == 1
        if 0 < alike.sum() < len(pairs):
            metrics["auc"] = Metric(Gold(labels, True).judging(distances), every, (alike, ~alike))
            precision = partial(_average_precision, distances, np.argsort(distances, axis=1), labels)
            metrics["average_precision"] = Metric(precision, every, (alike, ~alike))
        if len(pairs) and not np.isnan(thresholds).all():
            says = np.where(np.isnan(thresholds[:, None]), np.nan, distances <= thresholds[:, None])
            metrics["accuracy"] = Metric(partial(_ratio, 1 - abs(says - labels), every), every)
            if alike.any():
                metrics["f1"] = Metric(partial(_ratio, 2 * says * labels, says + labels), every, (alike,))
    if "group" in pairs:
        credit, share = _choices(pairs, distances)
        if share.any():
            metrics["choice"] = Metric(partial(_ratio, credit * share, share), share > 0)
    if "score" in pairs and pairs["score"].nunique() > 1:
        scores = pairs["score"].to_numpy(np.float64)
        metrics["spearman"] = Metric(Gold(scores, False).judging(distances), every)
        metrics["pearson"] = Metric(partial(_pearson, _standard(-distances), _standard(scores)), every)
    return metrics


def best_threshold(distances: np.ndarray, labels: np.ndarray) -> float:
    """The cut with the best accuracy, midway between two distances; the lowest, if several are as good."""
    scored = ~np.isnan(distances) & ~np.isnan(labels)
    if len(np.unique(labels[scored])) < 2:
        return np.nan
    values, places = np.unique(distances[scored], return_inverse=True)
    gains = np.cumsum([0, *np.bincount(places, 2 * labels[scored] - 1)])
    return float([-np.inf, *(values[:-1] + values[1:]) / 2, np.inf][gains.argmax()])


def _ratio(above: np.ndarray, below: np.ndarray, counts: np.ndarray) -> np.ndarray:
    with np.errstate(invalid="ignore"):
        return (above @ counts.T) / (below @ counts.T)


def _choices(pairs: pd.DataFrame, distances: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """For each pair, its group's credit under each method, and its share of a group that holds a choice."""
    groups = pd.factorize(pairs["group"])[0]
    gold = pairs["label" if "label" in pairs else "score"].astype(float)
    right = (gold == gold.groupby(groups).transform("max")).to_numpy()
    sizes = np.bincount(groups)[groups]
    share = (pairs["group"] != "").to_numpy() * (np.bincount(groups, right)[groups] < sizes) / sizes
    closest = distances == pd.DataFrame(distances.T).groupby(groups).transform("min").to_numpy().T
    credit = [
        (np.bincount(groups, chosen & right) / np.bincount(groups, chosen))[groups] for chosen in closest
    ]
    return np.array(credit), share


def _standard(values: np.ndarray) -> np.ndarray:
    """Centred and within ±1, so that sums of squares lose no digits."""
    centred = values - np.median(values, axis=-1, keepdims=True)
    return centred / np.maximum(abs(centred).max(axis=-1, keepdims=True), np.finfo(float).tiny)


def _pearson(x: np.ndarray, y: np.ndarray, counts: np.ndarray) -> np.ndarray:
    """A constant distance gets 0, as it does for Spearman's ρ."""
    with np.errstate(invalid="ignore", divide="ignore"):
        weights = counts.T / counts.sum(axis=1)
        mean_x, mean_y = x @ weights, y @ weights
        spread_x, spread_y = x**2 @ weights - mean_x**2, y**2 @ weights - mean_y**2
        r = ((x * y) @ weights - mean_x * mean_y) / np.sqrt(spread_x * spread_y)
    varies_x, varies_y = spread_x > 1e-12 * mean_x**2, spread_y > 1e-12 * mean_y**2
    return np.where(varies_y, np.where(varies_x, r.clip(-1, 1), 0), np.nan)


@compiled
def _average_precision(
    distances: np.ndarray, orders: np.ndarray, labels: np.ndarray, counts: np.ndarray
) -> np.ndarray:
    result = np.empty((len(distances), len(counts)))
    for method, order in enumerate(orders):
        ranked, alike = distances[method][order], labels[order]
        for sample, count in enumerate(counts):
            seen = found = tied = total = 0.0
            for place, pair in enumerate(order):
                seen, tied = seen + count[pair], tied + count[pair] * alike[place]
                if place + 1 == len(order) or ranked[place + 1] != ranked[place]:
                    found += tied
                    total, tied = total + tied * found / max(seen, 1), 0.0
            result[method, sample] = total / found
    return result
