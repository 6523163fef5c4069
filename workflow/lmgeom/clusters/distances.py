"""Float64 distances between paired rows. These define "nearest"; everything else only saves work."""

from typing import Any

import torch
from numba.extending import register_jitable

from lmgeom.clusters.blocks import rows_at_once


@register_jitable
def round_off(dimensions: int, u: float = 2.0**-53) -> float:
    """γ of `screens`, for a precision with unit round-off `u`. The default is that of these distances."""
    return 4 * (dimensions + 32) * u


@register_jitable
def with_round_off(half_square: Any, dimensions: int, unit: bool) -> Any:
    """A ceiling for whatever may tie with this half squared distance, however each is summed in float64."""
    return half_square + 2 * round_off(dimensions) * (half_square + 2 * unit) + 1e-280


def _fold(terms: torch.Tensor) -> torch.Tensor:
    """Row sums, overwriting `terms`. The order is fixed, so equal rows tie in any batch."""
    width = terms.shape[1]
    while width > 1:
        half = width // 2
        terms.narrow(1, 0, half).add_(terms.narrow(1, width - half, half))
        width -= half
    return terms[:, 0]


def euclidean(a: torch.Tensor, b: torch.Tensor) -> torch.Tensor:
    distance = _fold(a.to(torch.float64, copy=True).sub_(b).square_()).sqrt()
    extreme = ((distance < 1e-140) | (distance > 1e140)).nonzero()[:, 0]
    if len(extreme):  # the squares left float64's range; a power of two rescales without rounding
        scale = torch.full_like(distance[extreme], 2.0**600).where(distance[extreme] < 1, 2.0**-600)
        difference = (a[extreme].double() - b[extreme]) * scale[:, None]
        distance[extreme] = _fold(difference.square_()).sqrt() / scale
    return distance


def directions(rows: torch.Tensor) -> torch.Tensor:
    """Rows at unit length, in float64. A zero row stays zero."""
    # Dividing by the largest entry first avoids overflow, and makes parallel rows exactly equal.
    largest = torch.maximum(rows.amax(dim=1), -rows.amin(dim=1)).double()
    rows = rows.to(torch.float64, copy=True).div_(largest.where(largest > 0, 1)[:, None])
    for part in rows.split(rows_at_once(rows.shape[1], rows.device)):
        part.mul_(_fold(part.square()).sqrt().clamp_(min=1).reciprocal_()[:, None])
    return rows


def cosine(a: torch.Tensor, b: torch.Tensor) -> torch.Tensor:
    """1 - cos between `directions`. A zero row is at distance 1 from everything."""
    distance = 1 - _fold(a * b)
    close = (distance < 0.5).nonzero()[:, 0]  # there the subtraction cancels, and |a - b|² / 2 does not
    distance[close] = _fold((a[close] - b[close]).square_()) / 2
    return distance
