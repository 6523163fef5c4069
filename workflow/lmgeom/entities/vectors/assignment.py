"""The centroid that each member is nearest to: as published, and with it left out of its own."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

import numpy as np
import pandas as pd

from lmgeom.clusters.cohesion import assign_with_distances
from lmgeom.clusters.nearest import CentroidIndex
from lmgeom.entities.sample.tables import WRITTEN, Sample
from lmgeom.entities.vectors.centroids import WORDS, Centroids, Layers, ReadVectors, in_batches
from lmgeom.entities.vectors.spaces import Space
from lmgeom.files import StrPath, atomic

PUBLISHED, LEAVE_ONE_OUT = "published", "leave_one_out"
Shard = tuple[int, int]  # which, of how many


@dataclass(frozen=True)
class Assignment:
    """A sample at one hidden state and under one metric, which is what a measure is given."""

    sample: Sample
    space: Space
    centroids: Centroids  # in `space`
    nearest: pd.DataFrame  # a row a member, and a column of clusters for each (condition, measure)


def assign_members(
    sample: Sample, read: ReadVectors, centroids: Centroids, metric: str, device: str, shard: Shard = (0, 1)
) -> Assignment:
    """Entities and words are searched apart, so that the large search, of words among words, serves every
    condition. An entity wins a tie with a word, being the lower index."""
    space = Space(sample, read, metric)
    read, centroids = space.read, space.centroids(centroids)
    indexes = {name: CentroidIndex(points, space.distance, device) for name, points in centroids.items()}
    members, entities, sizes = sample.members, sample.entity_count, np.bincount(sample.codes)
    columns = pd.MultiIndex.from_product([sample.conditions, [PUBLISHED, LEAVE_ONE_OUT]])
    nearest, (number, shards) = pd.DataFrame(np.int32(-1), members.index, columns), shard

    def keep(condition: str, batch: pd.DataFrame, entity: tuple, word: tuple) -> None:
        winners = np.where(entity[1] <= word[1], entity[0], word[0] + entities)
        nearest.loc[batch.index, condition] = winners.T.astype(np.int32)

    for batch in islice(in_batches(members[sample.is_mention]), number, None, shards):
        for condition in sample.conditions:
            vectors, codes = read(batch[condition].to_numpy()), batch["cluster"].to_numpy()
            entity = assign_with_distances(vectors, codes, indexes[condition], sizes[:entities])
            word = indexes[WORDS].nearest(vectors) if WORDS in indexes else (0, np.inf)
            keep(condition, batch, entity, word)
    for batch in islice(in_batches(members[~sample.is_mention]), shards - 1 - number, None, shards):
        vectors, codes = read(batch[WRITTEN].to_numpy()), batch["cluster"].to_numpy() - entities
        word = assign_with_distances(vectors, codes, indexes[WORDS], sizes[entities:])
        for condition in sample.conditions:
            keep(condition, batch, indexes[condition].nearest(vectors), word)
    return Assignment(sample, space, centroids, nearest[nearest[WRITTEN, PUBLISHED] >= 0])


def write_assignments(
    sample: Sample, layers: Layers, folder: StrPath, metrics: Sequence[str], device: str, shard: Shard
) -> None:
    with atomic(folder) as draft:
        draft.mkdir()
        for layer, read, centroids in layers:
            for metric in metrics:
                found = assign_members(sample, read, centroids, metric, device, shard)
                found.nearest.to_parquet(draft / f"{layer}-{metric}.parquet", index=True)


def load_assignments(
    sample: Sample, layers: Layers, folders: Sequence[StrPath], metrics: Sequence[str]
) -> Iterator[tuple[int, Assignment]]:
    for layer, read, centroids in layers:
        for metric in metrics:
            shards = (pd.read_parquet(Path(folder, f"{layer}-{metric}.parquet")) for folder in folders)
            space = Space(sample, read, metric)
            yield layer, Assignment(sample, space, space.centroids(centroids), pd.concat(shards).sort_index())
