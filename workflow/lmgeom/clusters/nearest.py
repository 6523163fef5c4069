"""The exact nearest centroid: screen within a proven bound, then settle the survivors in float64."""

import threading

import numpy as np
import torch
from numpy.typing import ArrayLike

from lmgeom.clusters.blocks import as_rows, for_each_block, require_finite_tensor, rows_at_once, to_tensor
from lmgeom.clusters.checks import as_codes
from lmgeom.clusters.distances import cosine, directions, euclidean, with_round_off
from lmgeom.clusters.screens import Screen, ScreenKind, Terms, first_copies, screens_for
from lmgeom.clusters.sift import run_off, sift
from lmgeom.devices import choose_device
from lmgeom.errors import InputError

Pairs = tuple[torch.Tensor, torch.Tensor]  # rows of vectors, in order, and a centroid for each


def nearest_centroid(
    vectors: ArrayLike, centroids: ArrayLike, *, metric: str = "euclidean", device: str = "auto"
) -> np.ndarray:
    """The index of each vector's nearest centroid, as a float64 brute force finds it.

    Ties go to the lowest index. `metric` is "euclidean" or "cosine", under which a zero vector is at
    distance 1 from everything. `vectors` is read in blocks, so it may be a memory map of any size;
    a torch tensor that is already on the GPU is not copied.
    `device` is "cpu", "cuda" or "auto" (CUDA when there is one). `lmgeom.clusters.screens`
    states the bounds that let most of the work run in low precision.
    """
    return CentroidIndex(centroids, metric, device)._search(vectors, None, measure=False)[0]


class CentroidIndex:
    """Centroids for many searches, during which they must not change. Arguments as in `nearest_centroid`."""

    def __init__(self, centroids: ArrayLike, metric: str = "euclidean", device: str = "auto") -> None:
        if metric not in ("euclidean", "cosine"):
            raise InputError(f"metric must be 'euclidean' or 'cosine', not {metric!r}.")
        centroids = as_rows(centroids, "centroids")
        if not len(centroids):
            raise InputError("centroids is empty. Give at least one.")
        self.metric = metric
        self.device = choose_device(device)
        self.centroids = to_tensor(centroids, self.device)
        require_finite_tensor(self.centroids, "centroids")
        self._unit, self._searched = metric == "cosine", 0
        self._screens: dict[ScreenKind, Screen] = {}
        self._building = threading.Lock()

    def nearest(self, vectors: ArrayLike, exclude: ArrayLike | None = None) -> tuple[np.ndarray, np.ndarray]:
        """Each vector's nearest centroid, and the float64 distance to it (1 - cos for the cosine metric).

        `exclude` gives one centroid per vector to leave out. If no other exists, the answer is -1 and inf.
        """
        return self._search(vectors, exclude, measure=True)

    def _search(
        self, vectors: ArrayLike, exclude: ArrayLike | None, measure: bool
    ) -> tuple[np.ndarray, np.ndarray]:
        vectors = as_rows(vectors, "vectors")
        count, dimensions = self.centroids.shape
        if vectors.shape[1] != dimensions:
            raise InputError(f"vectors has {vectors.shape[1]} dimensions but centroids has {dimensions}.")
        barred = (
            np.full(len(vectors), -1)
            if exclude is None
            else as_codes(exclude, "exclude", len(vectors), count)
        )
        self._searched += len(vectors)
        ladder = screens_for(len(vectors), self._searched, count, dimensions, self.device)
        if ladder:
            self._screen(ladder[0])  # while every thread is free to help
        index, distance = np.empty(len(vectors), np.int64), np.full(len(vectors) * measure, np.inf)

        def visit(rows: slice, block: torch.Tensor) -> None:
            require_finite_tensor(block, "vectors", rows.start)
            found = self._solve(block, torch.tensor(barred[rows], device=self.device), ladder)
            index[rows] = found.cpu().numpy()
            if measure and count > (exclude is not None):
                distance[rows] = self._measure(block, torch.arange(len(block)).to(found), found).cpu().numpy()

        step = max(64, rows_at_once(max(count // 16, dimensions // 4, 8), self.device))
        for_each_block(visit, vectors, self.device, step)
        return index, distance

    def _screen(self, kind: ScreenKind) -> Screen:
        with self._building:
            if kind not in self._screens:
                self._screens[kind] = kind(self.centroids, self._unit)
            return self._screens[kind]

    def _solve(self, points: torch.Tensor, barred: torch.Tensor, ladder: list[ScreenKind]) -> torch.Tensor:
        """Settle the rows that the first screen narrows down, and pass the crowded ones on to the next."""
        if not ladder:
            pairs = (torch.arange(len(self.centroids)).to(barred) != barred[:, None]).nonzero().unbind(dim=1)
        elif self.device.type == "cpu" and ladder[1:]:
            pairs = self._sift(points, barred, self._screen(ladder[0]))
        else:
            pairs = self._sift_in_torch(points, barred, self._screen(ladder[0]), last=not ladder[1:])
        index = self._settle(points, *pairs)
        if ladder[1:] and len(crowded := (index < 0).nonzero()[:, 0]):
            # Rows that tie with many centroids, such as zero vectors, tend to come in copies.
            keys = torch.column_stack([points[crowded], barred[crowded].double()])
            distinct, copy_of = crowded[first_copies(keys)].unique(return_inverse=True)
            index[crowded] = self._solve(points[distinct], barred[distinct], ladder[1:])[copy_of]
        return index

    def _sift(self, points: torch.Tensor, barred: torch.Tensor, screen: Screen) -> Pairs:
        stages = screen.stages  # read once, since other threads adapt it too
        table, terms = screen.products(points, stages)
        given = points.numpy(), self.centroids.numpy(), self._unit, barred.numpy(), table.numpy(), stages
        sides = (Terms(*(part.numpy() for part in side)) for side in (terms, screen.centroids))
        row, column, left = sift(*given, *sides)
        screen.adapt(left / (len(points) * len(self.centroids)))
        return torch.from_numpy(row), torch.from_numpy(column)

    def _sift_in_torch(self, points: torch.Tensor, barred: torch.Tensor, screen: Screen, last: bool) -> Pairs:
        """As `sift`, on any device, for a screen with no slack. The `last` one calls no row crowded."""
        table, terms = screen.products(points, 1)
        floors = torch.sub(screen.centroids.half_square, table, out=table)  # less the vector's own term
        rows, bars = torch.arange(len(points)).to(barred), (barred >= 0).nonzero()[:, 0]
        floors[bars, barred[bars]] = torch.inf
        distance = self._measure(points, rows, floors.argmin(dim=1))
        ceiling = with_round_off(distance if self._unit else distance**2 / 2, points.shape[1], self._unit)
        dropped = floors > (ceiling - terms.half_square).to(floors)[:, None]  # which keeps NaN
        dropped[bars, barred[bars]] = True
        if not last:
            dropped |= (dropped.sum(dim=1) < len(self.centroids) * 63 // 64 - 4)[:, None]
        row, column = dropped.logical_not_().nonzero().unbind(dim=1)
        return row, column

    def _settle(self, points: torch.Tensor, row: torch.Tensor, column: torch.Tensor) -> torch.Tensor:
        """Each point's nearest among these centroids, or -1 if it has none."""
        index = row.new_full([len(points)], -1)
        if points.is_cpu:
            arrays = (part.contiguous().numpy() for part in (points, self.centroids, row, column, index))
            row, column = map(torch.from_numpy, run_off(*arrays, self._unit))
        if not len(row):
            return index
        distance = self._measure(points, row, column)
        least = distance.new_empty(len(points)).scatter_reduce_(0, row, distance, "amin", include_self=False)
        winners = column.where(distance == least[row], len(self.centroids))
        return index.scatter_reduce_(0, row, winners, "amin", include_self=False)

    def _measure(self, points: torch.Tensor, row: torch.Tensor, column: torch.Tensor) -> torch.Tensor:
        def between(i: torch.Tensor, j: torch.Tensor) -> torch.Tensor:
            a, b = points.index_select(0, i), self.centroids.index_select(0, j)
            return cosine(directions(a), directions(b)) if self.metric == "cosine" else euclidean(a, b)

        step = rows_at_once(points.shape[1], self.device)
        return torch.cat(list(map(between, row.split(step), column.split(step))))
