"""The centroid that each member is nearest to: as published, and with it left out of its own."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import islice
from pathlib import Path

import numpy as np
import pandas as pd

from lmgeom.clusters.cohesion import assign_with_distances
from lmgeom.clusters.nearest import CentroidIndex
from lmgeom.encode.pooled import SpanVectors
from lmgeom.entities.sample.tables import WRITTEN, Sample
from lmgeom.entities.vectors.centroids import WORDS, Centroids, ReadVectors, in_batches, load_centroids
from lmgeom.files import StrPath, atomic

PUBLISHED, LEAVE_ONE_OUT = "published", "leave_one_out"


@dataclass(frozen=True)
class Assignment:
    """A sample at one hidden state and under one metric, which is what a measure is given."""

    sample: Sample
    read: ReadVectors
    metric: str
    centroids: Centroids
    nearest: pd.DataFrame  # of `assign_members`


def assign_members(
    members: pd.DataFrame,
    read: ReadVectors,
    centroids: Centroids,
    metric: str,
    device: str = "auto",
    shard: int = 0,
    shards: int = 1,
) -> pd.DataFrame:
    """The cluster that each member of this shard goes to, in a column for each (condition, measure).

    Entities and words are searched apart, so that the large search, of words among words, serves every
    condition. An entity wins a tie with a word, being the lower index.
    """
    indexes = {name: CentroidIndex(points, metric, device) for name, points in centroids.items()}
    conditions, entities = members.columns.drop("cluster"), len(centroids[WRITTEN])
    sizes, is_mention = np.bincount(members["cluster"]), members["cluster"] < entities
    columns = pd.MultiIndex.from_product([conditions, [PUBLISHED, LEAVE_ONE_OUT]])
    nearest = pd.DataFrame(np.int32(-1), members.index, columns)

    def keep(condition: str, batch: pd.DataFrame, entity: tuple, word: tuple) -> None:
        winners = np.where(entity[1] <= word[1], entity[0], word[0] + entities)
        nearest.loc[batch.index, condition] = winners.T.astype(np.int32)

    for batch in islice(in_batches(members[is_mention]), shard, None, shards):
        for condition in conditions:
            vectors, codes = read(batch[condition].to_numpy()), batch["cluster"].to_numpy()
            entity = assign_with_distances(vectors, codes, indexes[condition], sizes[:entities])
            keep(
                condition, batch, entity, indexes[WORDS].nearest(vectors) if WORDS in indexes else (0, np.inf)
            )
    for batch in islice(in_batches(members[~is_mention]), shards - 1 - shard, None, shards):
        vectors, codes = read(batch[WRITTEN].to_numpy()), batch["cluster"].to_numpy() - entities
        word = assign_with_distances(vectors, codes, indexes[WORDS], sizes[entities:])
        for condition in conditions:
            keep(condition, batch, indexes[condition].nearest(vectors), word)
    return nearest[nearest[WRITTEN, PUBLISHED] >= 0]


def write_assignments(
    sample: Sample,
    vectors: SpanVectors,
    centroid_folder: StrPath,
    metrics: Sequence[str],
    folder: StrPath,
    device: str,
    shard: int,
    shards: int,
) -> None:
    with atomic(folder) as draft:
        draft.mkdir()
        for layer in vectors.layers:
            read, centroids = partial(vectors.read, layer), load_centroids(centroid_folder, layer)
            for metric in metrics:
                nearest = assign_members(sample.members, read, centroids, metric, device, shard, shards)
                nearest.to_parquet(draft / f"{layer}-{metric}.parquet", index=True)


def load_assignments(
    sample: Sample,
    vectors: SpanVectors,
    centroid_folder: StrPath,
    shards: Sequence[StrPath],
    metrics: Sequence[str],
) -> Iterator[tuple[int, Assignment]]:
    """Each hidden state with its assignment under each metric, from the folders of `write_assignments`."""
    for layer in vectors.layers:
        read, centroids = partial(vectors.read, layer), load_centroids(centroid_folder, layer)
        for metric in metrics:
            parts = (pd.read_parquet(Path(shard, f"{layer}-{metric}.parquet")) for shard in shards)
            yield layer, Assignment(sample, read, metric, centroids, pd.concat(parts).sort_index())
