"""The standardised metric: the cosine, once each dimension has mean 0 and variance 1."""

from collections.abc import Callable

import numpy as np

from lmgeom.errors import InputError

STANDARDISED = "standardised"
METRICS = ("euclidean", "cosine", STANDARDISED)


def check_metric(metric: str) -> None:
    if metric not in METRICS:
        raise InputError(f"metric must be one of {', '.join(METRICS)}, not {metric!r}.")


def standardiser(vectors: np.ndarray, precision: type = np.float64) -> Callable[[np.ndarray], np.ndarray]:
    """What standardises these vectors. A constant dimension becomes 0."""
    mean, spread = vectors.mean(axis=0, dtype=np.float64), vectors.std(axis=0, dtype=np.float64)
    spread[(vectors.min(axis=0) == vectors.max(axis=0)) | (spread == 0)] = np.inf

    def standardise(points: np.ndarray) -> np.ndarray:
        centred: np.ndarray = np.subtract(points, mean.astype(precision), dtype=precision)
        return np.divide(centred, spread.astype(precision), out=centred)

    return standardise
