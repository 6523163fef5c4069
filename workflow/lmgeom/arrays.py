"""Array helpers that several packages need."""

import numpy as np
from numpy.typing import ArrayLike

from lmgeom.errors import InputError


def real_array(values: ArrayLike, name: str) -> np.ndarray:
    """A caller's `values` as an array of real numbers. A memory map is not read."""
    try:
        array = np.asarray(values)
    except ValueError as error:
        raise InputError(f"{name} must have rows of one length.") from error
    if array.dtype.kind not in "biuf":
        raise InputError(f"{name} must hold real numbers, not {array.dtype}.")
    return array


def ranges(starts: np.ndarray, sizes: np.ndarray) -> np.ndarray:
    """`start:start + size` for each pair, end to end."""
    return np.repeat(starts - (np.cumsum(sizes) - sizes), sizes) + np.arange(sizes.sum())


def bounds_of(sizes: ArrayLike) -> np.ndarray:
    """Where parts of these sizes start when laid end to end, and where the last one stops."""
    return np.append(0, np.cumsum(sizes, dtype=np.intp))
