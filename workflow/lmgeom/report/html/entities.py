"""The entity study's part of the HTML report."""

from itertools import cycle
from pathlib import Path

import pandas as pd

from lmgeom.report.html.charts import GREY, chart, dots, error_bars, label, line, named_rows, published_marks
from lmgeom.report.pdf.style import COLOURS
from lmgeom.report.views.entities import controls, name_plots, name_tables, plots, tables
from lmgeom.report.views.entities.findings import findings
from lmgeom.report.views.entities.name_findings import ruled_layers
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
        "beyond": {
            view.__name__: {"table": tables.TABLES[view.__name__](results), "charts": _grid(view(results))}
            for view in name_plots.CURVES
        },
        "ruled": ruled_layers(results),
        "agreement": {
            "table": name_tables.agreement(results),
            "charts": _matrices(name_plots.agreement(results)),
        },
        "models": {model: _of_model(EntityResults(folder / "parquet", model)) for model in results.models},
        "dropped": tables.dropped(results),
    }


def _of_model(results: EntityResults) -> dict:
    return {
        "setting": results.setting,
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


def _grid(plot: Plot) -> dict[str, list[dict]]:
    """For each row, a chart for each panel."""
    return {
        row: [_curves(plot, own, panel) for panel, own in rows.groupby("panel", sort=False)]
        for row, rows in plot.rows.groupby("row", sort=False)
    }


def _curves(plot: Plot, rows: pd.DataFrame, panel: str) -> dict:
    traces, series = [], plot.rows["series"].unique().tolist()
    for name, curve in rows.groupby("series", sort=False):
        trace = line(name, curve["x"].round(3), curve["value"].round(2), series.index(name))
        if "baseline" in curve and curve["baseline"].any():
            dash = "dot" if name == series[-1] else "dash"
            trace |= {"mode": "lines", "line": {"color": GREY, "dash": dash, "width": 1.2}}
        else:
            bars = error_bars(*(curve[column].round(2) for column in ("value", "low", "high")))
            trace |= {"error_y": bars | {"thickness": 0.7}, "customdata": curve["layer"]}
            trace["hovertemplate"] = "%{y:.1f} at hidden state %{customdata}"
            trace["line"] |= {"dash": "dot"} if curve["sparse"].any() else {}
        traces.append(trace)
    x: dict = {"title": plot.x, "type": "log" if plot.log_x else "linear"}
    x |= {"tickvals": sorted(set(rows["x"]))} if rows["x"].dtype.kind == "i" else {}
    y = {"title": f"{panel}: {plot.y.lower()}", "range": [-3, 103], "hoverformat": ".1f"}
    return chart(traces, f"{panel}: {plot.title.lower()}", x, y, hovermode="x", showlegend=True)


def _matrices(plot: Plot) -> dict[str, list[dict]]:
    states = plot.rows.drop_duplicates("x").sort_values("x")
    names = [
        label(f"{model}, {layer}") for model, layer in zip(states["model"], states["layer"], strict=True)
    ]
    starts = [names[x] for x in states.drop_duplicates("model")["x"]]
    axis, charts = {"tickvals": starts, "type": "category", "showgrid": False, "automargin": True}, {}
    for panel, cells in plot.rows.groupby("panel", sort=False):
        z = cells.pivot(index="y", columns="x", values="value").round(2).to_numpy()
        heat = {"type": "heatmap", "x": names, "y": names, "z": z, "zmin": -1, "zmax": 1}
        heat |= {"colorscale": "RdBu", "reversescale": True, "colorbar": {"title": {"text": plot.y}}}
        heat["hovertemplate"] = "%{x}<br>%{y}<br>ρ %{z}<extra></extra>"
        charts[panel] = [
            chart([heat], plot.title, axis | {"title": plot.x}, axis | {"autorange": "reversed"}, 560)
        ]
    return charts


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
