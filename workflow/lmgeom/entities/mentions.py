"""The study in one call, on a file of mentions."""

import tempfile
from collections import Counter
from dataclasses import dataclass
from functools import partial
from numbers import Integral
from pathlib import Path

import pandas as pd

from lmgeom.encode.forward import Encoder
from lmgeom.encode.model import DEFAULT_MODEL, Model
from lmgeom.encode.pooled import SpanVectors, pool, write_pooled
from lmgeom.encode.tokens import Tokenizer
from lmgeom.entities.corpus.links import mention_links
from lmgeom.entities.measures.size_matching import match_sizes
from lmgeom.entities.sample.drawing import Sampling, draw_sample
from lmgeom.entities.summaries.clusters import describe_clusters, score_clusters
from lmgeom.entities.summaries.strays import list_strays
from lmgeom.entities.vectors.assignment import assign_members
from lmgeom.entities.vectors.centroids import find_centroids
from lmgeom.entities.vectors.tokenizing import tokenize_sample
from lmgeom.errors import InputError
from lmgeom.files import StrPath


@dataclass(frozen=True)
class MentionCohesion:
    """`clusters` and `strays` have the columns of the workflow's clusters.tsv and strays.tsv."""

    clusters: pd.DataFrame
    strays: pd.DataFrame
    dropped: dict[str, int]  # reason -> how many mentions or words


def mention_cohesion(
    path: StrPath,
    model: StrPath = DEFAULT_MODEL,
    *,
    layer: int | str = "last",
    min_size: int = 10,
    metric: str = "euclidean",
    titles: bool = False,
    twice: bool = False,
    draws: int = 5,
    seed: int = 0,
    revision: str | None = None,
    device: str = "auto",
    precision: str = "float32",
) -> MentionCohesion:
    """How cleanly each entity of a mentions file, and each ordinary word of its sentences, clusters.

    Cohesion is the share of a cluster's vectors whose nearest centroid is its own (Sakata et al., NLP 2023).
    `titles` also measures with each mention replaced by its entity's name; `twice` gives the model each
    sentence twice and reads the second copy. The size-matched controls average `draws` cuts to `min_size`.
    """
    for name, value, least in (("min_size", min_size, 2), ("draws", draws, 1), ("seed", seed, 0)):
        if not isinstance(value, Integral) or value < least:
            raise InputError(f"{name} must be a whole number of at least {least}, not {value!r}")
    if metric not in ("euclidean", "cosine"):
        raise InputError(f"metric must be euclidean or cosine, not {metric!r}")
    dropped: Counter[str] = Counter()
    links = mention_links(path, dropped)
    sample = draw_sample([links], Sampling(min_size, titles=titles, seed=seed), dropped)
    found = Model.fetch(model, revision)
    state = found.hidden_state(layer, "layer")
    sample, inputs = tokenize_sample(sample, Tokenizer(found), min_size, twice)
    with tempfile.TemporaryDirectory(prefix="lmgeom-") as scratch:
        write_pooled(pool(Encoder(found, device, precision), inputs, [state]), Path(scratch, "vectors"))
        read = partial(SpanVectors([Path(scratch, "vectors")]).read, state)
        assignment = assign_members(sample, read, find_centroids(sample, read), metric, device)
        matched = [match_sizes(sample, read, [metric], min_size, seed, draw, device) for draw in range(draws)]
    clusters = describe_clusters(sample, score_clusters(assignment, pd.concat(matched)))
    return MentionCohesion(clusters, list_strays(assignment), dict(sorted(sample.dropped.items())))
