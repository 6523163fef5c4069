"""The study in one call, on a user's corpus."""

import tempfile
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

import pandas as pd

from lmgeom.clusters.standardised import STANDARDISED, check_metric
from lmgeom.encode.forward import Encoder
from lmgeom.encode.model import DEFAULT_MODEL, Model
from lmgeom.encode.pooled import SpanVectors, pool, write_pooled
from lmgeom.encode.tokens import Tokenizer
from lmgeom.entities.corpus.opening import Paths, open_corpus
from lmgeom.entities.measures.size_matching import match_sizes
from lmgeom.entities.sample.drawing import Sampling, check_count, draw_sample
from lmgeom.entities.summaries.results import summarise
from lmgeom.entities.vectors.assignment import assign_members
from lmgeom.entities.vectors.centroids import find_centroids
from lmgeom.entities.vectors.tokenizing import tokenize_sample
from lmgeom.files import StrPath
from lmgeom.readers.expressions import MEASURED

_DUMP_ENTITIES, _DUMP_MENTIONS = 200, 20  # by default; encoding every link would take hours or weeks


@dataclass(frozen=True)
class MentionCohesion:
    """`clusters` and `strays` have the columns of the workflow's clusters.tsv and strays.tsv."""

    clusters: pd.DataFrame
    strays: pd.DataFrame
    dropped: dict[str, int]  # reason -> how many mentions or words
    tables: dict[str, pd.DataFrame]  # the workflow's result files by name, but for `agreement`


def mention_cohesion(
    path: Paths,
    model: StrPath = DEFAULT_MODEL,
    *,
    layer: int | str = "last",
    min_size: int = 10,
    max_entities: int | None = None,
    max_mentions: int | None = None,
    max_per_name: int | None = None,
    types: Paths | None = None,
    expressions: Sequence[str] = MEASURED,
    metric: str = "euclidean",
    titles: bool = False,
    twice: bool = False,
    draws: int = 5,
    seed: int = 0,
    revision: str | None = None,
    device: str = "auto",
    precision: str = "float32",
) -> MentionCohesion:
    """How cleanly each entity of a corpus, and each ordinary word of its sentences, clusters.

    Cohesion is the share of a cluster's vectors whose nearest centroid is its own (Sakata et al., NLP 2023).
    `path` is one file or several: tables of mentions, CoNLL-U, NIF, span lists or dumps. The sampling options
    are the config's, but a dump is cut to 200 entities of 20 mentions unless they say otherwise.
    `titles` also measures with each mention replaced by its entity's name; `twice` gives the model each
    sentence twice and reads the second copy. The size-matched controls average `draws` cuts to `min_size`.
    """
    check_count("min_size", min_size, 2)
    check_count("draws", draws, 1)
    check_metric(metric)
    sampling = Sampling(
        min_size,
        max_entities,
        max_mentions,
        titles=titles,
        seed=seed,
        max_per_name=max_per_name,
        expressions=expressions,
    )
    with open_corpus(path, types) as (corpus, catalogue, dropped):
        if "dump" in corpus.formats:
            most = max_mentions or max(_DUMP_MENTIONS, min_size)
            sampling = replace(sampling, max_entities=max_entities or _DUMP_ENTITIES, max_mentions=most)
        sample = draw_sample(corpus, sampling, dropped, catalogue)
    found = Model.fetch(model, revision)
    state, metrics = found.hidden_state(layer, "layer"), list(dict.fromkeys([metric, STANDARDISED]))
    sample, inputs = tokenize_sample(sample, Tokenizer(found), min_size, twice)
    with tempfile.TemporaryDirectory(prefix="lmgeom-") as scratch:
        write_pooled(pool(Encoder(found, device, precision), inputs, [state]), Path(scratch, "vectors"))
        read = partial(SpanVectors([Path(scratch, "vectors")]).read, state)
        centroids = find_centroids(sample, read)
        assignments = ((state, assign_members(sample, read, centroids, each, device)) for each in metrics)
        matched = [match_sizes(sample, read, [metric], min_size, seed, draw, device) for draw in range(draws)]
        scores, main = pd.concat(matched).assign(layer=state), (state, metric)
        tables = summarise(sample, assignments, scores, main, found.layers, min_size, seed, map_names=[])
    clusters, strays = (tables[name].drop(columns=["layer", "metric"]) for name in ("clusters", "strays"))
    for table in tables.values():
        table.insert(0, "model", Path(model).name)
    return MentionCohesion(clusters, strays, dict(sorted(sample.dropped.items())), tables)
