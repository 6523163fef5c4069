"""Clusters' centroids: the entities' in each condition, and the words', which all conditions share."""

from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd

from lmgeom.clusters.centroids import cluster_sums
from lmgeom.encode.pooled import SpanVectors
from lmgeom.entities.sample.tables import WRITTEN, Sample
from lmgeom.files import StrPath, atomic

WORDS = "words"
Centroids = dict[str, np.ndarray]  # a condition, or WORDS if there are any -> (clusters, width)
ReadVectors = Callable[[np.ndarray], np.ndarray]  # spans -> their vectors
Layers = Iterator[tuple[int, ReadVectors, Centroids]]
_MEMBERS_AT_ONCE = 16384


def in_batches(members: pd.DataFrame) -> Iterator[pd.DataFrame]:
    """Always the same batches, so that round-off does not depend on how a run is sharded."""
    return (members.iloc[at : at + _MEMBERS_AT_ONCE] for at in range(0, len(members), _MEMBERS_AT_ONCE))


def find_centroids(sample: Sample, read: ReadVectors) -> Centroids:
    def means(part: pd.DataFrame, condition: str, first: int) -> np.ndarray:
        sizes = np.bincount(part["cluster"] - first)
        sums = (
            cluster_sums(read(batch[condition].to_numpy()), batch["cluster"] - first, len(sizes))[0]
            for batch in in_batches(part)
        )
        return sum(sums) / sizes[:, None]

    mentions, words = sample.members[sample.is_mention], sample.members[~sample.is_mention]
    centroids = {condition: means(mentions, condition, 0) for condition in sample.conditions}
    return centroids | ({WORDS: means(words, WRITTEN, sample.entity_count)} if len(words) else {})


def write_centroids(sample: Sample, vectors: SpanVectors, folder: StrPath) -> None:
    with atomic(folder) as draft:
        draft.mkdir()
        for layer in vectors.layers:
            centroids: dict = find_centroids(sample, partial(vectors.read, layer))
            np.savez(draft / str(layer), **centroids)


def load_centroids(vectors: SpanVectors, folder: StrPath) -> Layers:
    for layer in vectors.layers:
        yield layer, partial(vectors.read, layer), dict(np.load(Path(folder, f"{layer}.npz")))
