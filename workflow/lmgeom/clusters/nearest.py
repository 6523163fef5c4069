"""The exact nearest centroid: screen within a proven error bound, then settle the survivors in float64."""

from functools import cached_property

import numpy as np
import torch
from numpy.typing import ArrayLike

from lmgeom.clusters.arrays import as_codes
from lmgeom.clusters.blocks import as_rows, for_each_block, rows_at_once, to_tensor
from lmgeom.clusters.distances import cosine, directions, euclidean
from lmgeom.clusters.screens import precisions
from lmgeom.clusters.shortlist import Shortlister, first_copies
from lmgeom.devices import choose_device
from lmgeom.errors import InputError

FEW_CENTROIDS = 256  # below this, most vectors have a clear winner in floating point
SMALL_JOB = 2**17  # vectors × centroids × dimensions up to which screening costs more than it saves


def nearest_centroid(
    vectors: ArrayLike, centroids: ArrayLike, *, metric: str = "euclidean", device: str = "auto"
) -> np.ndarray:
    """The index of each vector's nearest centroid, as a float64 brute force finds it.

    Ties go to the lowest index. `metric` is "euclidean" or "cosine", under which a zero vector is at
    distance 1 from everything. `vectors` is read in blocks, so it may be a memory map of any size;
    a torch tensor that is already on the GPU is not copied.
    `device` is "cpu", "cuda" or "auto" (CUDA when there is one). `lmgeom.clusters.screens` states the
    error bound that lets most of the work run in low precision.
    """
    return CentroidIndex(centroids, metric, device)._search(vectors, None, measure=False)[0]


class CentroidIndex:
    """Centroids prepared once for many searches. See `nearest_centroid` for the arguments."""

    def __init__(self, centroids: ArrayLike, metric: str = "euclidean", device: str = "auto") -> None:
        if metric not in ("euclidean", "cosine"):
            raise InputError(f"metric must be 'euclidean' or 'cosine', not {metric!r}.")
        centroids = as_rows(centroids, "centroids")
        if not len(centroids):
            raise InputError("centroids is empty. Give at least one.")
        self.metric = metric
        self.device = choose_device(device)
        self.centroids = to_tensor(centroids, self.device, "centroids").clone()
        self._points = self.centroids
        count, dimensions = centroids.shape
        width = max(dimensions // 4, count // 16, min(count, FEW_CENTROIDS) // 2, 4)
        self._screened_at_once = rows_at_once(width, self.device)
        if metric == "cosine":  # between unit vectors, the Euclidean distance ranks as the cosine does
            self._points = directions(self.centroids)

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
        codes = None if exclude is None else as_codes(exclude, "exclude", len(vectors), count)
        small = len(vectors) * dimensions * count <= SMALL_JOB
        ladder = [] if small else precisions(len(vectors), count, dimensions, self.device)
        solve = self._solve_few if ladder and count < FEW_CENTROIDS else self._solve
        index, distance = np.empty(len(vectors), np.int64), np.empty(len(vectors))

        def visit(rows: slice, block: torch.Tensor) -> None:
            barred = None if codes is None else torch.tensor(codes[rows], device=self.device)
            found = solve(directions(block) if self.metric == "cosine" else block, barred, ladder, measure)
            index[rows], distance[rows] = (part.cpu().numpy() for part in found)

        # On a CPU, the rows that several screenings pass on share one read of the finer screen.
        screenings = 16 if self.device.type == "cpu" and solve == self._solve and ladder else 1
        for_each_block(visit, vectors, self.device, self._screened_at_once * screenings)
        return index, distance

    @cached_property
    def _shortlister(self) -> Shortlister:
        if self.metric == "cosine" and (zero := self._points.norm(dim=1) == 0).any():
            # A zero centroid is at a right angle to every vector: screen it along an axis of its own.
            return Shortlister(torch.column_stack([self._points, zero.double()]))
        return Shortlister(self._points)

    def _solve_few(
        self, points: torch.Tensor, barred: torch.Tensor | None, ladder: list[torch.dtype], measure: bool
    ) -> tuple[torch.Tensor, torch.Tensor]:
        """Take the clear winners, and leave only the other rows to `_solve`."""
        index, unclear = self._shortlister.clear_winners(points, barred, ladder[0])
        distance = torch.empty_like(index, dtype=torch.float64)
        if measure:
            distance = self._measure(points, torch.arange(len(points), device=self.device), index)
        if len(unclear):
            rest, rest_barred = points[unclear], None if barred is None else barred[unclear]
            ladder = ladder if rest.numel() * len(self._points) > SMALL_JOB else []
            index[unclear], distance[unclear] = self._solve(rest, rest_barred, ladder, measure)
        return index, distance

    def _solve(
        self, points: torch.Tensor, barred: torch.Tensor | None, ladder: list[torch.dtype], measure: bool
    ) -> tuple[torch.Tensor, torch.Tensor]:
        """Screen with `ladder[0]`, settle what it narrows down, and pass the other rows on."""
        if not ladder:
            allowed = torch.ones(len(points), len(self._points), dtype=torch.bool, device=self.device)
            if barred is not None:
                allowed.scatter_(1, barred[:, None], False)
            row, column = allowed.nonzero().unbind(dim=1)
            return self._settle(points, row, column, measure=True)
        parts = []
        for first in range(0, len(points), self._screened_at_once):
            rows = slice(first, first + self._screened_at_once)
            some_barred = None if barred is None else barred[rows]
            row, column, crowded = self._shortlister.survivors(points[rows], some_barred, ladder[0])
            parts.append((*self._settle(points[rows], row, column, measure), first + crowded))
        index, distance, crowded = map(torch.cat, zip(*parts, strict=True))
        if len(crowded):
            # Rows that tie with many centroids, such as zero vectors, tend to come in copies.
            rest = points[crowded]
            keys = rest if barred is None else torch.column_stack([rest, barred[crowded].double()])
            distinct, copy_of = first_copies(keys).unique(return_inverse=True)
            rest_barred = None if barred is None else barred[crowded[distinct]]
            found = self._solve(rest[distinct], rest_barred, ladder[1:], measure)
            index[crowded], distance[crowded] = (part[copy_of] for part in found)
        return index, distance

    def _settle(
        self, points: torch.Tensor, row: torch.Tensor, column: torch.Tensor, measure: bool
    ) -> tuple[torch.Tensor, torch.Tensor]:
        """The best of each row's candidates. Unless `measure`, a lone candidate wins unmeasured."""
        index = row.new_full((len(points),), -1)
        if not measure:
            index[row] = column
            contested = (row.bincount()[row] > 1).nonzero()[:, 0]
            row, column = row[contested], column[contested]
        distance = torch.full_like(index, torch.inf, dtype=torch.float64)
        if len(row):
            exact = self._measure(points, row, column)
            distance.scatter_reduce_(0, row, exact, "amin")
            winners = column.where(exact == distance[row], len(self._points))
            index.scatter_reduce_(0, row, winners, "amin", include_self=False)
        return index, distance

    def _measure(self, points: torch.Tensor, row: torch.Tensor, column: torch.Tensor) -> torch.Tensor:
        between = cosine if self.metric == "cosine" else euclidean
        step = rows_at_once(points.shape[1], self.device)
        pairs = zip(row.split(step), column.split(step), strict=True)
        return torch.cat(
            [between(points.index_select(0, i), self._points.index_select(0, j)) for i, j in pairs]
        )
