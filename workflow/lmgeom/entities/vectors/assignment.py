"""The centroid that each member is nearest to: as published, and with it left out of its own."""

from collections.abc import Sequence
from functools import partial
from itertools import islice
from pathlib import Path

import numpy as np
import pandas as pd

from lmgeom.clusters.cohesion import assign_with_distances
from lmgeom.clusters.nearest import CentroidIndex
from lmgeom.encode.pooled import SpanVectors
from lmgeom.entities.sample.tables import WRITTEN, Sample
from lmgeom.entities.vectors.centroids import WORDS, Centroids, Read, blocks, load_centroids
from lmgeom.files import StrPath, atomic
from lmgeom.frames import write_parquet

_COLUMNS = ["member", "published", "leave_one_out"]


def assign_members(
    members: pd.DataFrame,
    read: Read,
    centroids: Centroids,
    metric: str,
    device: str = "auto",
    shard: int = 0,
    shards: int = 1,
) -> pd.DataFrame:
    """A row for each `member` of this shard and `condition`, with the cluster it goes to by each measure.

    Entities and words are searched apart, so that the large search, of words among words, serves every
    condition. An entity wins a tie with a word, being the lower index.
    """
    indexes = {name: CentroidIndex(points, metric, device) for name, points in centroids.items()}
    conditions, entities = members.columns.drop("cluster"), len(centroids[WRITTEN])
    sizes, is_mention = np.bincount(members["cluster"]), members["cluster"] < entities
    found = {condition: [np.empty((0, 3), np.int32)] for condition in conditions}

    def keep(condition: str, block: pd.DataFrame, entity: tuple, word: tuple) -> None:
        nearest = np.where(entity[1] <= word[1], entity[0], word[0] + entities)
        found[condition].append(np.column_stack([block.index, *nearest]).astype(np.int32))

    for block in islice(blocks(members[is_mention]), shard, None, shards):
        for condition in conditions:
            vectors, codes = read(block[condition].to_numpy()), block["cluster"].to_numpy()
            entity = assign_with_distances(vectors, codes, indexes[condition], sizes[:entities])
            word = indexes[WORDS].nearest(vectors) if WORDS in indexes else (0, np.inf)
            keep(condition, block, entity, word)
    for block in islice(blocks(members[~is_mention]), shards - 1 - shard, None, shards):
        vectors, codes = read(block[WRITTEN].to_numpy()), block["cluster"].to_numpy() - entities
        word = assign_with_distances(vectors, codes, indexes[WORDS], sizes[entities:])
        for condition in conditions:
            keep(condition, block, indexes[condition].nearest(vectors), word)
    tables = [pd.DataFrame(np.concatenate(found[c]), columns=_COLUMNS).assign(condition=c) for c in found]
    return pd.concat(tables, ignore_index=True).astype({"condition": pd.CategoricalDtype(conditions)})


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
        for layer in vectors.layers:
            read, centroids = partial(vectors.read, layer), load_centroids(centroid_folder, layer)
            for metric in metrics:
                table = assign_members(sample.members, read, centroids, metric, device, shard, shards)
                write_parquet(table, draft / f"{layer}-{metric}.parquet")


def load_assignments(folders: Sequence[StrPath], layer: int, metric: str) -> pd.DataFrame:
    shards = (pd.read_parquet(Path(folder, f"{layer}-{metric}.parquet")) for folder in folders)
    return pd.concat(filter(len, shards), ignore_index=True)
