"""Each metric with its 95% interval, or with the reason why it has none."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from lmgeom.paraphrase.evaluation.metrics import applicable
from lmgeom.paraphrase.evaluation.resampling import FEWEST, FEWEST_OF_A_CLASS, Resampling

TOO_FEW = f"too few independent pairs (under {FEWEST}; pairs that share a sentence or a group count as one)"
TOO_FEW_OF_A_CLASS = f"too few independent pairs of one label (under {FEWEST_OF_A_CLASS})"
CONSTANT = "the result is perfect or constant, so resampling cannot show its error"
_ROUND_OFF = 1e-12
_SHARES = ("auc", "accuracy", "choice")  # each is the chance of getting something right


@dataclass(frozen=True)
class Estimate:
    value: float
    resampled: np.ndarray  # empty if `obstacle` is given
    independent: float  # the fewest units that it rests on
    obstacle: str
    is_share: bool = False

    def __sub__(self, other: "Estimate") -> "Estimate":
        """Both must come from the same pairs."""
        return Estimate(
            self.value - other.value, self.resampled - other.resampled, self.independent, self.obstacle
        )

    @property
    def defined(self) -> np.ndarray:
        return self.resampled[~np.isnan(self.resampled)]

    def interval(self) -> dict:
        """`why_no_interval` says why `low` and `high` are missing."""
        low, high = np.percentile(self.defined, [2.5, 97.5]) if len(self.defined) else (np.nan, np.nan)
        if self.is_share and high - low <= _ROUND_OFF:
            unseen = 1 - 0.025 ** (1 / self.independent)  # the most exceptions that so many units could miss
            low, high = max(self.value - unseen, 0), min(self.value + unseen, 1)
        if high - low > _ROUND_OFF:
            return {"low": low, "high": high, "why_no_interval": ""}
        return {"low": np.nan, "high": np.nan, "why_no_interval": self.obstacle or CONSTANT}


MISSING = Estimate(np.nan, np.empty(0), 0, "the method scores too few pairs, or has no threshold")


class Judge:
    """Estimates of every metric for methods on one set of pairs, with the same resamples for all."""

    def __init__(
        self, pairs: pd.DataFrame, distances: np.ndarray, thresholds: np.ndarray, resamples: int, seed: int
    ) -> None:
        self._pairs, self._distances, self._thresholds = pairs, distances, thresholds
        self._resampling, self._scored = Resampling.of(pairs, resamples, seed), ~np.isnan(distances)
        self.by_sentence = self._resampling.by_sentence
        # Methods that score the same pairs are of one kind, and are judged together.
        self._kinds = pd.factorize(
            np.array([row.tobytes().hex() for row in np.packbits(self._scored, axis=1)])
        )[0]
        self._known: dict[tuple[int, bytes], dict[int, dict[str, Estimate]]] = {}

    def estimates(self, method: int, beside: int | None = None) -> dict[str, Estimate]:
        """By metric, on the pairs that the method scores, and that the one `beside` it scores too."""
        chosen = self._scored[method] & self._scored[method if beside is None else beside]
        key = self._kinds[method], np.packbits(chosen).tobytes()
        if key not in self._known:
            self._known[key] = self._estimate(np.flatnonzero(self._kinds == key[0]), chosen)
        return self._known[key][method]

    def _estimate(self, methods: np.ndarray, chosen: np.ndarray) -> dict[int, dict[str, Estimate]]:
        distances = np.ascontiguousarray(self._distances[methods][:, chosen])
        metrics = (
            applicable(self._pairs[chosen], distances, self._thresholds[methods]) if chosen.any() else {}
        )
        places, independent, obstacles = np.flatnonzero(chosen), {}, {}
        for name, metric in metrics.items():
            sizes = [
                self._resampling.independent(places[part]) for part in (metric.rests_on, *metric.classes)
            ]
            independent[name] = min(sizes)
            obstacles[name] = (
                TOO_FEW if sizes[0] < FEWEST else TOO_FEW_OF_A_CLASS if min(sizes) < FEWEST_OF_A_CLASS else ""
            )
        results = {name: [metric.judge(np.ones((1, len(places))))] for name, metric in metrics.items()}
        resampled = [name for name in metrics if not obstacles[name]]
        for counts in self._resampling.counts(chosen) if resampled else ():
            for name in resampled:
                results[name].append(metrics[name].judge(counts))
        estimates: dict[int, dict[str, Estimate]] = {method: {} for method in methods}
        for name, batches in results.items():
            for method, values in zip(methods, np.hstack(batches), strict=True):
                if not np.isnan(values[0]):
                    estimates[method][name] = Estimate(
                        values[0], values[1:], independent[name], obstacles[name], name in _SHARES
                    )
        return estimates
