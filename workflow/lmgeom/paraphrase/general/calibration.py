"""The probability of a paraphrase, from the distance alone."""

from collections.abc import Sequence

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit

from lmgeom.paraphrase.general.network import OFFSET

# Whatever the data, equal texts get at least 0.95 and unrelated ones, at distance 1, at most 0.02.
_LOG_ODDS_BOUNDS = [(3, 20), (-20, -4)]


def probability(distances: np.ndarray, ends: Sequence[float]) -> np.ndarray:
    """`ends` are the log-odds at the distances 0 and 1."""
    return expit(_log_odds(distances, ends))


def calibrate(distances: np.ndarray, labels: np.ndarray) -> list[float]:
    """The `ends` of greatest likelihood."""

    def loss(ends: Sequence[float]) -> float:
        log_odds = _log_odds(distances, ends)
        return float(np.mean(np.logaddexp(0, log_odds) - labels * log_odds))

    return minimize(loss, [5, -5], bounds=_LOG_ODDS_BOUNDS).x.round(4).tolist()


def _log_odds(distances: np.ndarray, ends: Sequence[float]) -> np.ndarray:
    return ends[0] + (ends[1] - ends[0]) * np.log1p(distances / OFFSET) / np.log1p(1 / OFFSET)
