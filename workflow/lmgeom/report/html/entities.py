"""The entity study's part of the HTML report."""

from itertools import cycle
from pathlib import Path

import pandas as pd

from lmgeom.report.html.charts import chart, dots, error_bars, label, line, named_rows, published_marks
from lmgeom.report.pdf.style import COLOURS
from lmgeom.report.views.entities import controls, plots, tables
from lmgeom.report.views.entities.findings import findings
from lmgeom.report.views.entities.results import KINDS, MEASURES, EntityResults, where
from lmgeom.report.views.entities.search import searchable
from lmgeom.report.views.plot import Plot
from lmgeom.report.views.published import entity_figures

_MAP_SYMBOLS = ("circle", "square", "diamond", "triangle-up", "triangle-down")


def section(folder: Path, provenance: dict) -> dict:
    """What `entities.html` shows. The findings are about the first model."""
    results = EntityResults(folder / "parquet")
    published = entity_figures(provenance, results.model, results.layer, results.metric)
    return {
        "findings": findings(results, published),
        "setting": results.setting,
        "summary": _measures(plots.by_measure(results), published),
        "layers": _layers(plots.by_layer(results)),
        "comparison": controls.models(results) if len(results.models) > 1 else None,
        "ambiguous": controls.ambiguous(results),
        "models": {model: _of_model(EntityResults(folder / "parquet", model)) for model in results.models},
        "dropped": tables.dropped(results),
    }


def _of_model(results: EntityResults) -> dict:
    return {
        "controls": controls.controls(results),
        "breakdowns": controls.breakdowns(results),
        "destinations": tables.destinations(results),
        "map": _map(plots.cluster_map(results)),
        "search": searchable(results),
    }


def _measures(plot: Plot, published: dict[tuple[str, str], float]) -> dict:
    measures, shifts, traces = pd.Index(MEASURES.values()), [-0.1, 0.1], []
    for kind, colour, shift in zip(KINDS.values(), COLOURS, shifts, strict=False):
        rows = where(plot.rows, kind=kind)
        places = (measures.get_indexer(rows["measure"]) + shift).tolist()
        traces.append(dots(kind, places, rows[["value", "low", "high"]], colour, 1))
    if published:
        traces.append(published_marks(shifts, [100 * published["written", kind] for kind in KINDS]))
    x, y = {"title": plot.x, "range": [-2, 102]}, named_rows(list(measures + " measure"))
    return chart(traces, plot.title, x, y, 260)


def _layers(plot: Plot) -> dict[str, list[dict]]:
    """For each measure and metric, a chart for each kind."""
    return {
        f"{measure}, {metric}": [_curves(plot, own, kind) for kind, own in rows.groupby("kind")]
        for (metric, measure), rows in plot.rows.groupby(["metric", "measure"], sort=False)
    }


def _curves(plot: Plot, rows: pd.DataFrame, kind: str) -> dict:
    traces = []
    for place, (model, curve) in enumerate(rows.groupby("series", sort=False)):
        bars = error_bars(curve["value"], curve["low"], curve["high"]) | {"thickness": 0.7}
        traces.append(line(model, curve["x"], curve["value"], place, error_y=bars))
        if curve["sparse"].any():
            traces[-1]["line"]["dash"] = "dot"
    x = {"title": plot.x, "tickvals": sorted(set(rows["x"]))}
    y = {"title": f"{kind}: {plot.y.lower()}", "range": [-3, 103], "hoverformat": ".1f"}
    return chart(traces, plot.title.replace("Clusters", kind), x, y, hovermode="x", showlegend=True)


def _map(plot: Plot) -> dict:
    traces, groups = [], plot.rows.groupby("series", sort=False)
    for (name, points), colour, symbol in zip(groups, cycle(COLOURS[:7]), cycle(_MAP_SYMBOLS)):
        symbols = [f"{symbol}-open" if stray else symbol for stray in points["stray"]]
        traces.append(
            {
                "name": label(name[:40] + "…" * (len(name) > 40)),
                "x": points["x"].astype(float).round(3),
                "y": points["y"].astype(float).round(3),
                "mode": "markers",
                "marker": {"color": colour, "size": 8, "symbol": symbols},
                "text": ["{}<b>{}</b>{}".format(*map(label, parts)) for parts in points["context"]],
                "hoverinfo": "text",
            }
        )
    x, y = ({"title": title, "showticklabels": False} for title in (plot.x, plot.y))
    y["scaleanchor"] = "x"
    return chart(traces, "Map of a few clusters", x, y, 440, legend={}, showlegend=True)
