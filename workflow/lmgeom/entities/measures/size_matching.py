"""The controls that put entities and words on equal terms.

`size_matched` cuts every cluster, rivals included, to the same number of members, finds the centroids of
what is left, and scores by leave-one-out. `balanced` also keeps as many word clusters as entity clusters,
since a cluster loses members mostly to its own kind, and words have far more of their kind.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from lmgeom.entities.measures.cohesion import cohesion
from lmgeom.entities.sample.tables import Sample
from lmgeom.entities.vectors.assignment import LEAVE_ONE_OUT, assign_members
from lmgeom.entities.vectors.centroids import ReadVectors, find_centroids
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
    sample: Sample, read: ReadVectors, metrics: Sequence[str], size: int, seed: int, draw: int, device: str
) -> pd.DataFrame:
    """The cohesion of each cluster under both controls, in one draw at one hidden state."""
    tables = []
    for measure, members in draw_members(sample, size, seed, draw):
        kept, codes = np.unique(members["cluster"], return_inverse=True)
        drawn = replace(sample, members=members.assign(cluster=codes), clusters=sample.clusters.iloc[kept])
        centroids = find_centroids(drawn, read)
        for metric in metrics:
            scores = cohesion(assign_members(drawn, read, centroids, metric, device))
            scores = scores[scores["measure"] == LEAVE_ONE_OUT].assign(measure=measure, draw=draw)
            tables.append(scores.assign(cluster=kept[scores["cluster"]], metric=metric))
    return pd.concat(tables)
