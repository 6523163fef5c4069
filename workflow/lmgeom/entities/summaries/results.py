"""One model's result tables."""

from collections import defaultdict
from collections.abc import Iterable, Sequence

import numpy as np
import pandas as pd

from lmgeom.entities.measures.destinations import destinations
from lmgeom.entities.measures.dominance import dominance
from lmgeom.entities.measures.purity import purities
from lmgeom.entities.measures.shared_names import by_ambiguity, shared_names
from lmgeom.entities.measures.spelling import named_mentions
from lmgeom.entities.measures.subspace import subspace
from lmgeom.entities.measures.unseen_names import unseen_names
from lmgeom.entities.sample.tables import Sample
from lmgeom.entities.summaries.clusters import break_down, describe_clusters, score_clusters
from lmgeom.entities.summaries.intervals import estimates, gaps
from lmgeom.entities.summaries.map import project
from lmgeom.entities.summaries.strays import list_strays
from lmgeom.entities.vectors.assignment import LEAVE_ONE_OUT, PUBLISHED, Assignment


def summarise(
    sample: Sample,
    assignments: Iterable[tuple[int, Assignment]],
    draws: pd.DataFrame,
    main: tuple[int, str],
    last_layer: int,
    matched_size: int,
    seed: int,
    map_names: Sequence[str],
) -> dict[str, pd.DataFrame]:
    """The tables by name. Those with a row a cluster or member are for the `main` layer and metric."""
    parts, mentions = defaultdict[str, list](list), named_mentions(sample)
    for layer, found in assignments:
        metric, depth = found.space.metric, layer / max(last_layer, 1)
        scores = score_clusters(found, draws[(draws["layer"] == layer) & (draws["metric"] == metric)])
        summary = _summary(sample, scores, matched_size).assign(main=(layer, metric) == main)
        tables = {"summary": summary, "gaps": gaps(summary, ["condition", "measure"])}
        tables |= {"purity": purities(found), "unseen": unseen_names(found, mentions)}
        tables["ambiguous"] = shared_names(found)
        tables["shared"] = by_ambiguity(tables["ambiguous"])
        tables = {name: table.assign(depth=depth) for name, table in tables.items()}
        if (layer, metric) == main:
            tables["clusters"] = describe_clusters(sample, scores)
            tables["breakdowns"] = break_down(sample, tables["clusters"], scores)
            tables["strays"] = list_strays(found)
            tables["destinations"] = destinations(found)
            tables["map"] = project(found, map_names)
        for name, table in tables.items():
            parts[name].append(_led_by(table, layer=layer, metric=metric))
        if metric == main[1]:  # these have no use for a metric
            read = found.space.read_raw
            parts["dominance"].append(_led_by(dominance(sample, read).assign(depth=depth), layer=layer))
            parts["subspace"].append(_led_by(subspace(read, mentions, seed).assign(depth=depth), layer=layer))
    results = {name: pd.concat(tables, ignore_index=True) for name, tables in parts.items()}
    return results | {"dropped": pd.DataFrame(sorted(sample.dropped.items()), columns=["reason", "count"])}


def _summary(sample: Sample, scores: pd.DataFrame, matched_size: int) -> pd.DataFrame:
    summary = estimates(scores, ["condition", "measure", "kind"])
    whole = np.where(summary["kind"] == "entity", sample.is_mention.sum(), (~sample.is_mention).sum())
    is_whole = summary["measure"].isin([PUBLISHED, LEAVE_ONE_OUT])
    summary.insert(4, "vectors", np.where(is_whole, whole, summary["clusters"] * matched_size))
    return summary


def _led_by(table: pd.DataFrame, **columns: object) -> pd.DataFrame:
    return table.assign(**columns)[[*columns, *table.columns]]
