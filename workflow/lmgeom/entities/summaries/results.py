"""One model's result tables."""

from collections import defaultdict
from collections.abc import Sequence
from functools import partial
from itertools import product

import numpy as np
import pandas as pd

from lmgeom.clusters.cohesion import purity
from lmgeom.encode.pooled import SpanVectors
from lmgeom.entities.measures.cohesion import FULL_MEASURES, by_condition, cluster_scores
from lmgeom.entities.measures.shared_names import ambiguous_mentions, disambiguate
from lmgeom.entities.sample.tables import WRITTEN, Sample
from lmgeom.entities.summaries.clusters import break_down, describe_clusters
from lmgeom.entities.summaries.intervals import estimates, gaps
from lmgeom.entities.summaries.map import project
from lmgeom.entities.summaries.strays import destinations, list_strays
from lmgeom.entities.vectors.assignment import load_assignments
from lmgeom.entities.vectors.centroids import load_centroids
from lmgeom.files import StrPath


def summarise(
    sample: Sample,
    vectors: SpanVectors,
    centroid_folder: StrPath,
    assignment_folders: Sequence[StrPath],
    draw_files: Sequence[StrPath],
    main_layer: int,
    metrics: Sequence[str],
    matched_size: int,
    map_names: Sequence[str],
) -> dict[str, pd.DataFrame]:
    """The tables by name. Those with a row a cluster or member are for `main_layer` and the first metric."""
    codes, ambiguous = sample.members["cluster"].to_numpy(), ambiguous_mentions(sample)
    sizes, kinds = np.bincount(codes), sample.clusters["kind"].to_numpy(object)
    draws = pd.concat(filter(len, map(pd.read_parquet, draw_files))).groupby(["layer", "metric"])
    tables = defaultdict(list)
    for layer, metric in product(vectors.layers, metrics):
        assigned = by_condition(load_assignments(assignment_folders, layer, metric))
        scores = cluster_scores(codes, assigned, draws.get_group((layer, metric)))
        scores["kind"] = kinds[scores["cluster"]]
        read, nearest = partial(vectors.read, layer), assigned[WRITTEN]["leave_one_out"].to_numpy()
        centroids = load_centroids(centroid_folder, layer)[WRITTEN]
        is_main = (layer, metric) == (main_layer, metrics[0])

        summary = estimates(scores, ["condition", "measure", "kind"])
        whole = summary["kind"].map(pd.Series(sizes).groupby(kinds).sum())
        cut = summary["clusters"] * matched_size
        summary.insert(4, "vectors", whole.where(summary["measure"].isin(FULL_MEASURES), cut))
        found = {
            "summary": summary.assign(main=is_main),
            "gaps": gaps(summary, ["condition", "measure"]),
            "purity": _purities(codes, sample.entities, assigned),
            "ambiguous": disambiguate(ambiguous, read, centroids, sizes, metric, nearest),
        }
        if is_main:
            found["clusters"] = describe_clusters(sample, scores)
            found["breakdowns"] = break_down(found["clusters"], scores)
            found["strays"] = list_strays(sample, assigned)
            found["destinations"] = destinations(sample, assigned)
            found["map"] = project(sample, read, nearest, map_names)
        for name, table in found.items():
            table.insert(0, "metric", metric)
            table.insert(0, "layer", layer)
            tables[name].append(table)
    dropped = pd.DataFrame(sorted(sample.dropped.items()), columns=["reason", "count"])
    return {name: pd.concat(parts, ignore_index=True) for name, parts in tables.items()} | {
        "dropped": dropped
    }


def _purities(codes: np.ndarray, entities: int, assigned: dict[str, pd.DataFrame]) -> pd.DataFrame:
    kinds = {"entity": codes < entities, "word": codes >= entities, "all": codes >= 0}
    rows = [
        (condition, measure, kind, *purity(codes[among], found[measure].to_numpy()[among]))
        for (condition, found), measure, (kind, among) in product(
            assigned.items(), FULL_MEASURES, kinds.items()
        )
        if among.any()
    ]
    return pd.DataFrame(rows, columns=["condition", "measure", "kind", "purity", "inverse_purity", "f1"])
