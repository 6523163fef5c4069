"""A hidden state as a metric sees it."""

from collections.abc import Callable

import numpy as np

from lmgeom.clusters.standardised import STANDARDISED, standardiser
from lmgeom.entities.sample.tables import WRITTEN, Sample
from lmgeom.entities.vectors.centroids import Centroids, ReadVectors

TYPICAL_MEMBERS = 16384  # the first of a sample, whose order is random, give each dimension's statistics


class Space:
    """Vectors and centroids moved to where `distance`, euclidean or cosine, is the metric."""

    def __init__(self, sample: Sample, read: ReadVectors, metric: str) -> None:
        self.metric, self.distance = metric, "cosine" if metric == STANDARDISED else metric
        self.read_raw = read
        self._move: Callable[[np.ndarray], np.ndarray] = np.asarray
        if metric == STANDARDISED:
            self._move = standardiser(read(sample.members[WRITTEN].to_numpy()[:TYPICAL_MEMBERS]), np.float32)

    def read(self, spans: np.ndarray) -> np.ndarray:
        return self._move(self.read_raw(spans))

    def centroids(self, centroids: Centroids) -> Centroids:
        return {name: self._move(points) for name, points in centroids.items()}
