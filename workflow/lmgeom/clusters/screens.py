"""Cheap matrix products that rule centroids out, and never the nearest one.

The centroid c nearest to x has the highest score s = x·c - |c|²/2, with x and c measured from a common
centre. A screen estimates s to within a(x) + b(c) and returns T = estimate + b(c). For any centroid L,
one with T < T(L) - 2 b(L) - 2 a(x) scores less than L and is dropped.

Floating point. In d dimensions with unit round-off u, let γ = 4 (d + 32) u. The centring and the product,
summed in any order, err by less than γ (|x| |c| + |c|²). The float64 distance that has the last word errs
by less than γ (|x|² + |c|²) at float64's u. A tiny constant covers underflow; after an overflow no
comparison holds and every centroid is kept.

8-bit integers. x and c are rounded to x' and c', leaving measured residuals e and f, and x'·c' is exact.
By Cauchy-Schwarz that adds at most |e| |c| + |x'| |f|. The round-off of `DimensionSplitter` is well within γ.

Each product of lengths is split between a and b by p q ≤ (p²/k + k q²)/2, which holds for any k > 0.
"""

import threading
from typing import NamedTuple

import torch
from torch.nn.functional import pad

from lmgeom.clusters.distances import round_off
from lmgeom.clusters.rounding import ROW_MULTIPLE, DimensionSplitter, has_fast_int8, quantize

GROUP = ROW_MULTIPLE  # centroids are first dropped in groups, on the group's best score
TYPICAL_RESIDUAL = 0.01  # of 8-bit rounding, relative to a row's length; affects tightness only
_LEAST_FOR_INT8 = {"cpu": (8192, 2048, 256), "cuda": (256, 256, 64)}  # vectors, centroids, dimensions


class Survivors(NamedTuple):
    """What a screen leaves of each row."""

    winner: torch.Tensor  # the row's only survivor, or -1
    row: torch.Tensor  # with `column`: the survivors of rows that have several
    column: torch.Tensor
    crowded: torch.Tensor  # rows with so many that a finer screen costs less than measuring them


def most_survivors(n_centroids: int) -> int:
    return 4 + n_centroids // 64


def precisions(n_vectors: int, n_centroids: int, dimensions: int, device: torch.device) -> list[torch.dtype]:
    """The screens that are both safe and worth their set-up, cheapest first. Float32 is `sieve`."""
    if dimensions > 2**16:
        return [torch.float64]
    # CUDA has no float32 rung: global settings can turn its products into TF32 ones.
    finer = [torch.float32, torch.float64] if device.type == "cpu" else [torch.float64]
    least = _LEAST_FOR_INT8[device.type]
    large = all(
        size >= enough for size, enough in zip((n_vectors, n_centroids, dimensions), least, strict=True)
    )
    return [torch.int8, *finer] if large and has_fast_int8(device) else finer


def _round_up(count: int, multiple: int) -> int:
    return -(-count // multiple) * multiple


class Screen:
    """Centred centroids, held in int8 or float64. It is quickest if neighbours have like lengths."""

    def __init__(self, centroids: torch.Tensor, precision: torch.dtype) -> None:
        self.count, dimensions = centroids.shape
        self.precision = precision
        self.real = torch.promote_types(precision, torch.float32)
        limits = torch.finfo(self.real)
        self.gamma64 = round_off(dimensions)
        self.gamma = round_off(dimensions, limits.eps / 2)
        self.underflow = dimensions * limits.tiny / limits.eps
        self.group = GROUP if precision == torch.int8 else min(GROUP, _round_up(self.count, 8))
        self.width = _round_up(self.count, self.group)
        self.matrix = centroids.to(self.real)
        self.length = self.matrix.norm(dim=1)
        self.squares = self.length.square()
        self.typical_length = self.length.sort().values[self.count * 3 // 4].clamp(min=limits.tiny)
        if precision == torch.int8:
            self._thread, self._split = threading.local(), DimensionSplitter(self.matrix)
            self.matrix, self.step, self.residual = quantize(self._split(self.matrix), self.group)
        else:
            self.matrix = pad(self.matrix, (0, 0, 0, self.width - self.count))
            self.step = self.length.new_ones(self.width // self.group)

    def _room(self, integers: torch.Tensor) -> torch.Tensor | None:
        """A CPU thread keeps its table: the system takes longer to hand out new pages than to fill them."""
        if not integers.is_cpu:
            return None
        if len(getattr(self._thread, "table", ())) < len(integers):
            self._thread.table = torch.empty(len(integers), self.width, dtype=torch.int32)
        return self._thread.table[: len(integers)]

    def _bounds(
        self, length: torch.Tensor, residual: torch.Tensor | None = None
    ) -> tuple[torch.Tensor, torch.Tensor]:
        """a and b of this module's docstring, for vectors of these lengths."""
        balance = (length[:: 1 + len(length) // 32].median() / self.typical_length).clamp_(2.0**-10, 2.0**40)
        a = length.square().mul_(self.gamma / balance + self.gamma64).add_(self.underflow)
        b = self.squares * (self.gamma * (balance + 2))
        if residual is not None:
            a += self._rounding_share(length + residual, residual) / balance
            b += self._rounding_share(self.length, self.residual) * balance
        return a, b

    def products(self, vectors: torch.Tensor) -> tuple[torch.Tensor, ...]:
        """x·c by (row, group, place), the unit that it is in by (row, group), and the bounds a and b."""
        vectors = vectors.to(self.real)
        if self.precision == torch.int8:
            integers, step, residual = quantize(self._split(vectors), 1)
            table = torch._int_mm(integers, self.matrix.T, out=self._room(integers))[: len(vectors)]
            unit = step[:, None] * self.step
        else:
            table, unit, residual = vectors @ self.matrix.T, self.step.expand(len(vectors), -1), None
        return table.view(len(vectors), -1, self.group), unit, *self._bounds(vectors.norm(dim=1), residual)

    def _rounding_share(self, length: torch.Tensor, residual: torch.Tensor) -> torch.Tensor:
        share = TYPICAL_RESIDUAL * length.square() + residual.square() / TYPICAL_RESIDUAL
        return share * ((1 + self.gamma) / 2)

    def survivors(self, vectors: torch.Tensor, barred: torch.Tensor | None) -> Survivors:
        """`barred` gives a centroid per row that may not win, or -1."""
        table, unit, a, b = self.products(vectors)
        every_row = torch.arange(len(table), device=table.device)
        numbers = torch.arange(self.width, device=table.device).view(-1, self.group)
        offsets = pad(b - self.squares / 2, (0, self.width - self.count), value=-torch.inf).view_as(numbers)
        if barred is not None:  # its product must not make its group look promising
            cells, lowest = table.view(len(table), -1), -torch.inf if table.is_floating_point() else -(2**31)
            cells[every_row, barred] = cells[every_row, barred].where(barred < 0, lowest)

        def scores(row: torch.Tensor, group: torch.Tensor) -> torch.Tensor:
            found = table[row, group] * unit[row, group][:, None] + offsets[group]
            return found if barred is None else found.where(numbers[group] != barred[row, None], -torch.inf)

        # Only the maximum passes over the whole table. No T in a group exceeds its ceiling.
        ceilings = table.amax(dim=2) * unit + offsets.amax(dim=1)
        best_group = ceilings.argmax(dim=1)
        best, place = scores(every_row, best_group).max(dim=1)
        leader = (best_group * self.group + place).clamp_(max=self.count - 1)
        floor = (best - 2 * (a + b[leader]))[:, None]
        row, group = (ceilings < floor).logical_not_().nonzero().unbind(dim=1)  # "not less" keeps NaN
        alive = (scores(row, group) < floor[row]).logical_not_() & (numbers < self.count)[group]
        if barred is not None:
            alive &= numbers[group] != barred[row, None]
        kept = torch.zeros_like(every_row).index_add_(0, row, alive.sum(dim=1))
        too_many = kept > (self.count if self.precision == torch.float64 else most_survivors(self.count))
        hit, place = (alive & ~too_many[row, None]).nonzero().unbind(dim=1)
        row, column = row[hit], group[hit] * self.group + place
        lone = kept[row] == 1
        winner = torch.full_like(every_row, -1).scatter_reduce_(0, row, column.where(lone, -1), "amax")
        contested = (~lone).nonzero()[:, 0]
        return Survivors(winner, row[contested], column[contested], too_many.nonzero()[:, 0])
