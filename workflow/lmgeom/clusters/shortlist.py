"""Points in the form that the screens work best on: centred, near unit scale, distinct and sorted."""

import math

import torch

from lmgeom.clusters.screens import Screen, Survivors


def first_copies(rows: torch.Tensor) -> torch.Tensor:
    """For each row, an equal row at or before it: the first, unless round-off in the fingerprint hides it."""
    numbers = torch.arange(len(rows), device=rows.device)
    weights = torch.arange(1, rows.shape[1] + 1, dtype=rows.dtype, device=rows.device).square().sin()
    kinds, kind = (rows @ weights).nan_to_num().unique(return_inverse=True)
    if len(kinds) == len(rows):
        return numbers
    first = numbers.scatter_reduce(0, kind, numbers, "amin", include_self=False)[kind]
    suspects = numbers[first != numbers]
    unequal = suspects[(rows[suspects] != rows[first[suspects]]).any(dim=1)]
    first[unequal] = unequal
    return first


class Shortlister:
    """The screens of one set of centroids."""

    def __init__(self, centroids: torch.Tensor) -> None:
        numbers = torch.arange(len(centroids), device=centroids.device)
        first = first_copies(centroids)
        later = numbers[first != numbers]
        second = numbers.scatter_reduce(0, first[later], later, "amin", include_self=False)
        # Of equal centroids only the first can win, or the second when the first is excluded.
        kept = numbers[(first == numbers) | (second[first] == numbers)]

        sample = centroids[kept[:: 1 + len(kept) // 128]].cpu()  # CUDA's median is not deterministic
        self.centre = sample.median(dim=0).values.to(centroids.device, torch.float64)
        extremes = torch.stack([centroids.amin(dim=0), centroids.amax(dim=0)])
        spread = (extremes - self.centre).abs().max().item()
        self.scale = 1.0
        if not 2.0**-20 < spread < 2.0**20:
            self.scale = 2.0 ** -max(math.frexp(spread)[1], -1000)
        elif self.centre.abs().max() < 2**10 * spread:
            self.centre = self.centre.float()  # still central, and float32 vectors then stay in float32
        self.centroids = centroids
        self.kept = kept[self._centred(centroids, torch.int8).norm(dim=1)[kept].argsort(stable=True)]
        self.position = torch.full_like(numbers, -1).index_copy_(0, self.kept, numbers[: len(kept)])
        self._screens: dict[torch.dtype, Screen] = {}

    def _centred(self, points: torch.Tensor, precision: torch.dtype) -> torch.Tensor:
        centred = points - (self.centre.double() if precision == torch.float64 else self.centre)
        return centred if self.scale == 1 else centred.mul_(self.scale)

    def prepare(self, precision: torch.dtype) -> None:
        if precision not in self._screens:
            centred = self._centred(self.centroids.index_select(0, self.kept), precision)
            self._screens[precision] = Screen(centred, precision)

    def survivors(
        self, points: torch.Tensor, barred: torch.Tensor | None, precision: torch.dtype
    ) -> Survivors:
        """As `Screen.survivors` at a prepared precision, in the caller's coordinates and centroid numbers."""
        barred = None if barred is None else self.position[barred]
        if extra_axes := self.centroids.shape[1] - points.shape[1]:
            points = torch.nn.functional.pad(points, (0, extra_axes))
        found = self._screens[precision].survivors(self._centred(points, precision), barred)
        winner = self.kept[found.winner].where(found.winner >= 0, -1)
        return found._replace(winner=winner, column=self.kept[found.column])
