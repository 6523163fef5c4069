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
    return Plot(rows, f"{KINDS[kind]} (n = {len(cohesion):,})", "Cohesion, published measure (%)", "Clusters")


def by_measure(results: EntityResults) -> Plot:
    rows = _shares(results.main("summary", condition="written"))
    return Plot(rows, "Share of clusters with no stray, by measure", _PERFECT, "")


def along_layers(results: EntityResults, rows: pd.DataFrame, title: str, y: str) -> Plot:
    """A `series` for each `model` of the rows. Several models share an axis of relative depth.

    A series is `sparse` if it passes over hidden states that were not measured.
    """
    relative = len(results.models) > 1
    rows = rows.assign(series=rows["model"], x=rows["depth" if relative else "layer"])
    rows["sparse"] = rows.groupby("series")["layer"].transform(lambda layers: layers.diff().max() > 1)
    axis = "Relative depth (0: embeddings, 1: last layer)" if relative else "Hidden state (0: embeddings)"
    return Plot(rows.drop(columns=["model", "depth"]), title, axis, y)


def by_layer(results: EntityResults) -> Plot:
    rows = results.everything("summary", condition="written")
    rows = _shares(rows, metric=rows["metric"].map(METRICS)).join(rows[["model", "layer", "depth"]])
    return along_layers(results, rows, "Clusters with no stray, by layer", _PERFECT)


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
    return Plot(
        rows,
        "Hollow points are leave-one-out strays",
        "First principal component",
        "Second principal component",
    )
