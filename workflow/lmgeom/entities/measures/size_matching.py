"""The controls that put entities and words on equal terms.

`size_matched` cuts every cluster, rivals included, to the same number of members, finds the centroids of
what is left, and scores by leave-one-out. `balanced` also keeps as many word clusters as entity clusters,
since a cluster loses members mostly to its own kind, and words have far more of their kind.
"""

from collections.abc import Iterator, Sequence
from functools import partial
from itertools import product

import numpy as np
import pandas as pd

from lmgeom.encode.pooled import SpanVectors
from lmgeom.entities.measures.cohesion import cohesion
from lmgeom.entities.sample.tables import Sample
from lmgeom.entities.vectors.assignment import LEAVE_ONE_OUT, assign_members
from lmgeom.entities.vectors.centroids import find_centroids
from lmgeom.errors import InputError


def draw_members(sample: Sample, size: int, seed: int, draw: int) -> Iterator[tuple[str, pd.DataFrame]]:
    """Each control's name with its members. A draw is the same for every layer, metric and condition."""
    random, codes = np.random.default_rng([seed, draw]), sample.codes
    large = np.flatnonzero(np.bincount(codes) >= size)
    entities, words = large[large < sample.entity_count], large[large >= sample.entity_count]
    if not len(entities):
        raise InputError(f"entities.matched_size: no entity has {size} mentions. Lower it.")
    shuffled = sample.members.iloc[random.permutation(len(codes))]
    cut = shuffled.groupby("cluster").head(size).sort_index()
    yield "size_matched", cut[cut["cluster"].isin(large)]
    if count := min(len(entities), len(words)):
        kept = np.concatenate([random.permutation(kind)[:count] for kind in (entities, words)])
        yield "balanced", cut[cut["cluster"].isin(kept)]


def match_sizes(
    sample: Sample,
    vectors: SpanVectors,
    metrics: Sequence[str],
    size: int,
    draws: int,
    seed: int,
    device: str = "auto",
    shard: int = 0,
    shards: int = 1,
) -> pd.DataFrame:
    """The cohesion of each cluster under both controls, for this shard's draws and layers."""
    tables = []
    for draw, layer in list(product(range(draws), vectors.layers))[shard::shards]:
        read = partial(vectors.read, layer)
        for measure, drawn in draw_members(sample, size, seed, draw):
            clusters, codes = np.unique(drawn["cluster"], return_inverse=True)
            members = drawn.assign(cluster=codes)
            centroids = find_centroids(members, int((clusters < sample.entity_count).sum()), read)
            for metric in metrics:
                scores = cohesion(codes, assign_members(members, read, centroids, metric, device))
                scores = scores[scores["measure"] == LEAVE_ONE_OUT].assign(measure=measure, draw=draw)
                tables.append(scores.assign(cluster=clusters[scores["cluster"]], layer=layer, metric=metric))
    return pd.concat(tables, ignore_index=True) if tables else pd.DataFrame()
