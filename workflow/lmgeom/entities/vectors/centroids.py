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
_MEMBERS_AT_ONCE = 16384


def in_batches(members: pd.DataFrame) -> Iterator[pd.DataFrame]:
    """Always the same batches, so that round-off does not depend on how a run is sharded."""
    return (members.iloc[at : at + _MEMBERS_AT_ONCE] for at in range(0, len(members), _MEMBERS_AT_ONCE))


def find_centroids(members: pd.DataFrame, entity_count: int, read: ReadVectors) -> Centroids:
    """`members` is as in `Sample`; its first `entity_count` clusters are entities."""

    def means(part: pd.DataFrame, condition: str, first: int) -> np.ndarray:
        sizes = np.bincount(part["cluster"] - first)
        sums = (
            cluster_sums(read(batch[condition].to_numpy()), batch["cluster"] - first, len(sizes))[0]
            for batch in in_batches(part)
        )
        return sum(sums) / sizes[:, None]

    mentions, words = members[members["cluster"] < entity_count], members[members["cluster"] >= entity_count]
    centroids = {condition: means(mentions, condition, 0) for condition in members.columns.drop("cluster")}
    return centroids | ({WORDS: means(words, WRITTEN, entity_count)} if len(words) else {})


def write_centroids(sample: Sample, vectors: SpanVectors, folder: StrPath) -> None:
    with atomic(folder) as draft:
        for layer in vectors.layers:
            (draft / str(layer)).mkdir(parents=True)
            found = find_centroids(sample.members, sample.entity_count, partial(vectors.read, layer))
            for name, centroids in found.items():
                np.save(draft / str(layer) / name, centroids)


def load_centroids(folder: StrPath, layer: int) -> Centroids:
    return {file.stem: np.load(file) for file in Path(folder, str(layer)).glob("*.npy")}
