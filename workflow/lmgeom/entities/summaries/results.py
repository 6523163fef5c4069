"""One model's result tables."""

from collections import defaultdict
from collections.abc import Iterable, Sequence

import numpy as np
import pandas as pd

from lmgeom.entities.measures.destinations import destinations
from lmgeom.entities.measures.purity import purities
from lmgeom.entities.measures.shared_names import shared_names
from lmgeom.entities.summaries.clusters import break_down, describe_clusters, score_clusters
from lmgeom.entities.summaries.intervals import estimates, gaps
from lmgeom.entities.summaries.map import project
from lmgeom.entities.summaries.strays import list_strays
from lmgeom.entities.vectors.assignment import LEAVE_ONE_OUT, PUBLISHED, Assignment

# Taken at every hidden state and metric. Each gives the result table of its name.
_MEASURES = {"purity": purities, "ambiguous": shared_names}


def summarise(
    assignments: Iterable[tuple[int, Assignment]],
    draws: pd.DataFrame,
    main: tuple[int, str],
    matched_size: int,
    map_names: Sequence[str],
) -> dict[str, pd.DataFrame]:
    """The tables by name. Those with a row a cluster or member are for the `main` layer and metric."""
    parts, draws_at = defaultdict[str, dict](dict), draws.groupby(["layer", "metric"]).get_group
    for layer, found in assignments:
        sample, setting = found.sample, (layer, found.metric)
        scores = score_clusters(found, draws_at(setting))
        summary = estimates(scores, ["condition", "measure", "kind"])
        whole = np.where(summary["kind"] == "entity", sample.is_mention.sum(), (~sample.is_mention).sum())
        is_whole = summary["measure"].isin([PUBLISHED, LEAVE_ONE_OUT])
        summary.insert(4, "vectors", np.where(is_whole, whole, summary["clusters"] * matched_size))
        tables = {name: measure(found) for name, measure in _MEASURES.items()}
        tables["summary"] = summary.assign(main=setting == main)
        tables["gaps"] = gaps(summary, ["condition", "measure"])
        if setting == main:
            tables["clusters"] = describe_clusters(sample, scores)
            tables["breakdowns"] = break_down(sample, tables["clusters"], scores)
            tables["strays"] = list_strays(found)
            tables["destinations"] = destinations(found)
            tables["map"] = project(found, map_names)
        for name, table in tables.items():
            parts[name][setting] = table
    keys = ["layer", "metric"]
    results = {name: pd.concat(tables, names=keys).reset_index(keys) for name, tables in parts.items()}
    return results | {"dropped": pd.DataFrame(sorted(sample.dropped.items()), columns=["reason", "count"])}
