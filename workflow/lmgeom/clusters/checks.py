"""Checks on the arrays that callers pass."""

import numpy as np
from numpy.typing import ArrayLike

from lmgeom.arrays import real_array
from lmgeom.errors import InputError

LARGEST = 1e300  # leaves room for sums and distances in float64


def as_matrix(values: ArrayLike, name: str) -> np.ndarray:
    """`values` as a 2-D array of real numbers. A memory map is not read."""
    matrix = real_array(values, name)
    if matrix.ndim != 2 or matrix.shape[1] == 0:
        raise InputError(f"{name} must have shape (rows, dimensions), not {matrix.shape}.")
    return matrix


def as_floats(block: np.ndarray) -> np.ndarray:
    """In C order, and in float32 if that holds the values exactly, else float64."""
    return np.require(block, np.float32 if np.can_cast(block.dtype, np.float32) else np.float64, ["C", "A"])


def as_codes(values: ArrayLike, name: str, length: int, limit: float = np.inf) -> np.ndarray:
    """`values` as `length` integers in [0, limit)."""
    codes = np.asarray(values)
    if codes.shape != (length,):
        raise InputError(f"{name} must have shape ({length},), not {codes.shape}.")
    if length and (codes.dtype.kind not in "iu" or codes.min() < 0 or codes.max() >= limit):
        raise InputError(f"{name} must hold integers in [0, {limit}).")
    return codes.astype(np.int64)


def require_finite(block: np.ndarray, name: str, first_row: int = 0) -> None:
    if block.size and not -LARGEST <= float(block.min()) <= float(block.max()) <= LARGEST:
        row = first_row + (np.abs(block) <= np.float64(LARGEST)).all(axis=1).argmin()
        raise InputError(
            f"{name}[{row}] holds NaN, infinity or a value beyond {LARGEST}. Repair or remove it."
        )
