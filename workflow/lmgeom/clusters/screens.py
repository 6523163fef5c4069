"""Lower bounds on distances, cheap enough for every pair, which rule out most centroids.

With x and c measured from a common centre, half their squared distance is |x|²/2 + |c|²/2 - x·c. A screen
puts a floor under it,

    half_square(x) + half_square(c) - step(x) step(c) product(x, c) - slack(x) slack(c)

and a centroid is dropped if its floor is above the measured distance to another one.

`half_square` is (1 - γ) |x|²/2 less a margin for underflow. In d dimensions with unit round-off u,
γ = 4 (d + 32) u pays for the centring and for sums in any order. For the cosine metric, rows are first
scaled to within (d + 2) u of unit length, for which γ is doubled and the margin gains 8 u + (2 d u)². Where a
product might overflow, `half_square` is NaN, which drops nothing.
"""

from typing import Any, NamedTuple

import torch
from torch.nn.functional import normalize, pad

from lmgeom.clusters.distances import directions, round_off
from lmgeom.clusters.products import CENTROID_LEVELS, VECTOR_LEVELS, ByteCentroids, multiply
from lmgeom.devices import precision_in_force

STAGE = 64  # principal axes that are added to a product at a time
_MIXED = 2  # stages that every product takes
_TYPICAL_RESIDUAL = 0.012  # of rounding to bytes, relative to a row's length; affects tightness only


class Terms(NamedTuple):
    """What each vector, or each centroid, brings to the floor: tensors, or in compiled code arrays."""

    half_square: Any
    step: Any
    slack: Any  # by (stage, row), for a product that ends with that stage
    whole: Any  # by (row, stage, axis): the coordinates, in steps


class Screen:
    """The whole product x·c in float32, as one stage with no slack. `unit` is for the cosine metric."""

    precision = torch.float32
    stages = 1  # that are worth multiplying for every pair

    def __init__(self, centroids: torch.Tensor, unit: bool) -> None:
        self.unit, d, limits = unit, centroids.shape[1], torch.finfo(self.precision)
        self.gamma = round_off(d, limits.eps / 2) * (1 + unit)
        self.margin = limits.tiny / limits.eps**2 + unit * (4 * limits.eps + (d * limits.eps) ** 2)
        sample = centroids[:: 1 + len(centroids) // 64].cpu()  # CUDA's median is not deterministic
        middle = (directions(sample) if unit else sample).median(dim=0).values
        self.centre = middle.to(centroids.device, self.precision)
        self.centroids = self._take_centroids(*self._centred(centroids))

    def products(self, vectors: torch.Tensor, stages: int) -> tuple[torch.Tensor, Terms]:
        """The table of products over the first `stages`, and the vectors' terms."""
        centred, squares = self._centred(vectors)
        return multiply(centred, self.matrix), self._terms(squares)

    def adapt(self, kept: float) -> None:
        """Learn that the latest table left this share of its pairs."""

    def _take_centroids(self, centred: torch.Tensor, squares: torch.Tensor) -> Terms:
        self.matrix = centred
        return self._terms(squares)

    def _centred(self, points: torch.Tensor) -> tuple[torch.Tensor, torch.Tensor]:
        if not self.unit:
            centred = (points - self.centre).to(self.precision)
            return centred, centred.norm(dim=1).square_()
        rough = points.to(self.precision)
        lengths = rough.norm(dim=1)
        rough, extreme = rough / lengths[:, None], ((lengths < 1e-15) | (lengths > 1e15)).nonzero()[:, 0]
        rough[extreme] = directions(points[extreme]).to(rough)
        squares = rough.sub_(self.centre).norm(dim=1).square_()
        # A zero row is at a right angle to all others, as if it lay along an axis of its own.
        squares[extreme] += ~points[extreme].any(dim=1)
        return rough, squares

    def _terms(self, squares: torch.Tensor) -> Terms:
        limits, ones = torch.finfo(self.precision), torch.ones_like(squares)
        halves = squares * ((1 - self.gamma) / 2) - self.margin
        halves = halves.where(squares < limits.max * limits.eps, torch.nan)
        return Terms(halves, ones, 0 * ones[None], torch.empty(0, 0, 0, dtype=torch.int8))


class LastScreen(Screen):
    """The same in float64, for what float32 cannot tell apart."""

    precision = torch.float64

    def __init__(self, centroids: torch.Tensor, unit: bool) -> None:
        super().__init__(centroids, unit)
        # Of equal centroids only the first can win, or the second when the first is barred.
        first, order = first_copies(directions(centroids) if unit else centroids).sort(stable=True)
        self.centroids.half_square[order[2:][first[2:] == first[:-2]]] = torch.inf


class PrincipalScreen(Screen):
    """The product on the centroids' first principal axes alone, rounded to bytes.

    By Cauchy-Schwarz, the other axes add at most t(x) t(c), the lengths that are left there. Rounding leaves
    residuals of measured length r, and adds at most r(x) |c| + (|x| + r(x)) r(c). By Cauchy-Schwarz again,
    the three together are within slack(x) slack(c), for slack² = t² + r²/k + k (length + r)² and any k > 0.
    Each of h coordinates has the round-off of a product, so γ is √h times as large, and t² gains γ length².
    """

    def _take_centroids(self, centred: torch.Tensor, squares: torch.Tensor) -> Terms:
        # Any orthonormal axes are safe. A sample finds good ones, and at unit length no row dominates it.
        sample = normalize(centred[:: 1 + len(centred) // 4096]).nan_to_num_().T
        variances, axes = torch.linalg.eigh(multiply(sample, sample))
        explained = (variances.flip(0).cumsum(0) / variances.sum())[STAGE - 1 :: STAGE]
        self.stages = max(_MIXED, int((explained < 0.75).sum()) + 1)
        self.most_stages = min(max(2 * self.stages, len(explained) // 2), -(-len(axes) // STAGE))
        self.axes = pad(axes.T.flip(0), (0, 0, 0, STAGE))[: self.most_stages * STAGE].contiguous()
        # The first axes are mixed, or the largest coordinate would set a coarse step for all.
        first = self.axes[: _MIXED * STAGE]
        noise = first.new_empty(len(first), len(first)).normal_(generator=torch.Generator().manual_seed(0))
        first.copy_(multiply(torch.linalg.qr(noise).Q, first.T))
        self.gamma *= len(self.axes) ** 0.5
        self._laid_out: dict[int, ByteCentroids] = {}
        return self._rounded(centred, squares, CENTROID_LEVELS)

    def products(self, vectors: torch.Tensor, stages: int) -> tuple[torch.Tensor, Terms]:
        if stages not in self._laid_out:
            self._laid_out[stages] = ByteCentroids(self.centroids.whole[:, :stages].flatten(1))
        terms = self._rounded(*self._centred(vectors), VECTOR_LEVELS)
        return self._laid_out[stages].multiply(terms.whole[:, :stages].flatten(1)), terms

    def adapt(self, kept: float) -> None:
        # One more stage for all pairs costs about as much as following up one pair in 25.
        change = 3 * (kept > 1 / 2) + (kept > 1 / 12) - (kept < 1 / 60)
        self.stages = min(self.most_stages, max(_MIXED, self.stages + change))

    def _rounded(self, centred: torch.Tensor, squares: torch.Tensor, levels: int) -> Terms:
        coordinates = multiply(centred, self.axes).view(len(centred), -1, STAGE)
        step = coordinates.abs().amax(dim=(1, 2), keepdim=True).div_(levels).clamp_(min=2.0**-60)
        whole = (coordinates / step).round_()
        heads = coordinates.norm(dim=2).square_().cumsum(dim=1)
        residuals = coordinates.addcmul_(whole, step, value=-1).norm(dim=2).square_().cumsum(dim=1)
        rounding = residuals / _TYPICAL_RESIDUAL + _TYPICAL_RESIDUAL * (heads.sqrt() + residuals.sqrt()) ** 2
        slack = (squares[:, None] * (1 + self.gamma) - heads + rounding).sqrt_().T.contiguous()
        return self._terms(squares)._replace(step=step.flatten(), slack=slack, whole=whole.to(torch.int8))


ScreenKind = type[Screen]


def screens_for(n: int, so_far: int, k: int, d: int, device: torch.device) -> list[ScreenKind]:
    """The screens that are safe and worth their set-up, cheapest first. With none, every pair is measured.

    There are `n` vectors, `so_far` with those of earlier searches, and `k` centroids, in `d` dimensions.
    """
    if device.type == "cpu" and n * k * (d + 64) < 14 * (n + k) * (d + 32) + 2**21:
        return []
    if d > 2**16 or precision_in_force(device, "float32") != "float32":
        return [LastScreen]
    if device.type == "cpu" and 3 * STAGE <= d <= min(k, 4096) and so_far * k > d * (2 * k + 20 * d):
        return [PrincipalScreen, Screen, LastScreen]
    return [Screen, LastScreen]


def first_copies(rows: torch.Tensor) -> torch.Tensor:
    """For each row, the number of the first that equals it."""
    numbers, kind = torch.arange(len(rows), device=rows.device), rows.unique(dim=0, return_inverse=True)[1]
    return numbers.scatter_reduce(0, kind, numbers, "amin", include_self=False)[kind]
