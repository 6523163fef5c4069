"""The exact nearest centroid: screen within a proven error bound, then settle the survivors in float64."""

import threading
from collections.abc import Callable
from functools import cache, partial

import numpy as np
import torch
from numpy.typing import ArrayLike

from lmgeom.clusters.blocks import as_rows, for_each_block, require_finite_tensor, rows_at_once, to_tensor
from lmgeom.clusters.checks import as_codes
from lmgeom.clusters.distances import cosine, directions, euclidean
from lmgeom.clusters.runoff import run_off
from lmgeom.clusters.screens import GROUP, Survivors, most_survivors, precisions
from lmgeom.clusters.shortlist import Shortlister, first_copies
from lmgeom.clusters.sieve import PANEL, sift
from lmgeom.devices import choose_device
from lmgeom.errors import InputError

_LEAST_WORK = 2**27  # multiplications, or their like, that are worth starting a thread for


def nearest_centroid(
    vectors: ArrayLike, centroids: ArrayLike, *, metric: str = "euclidean", device: str = "auto"
) -> np.ndarray:
    """The index of each vector's nearest centroid, as a float64 brute force finds it.

    Ties go to the lowest index. `metric` is "euclidean" or "cosine", under which a zero vector is at
    distance 1 from everything. `vectors` is read in blocks, so it may be a memory map of any size;
    a torch tensor that is already on the GPU is not copied.
    `device` is "cpu", "cuda" or "auto" (CUDA when there is one). `lmgeom.clusters.screens` and `sieve`
    state the error bounds that let most of the work run in low precision.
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
        self._shortlister: Shortlister | None = None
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
        codes = None if exclude is None else as_codes(exclude, "exclude", len(vectors), count)
        if not len(vectors):
            require_finite_tensor(self.centroids, "centroids")
        ladder = precisions(len(vectors), count, dimensions, self.device)
        if ladder[0] != torch.float32:
            self._prepared(ladder[0])  # while every thread is free to help
        index, distance = np.empty(len(vectors), np.int64), np.full(len(vectors) * measure, np.inf)

        def visit(rows: slice, block: torch.Tensor) -> None:
            barred = None if codes is None else torch.tensor(codes[rows], device=self.device)
            check = cache(partial(require_finite_tensor, block, "vectors", rows.start))
            found = self._solve(block, barred, ladder, check)
            index[rows] = found.cpu().numpy()
            if measure and count > (barred is not None):
                distance[rows] = self._measure(block, torch.arange(len(block)).to(found), found).cpu().numpy()

        for_each_block(visit, vectors, self.device, self._block_rows(len(vectors), ladder[0]))
        return index, distance

    def _screened_at_once(self) -> int:
        count, dimensions = self.centroids.shape
        rows = rows_at_once(max(dimensions // 4, count // 40, min(count, 256) // 2, 4), self.device)
        return rows - rows % GROUP or rows

    def _block_rows(self, n_vectors: int, precision: torch.dtype) -> int:
        if self.device.type != "cpu":
            return self._screened_at_once()
        count, dimensions = self.centroids.shape
        most = min(2**23 // max(dimensions, 64), 2**26 // count)
        if precision == torch.int8:  # the rows that a block passes on share one read of the centroids
            most = 4 * self._screened_at_once()
        # As many blocks for each thread, so that all finish together.
        work = n_vectors * (count + 32) * (dimensions + 16)
        threads = max(1, min(torch.get_num_threads(), work // _LEAST_WORK))
        blocks = threads * max(1, -(-n_vectors // (threads * max(most, PANEL))))
        return PANEL * max(1, -(-n_vectors // (blocks * PANEL)))

    def _solve(
        self,
        points: torch.Tensor,
        barred: torch.Tensor | None,
        ladder: list[torch.dtype],
        check: Callable[[], None],
    ) -> torch.Tensor:
        """Screen with `ladder[0]`, settle what it narrows down, and pass the other rows on."""
        if ladder[0] == torch.float32:  # passes on what is not finite, so it needs no check of its own
            index, row, column, crowded = self._sift(points, barred)
        else:
            check()
            index, row, column, crowded = self._screen(points, barred, ladder[0])
        if len(row) and self.device.type == "cpu":
            arrays = (part.numpy() for part in (points, self.centroids, index, row, column))
            row, column = map(torch.from_numpy, run_off(*arrays, self.metric == "cosine"))
        if len(row):
            exact = self._measure(points, row, column)
            least = exact.new_empty(len(points)).scatter_reduce_(0, row, exact, "amin", include_self=False)
            winners = column.where(exact == least[row], len(self.centroids))
            index.scatter_reduce_(0, row, winners, "amin", include_self=False)
        if len(crowded):
            # Rows that tie with many centroids, such as zero vectors, tend to come in copies.
            rest = points[crowded]
            keys = rest if barred is None else torch.column_stack([rest, barred[crowded].double()])
            distinct, copy_of = first_copies(keys).unique(return_inverse=True)
            rest_barred = None if barred is None else barred[crowded[distinct]]
            index[crowded] = self._solve(rest[distinct], rest_barred, ladder[1:], check)[copy_of]
        return index

    def _sift(self, points: torch.Tensor, barred: torch.Tensor | None) -> Survivors:
        codes = np.empty(0, np.int64) if barred is None else barred.numpy()
        most = most_survivors(len(self.centroids))
        found = sift(points.numpy(), self.centroids.numpy(), codes, self.metric == "cosine", most)
        return Survivors(*map(torch.from_numpy, found))

    def _screen(self, points: torch.Tensor, barred: torch.Tensor | None, precision: torch.dtype) -> Survivors:
        shortlister, parts, step = self._prepared(precision), [], self._screened_at_once()
        for first in range(0, len(points), step):
            rows = slice(first, first + step)
            # Between unit vectors, the Euclidean distance ranks as the cosine does.
            some = directions(points[rows]) if self.metric == "cosine" else points[rows]
            found = shortlister.survivors(some, None if barred is None else barred[rows], precision)
            parts.append(found._replace(row=found.row + first, crowded=found.crowded + first))
        return Survivors(*map(torch.cat, zip(*parts, strict=True)))

    def _prepared(self, precision: torch.dtype) -> Shortlister:
        with self._building:
            self._shortlister = self._shortlister or self._build_shortlister()
            self._shortlister.prepare(precision)
        return self._shortlister

    def _build_shortlister(self) -> Shortlister:
        require_finite_tensor(self.centroids, "centroids")
        if self.metric == "euclidean":
            return Shortlister(self.centroids)
        points = directions(self.centroids)
        # A zero centroid is at a right angle to every vector: screen it along an axis of its own.
        zero = points.norm(dim=1) == 0
        return Shortlister(torch.column_stack([points, zero.double()]) if zero.any() else points)

    def _measure(self, points: torch.Tensor, row: torch.Tensor, column: torch.Tensor) -> torch.Tensor:
        def between(i: torch.Tensor, j: torch.Tensor) -> torch.Tensor:
            a, b = points.index_select(0, i), self.centroids.index_select(0, j)
            return cosine(directions(a), directions(b)) if self.metric == "cosine" else euclidean(a, b)

        step = rows_at_once(points.shape[1], self.device)
        return torch.cat(list(map(between, row.split(step), column.split(step))))
