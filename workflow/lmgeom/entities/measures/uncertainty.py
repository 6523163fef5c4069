"""95% intervals for figures that are counted by mention, when the mentions of one entity go together."""

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy.special import ndtri, stdtrit

LEVEL = 0.975


def wilson(share: np.ndarray, n: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    z = ndtri(LEVEL)
    centre = (share + z**2 / (2 * n)) / (1 + z**2 / n)
    reach = z * np.sqrt(share * (1 - share) / n + z**2 / (4 * n**2)) / (1 + z**2 / n)
    return np.clip(centre - reach, 0, share), np.clip(centre + reach, share, 1)


def ratio(name: str, parts: ArrayLike, wholes: ArrayLike, units: ArrayLike) -> dict[str, float]:
    """Σ parts / Σ wholes, which lies in -1 to 1, with Student's interval from the units' totals."""
    value, margin, _ = _ratio(parts, wholes, units)
    return _named(name, value, *np.clip([value - margin, value + margin], -1, 1))


def accuracy(name: str, right: ArrayLike, sizes: ArrayLike, units: ArrayLike) -> dict[str, float]:
    """Σ right / Σ sizes, with Wilson's interval for as many independent trials as would vary as much."""
    share, margin, totals = _ratio(right, sizes, units)
    if margin > 1e-9:
        trials = min(share * (1 - share) * (ndtri(LEVEL) / margin) ** 2, totals.sum())
    else:  # the units agree, or there is only one: count each as a single trial
        trials = totals.sum() ** 2 / (totals**2).sum()
    return _named(name, share, *wilson(np.array(share), np.array(trials)))


def _ratio(parts: ArrayLike, wholes: ArrayLike, units: ArrayLike) -> tuple[float, float, np.ndarray]:
    codes = pd.factorize(np.asarray(units))[0]
    part, whole = (np.bincount(codes, np.broadcast_to(each, codes.shape)) for each in (parts, wholes))
    value, n = part.sum() / whole.sum(), len(whole)
    if n < 2:
        return value, np.nan, whole
    error = np.sqrt(((part - value * whole) ** 2).sum() * n / (n - 1)) / whole.sum()
    return value, stdtrit(n - 1, LEVEL) * error, whole


def _named(name: str, *figures: ArrayLike) -> dict[str, float]:
    return dict(zip(with_interval(name), np.array(figures, float).tolist(), strict=True))


def with_interval(*names: str) -> list[str]:
    return [name + end for name in names for end in ("", "_low", "_high")]
