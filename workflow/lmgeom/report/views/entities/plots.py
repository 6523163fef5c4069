"""Figures 2 and 3 of Sakata et al. (NLP 2023), cohesion by measure, layer and size, and the map."""

import numpy as np
import pandas as pd

from lmgeom.report.views.entities.results import KINDS, MEASURES, METRICS, EntityResults, in_context, per_cent
from lmgeom.report.views.plot import Plot

_PERFECT = "Fully cohesive clusters (%)"


def _shares(rows: pd.DataFrame, **columns: pd.Series) -> pd.DataFrame:
    named = {"kind": rows["kind"].map(KINDS), "measure": rows["measure"].map(MEASURES)}
    return per_cent(rows).assign(**named, **columns)


def histogram(results: EntityResults, kind: str) -> Plot:
    """`x` is where a bar of five points starts. The perfect clusters get the last bar to themselves."""
    cohesion = results.main("clusters", kind=kind)["cohesion"].to_numpy()
    counts = np.bincount(np.floor(cohesion * 20 + 1e-9).astype(int), minlength=21)
    rows = pd.DataFrame({"x": np.arange(21) * 5, "value": counts})
    return Plot(rows, f"{KINDS[kind]} (n = {len(cohesion):,})", "Cohesion (%)", "Clusters")


def by_measure(results: EntityResults) -> Plot:
    rows = _shares(results.main("summary", condition="written"))
    return Plot(rows, "Share of clusters with no stray, by measure", _PERFECT, "")


def by_layer(results: EntityResults) -> Plot:
    """A series for each model. It is `sparse` if it passes over hidden states that were not measured."""
    rows = results.everything("summary", condition="written")
    rows = _shares(rows, metric=rows["metric"].map(METRICS), series=rows["model"], x=rows["layer"])
    rows["sparse"] = rows.groupby("series")["x"].transform(lambda layers: layers.diff().max() > 1)
    return Plot(rows, "Clusters with no stray, by layer", "Hidden state (0: embeddings)", _PERFECT)


def by_size(results: EntityResults) -> Plot:
    """`x` is a range of sizes, as an ordered category."""
    rows = results.main("breakdowns", by="size", condition="written")
    sizes = sorted(set(rows["group"]), key=lambda group: int(group.rstrip("+").partition("–")[0]))
    rows = _shares(rows, x=rows["group"].astype(pd.CategoricalDtype(sizes, ordered=True)))
    return Plot(rows, "Clusters with no stray, by size", "Members of the whole cluster", _PERFECT)


def cluster_map(results: EntityResults) -> Plot:
    """A series for each cluster, and a row for each member with its `context`."""
    points = results.main("map")
    series = points["cluster"] + np.where(points["kind"] == "word", " [word]", "")
    rows = points[["x", "y", "stray"]].assign(series=series, context=in_context(points, 45))
    return Plot(rows, "Hollow points are strays", "First principal component", "Second principal component")
