"""Test figures, with intervals from resampling groups of pairs that share a sentence."""

import numpy as np
import pandas as pd

from lmgeom.paraphrase.evaluation.ranking import Gold
from lmgeom.paraphrase.names import CONTEXTUAL
from lmgeom.readers.pair_groups import linked_groups

_KEYS = ["model", "dataset", "vectors", "method"]
_RESAMPLES_AT_ONCE = 100
_CALIBRATION_BINS = 10


def evaluate_all(scores: pd.DataFrame, test: pd.DataFrame, resamples: int, seed: int) -> pd.DataFrame:
    """A row for each method in `scores`, compared with WMD on the same vectors."""
    gold, groups = Gold.of(test, "test"), linked_groups(test)
    methods = dict(list(scores.groupby(_KEYS, sort=False)))
    return pd.DataFrame(
        dict(zip(_KEYS, key, strict=True))
        | evaluate(own, methods[*key[:-1], "wmd"], gold, groups, resamples, seed)
        for key, own in methods.items()
    )


def side_by_side(scores: pd.DataFrame, pairs: pd.DataFrame) -> pd.DataFrame:
    """The pairs, each method's distance as a column, and the reasons for any that are missing."""
    table, reasons = pairs.drop(columns="row"), []
    for (vectors, method), own in scores.groupby(["vectors", "method"], sort=False):
        table[method if vectors == CONTEXTUAL else f"{method} ({vectors})"] = own["distance"].to_numpy()
        reasons.append(own["reason"])
    return table.assign(reason=["; ".join(sorted(set(row) - {""})) for row in zip(*reasons, strict=True)])


def overlap(test: pd.DataFrame, dev: pd.DataFrame) -> int:
    """How many test pairs are in dev too, in either order."""
    seen = set(_unordered(dev))
    return sum(pair in seen for pair in _unordered(test))


def _unordered(pairs: pd.DataFrame) -> list[frozenset[str]]:
    return [
        frozenset(map(str.strip, pair)) for pair in zip(pairs["sentence1"], pairs["sentence2"], strict=True)
    ]


def evaluate(
    scores: pd.DataFrame, reference: pd.DataFrame, gold: Gold, groups: np.ndarray, resamples: int, seed: int
) -> dict:
    """One method's metric and its gain over `reference`, each with a 95% interval.

    A pair with no distance is left out of the metric, and out of the gain if either side lacks it.
    """
    own, other = scores["distance"].to_numpy(), reference["distance"].to_numpy()
    scored = ~np.isnan(own)
    both = scored & ~np.isnan(other)
    paired = _resample(np.array([own, other]), both, gold, groups, resamples, seed)
    alone = paired if (scored == both).all() else _resample(own[None], scored, gold, groups, resamples, seed)
    result: dict = {"metric": gold.metric}
    result |= zip(("value", "low", "high"), _with_interval(alone[0]), strict=True)
    result |= zip(("gain", "gain_low", "gain_high"), _with_interval(paired[0] - paired[1]), strict=True)
    counts = {
        "pairs": int(scored.sum()),
        "unscored": int((~scored).sum()),
        "capped": int((~scores["converged"]).sum()),
    }
    calibration = np.nan
    if gold.binary and "probability" in scores and scores["probability"].notna().any():
        calibration = calibration_error(scores["probability"].to_numpy()[scored], gold.values[scored])
    return result | counts | {"calibration_error": calibration}


def calibration_error(probability: np.ndarray, labels: np.ndarray) -> float:
    """The mean gap between stated probability and observed rate, over ten equally wide bins."""
    bins = np.minimum((probability * _CALIBRATION_BINS).astype(int), _CALIBRATION_BINS - 1)
    return float(np.abs(np.bincount(bins, probability - labels)).sum() / len(labels))


def _resample(
    distances: np.ndarray, keep: np.ndarray, gold: Gold, groups: np.ndarray, resamples: int, seed: int
) -> np.ndarray:
    """(methods, 1 + resamples): the metric itself, then on each resample. All methods meet the same ones."""
    random, size = np.random.default_rng(seed), groups.max() + 1
    distances, gold = distances[:, keep], gold[keep]
    columns = [gold.judge(distances)]
    for done in range(0, resamples, _RESAMPLES_AT_ONCE):
        draws = random.integers(size, size=(min(_RESAMPLES_AT_ONCE, resamples - done), size))
        counts = np.array([np.bincount(draw, minlength=size)[groups[keep]] for draw in draws])
        columns.append(gold.judge(distances, counts))
    return np.hstack(columns)


def _with_interval(values: np.ndarray) -> tuple[float, ...]:
    resampled = values[1:][~np.isnan(values[1:])]
    return (values[0], *(np.percentile(resampled, [2.5, 97.5]) if len(resampled) else (np.nan, np.nan)))
