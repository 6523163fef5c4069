"""The entity study's interactive charts."""

from itertools import cycle

import pandas as pd

from lmgeom.report.entity_results import KINDS, MEASURES, EntityResults, where
from lmgeom.report.html.charts import chart, dots, error_bars, label, line, named_rows, published_marks
from lmgeom.report.pdf.style import COLOURS

_PERFECT = "Clusters at 100% cohesion (%)"
_SHARES = ["perfect", "perfect_low", "perfect_high"]
_MAP_SYMBOLS = ("circle", "square", "diamond", "triangle-up", "triangle-down")


def by_measure(results: EntityResults, published: dict[tuple[str, str], float]) -> dict:
    summary, traces = results.main("summary", condition="written"), []
    for kind, colour, shift in zip(KINDS, COLOURS, (-0.1, 0.1), strict=False):
        rows = where(summary, {"kind": kind})
        places = [list(MEASURES).index(measure) + shift for measure in rows["measure"]]
        traces.append(dots(KINDS[kind], places, rows[_SHARES] * 100, colour, 1))
    if published:
        traces.append(published_marks([-0.1, 0.1], [100 * published["written", kind] for kind in KINDS]))
    x, y = (
        {"title": _PERFECT, "range": [-2, 102]},
        named_rows([f"{name} measure" for name in MEASURES.values()]),
    )
    return chart(traces, "Share of clusters with no stray, by measure", x, y, 260)


def by_layer(results: EntityResults) -> dict[str, list[dict]]:
    """For each measure and metric, a chart for each kind, with a line for each model."""
    summary, views = where(results.everything("summary"), {"condition": "written"}), {}
    for (metric, measure), rows in summary.groupby(["metric", "measure"], sort=False):
        name = f"{MEASURES[measure]}, {metric.replace('eu', 'Eu')} distance"
        views[name] = [_layers(own, KINDS[kind], results.models) for kind, own in rows.groupby("kind")]
    return views


def _layers(rows: pd.DataFrame, kind: str, models: list[str]) -> dict:
    traces = []
    for model, curve in rows.sort_values("layer").groupby("model", sort=False):
        share, low, high = (100 * curve[column] for column in _SHARES)
        bars = error_bars(share, low, high) | {"thickness": 0.7}
        place = models.index(model)
        traces.append(line(model, curve["layer"], share, place, error_y=bars, legendrank=place))
        if curve["layer"].diff().max() > 1:  # the layers between were not measured
            traces[-1]["line"]["dash"] = "dot"
    x = {"title": "Hidden state (0: embeddings)", "tickvals": sorted(set(rows["layer"]))}
    y = {"title": f"{kind} at 100% cohesion (%)", "range": [-3, 103], "hoverformat": ".1f"}
    return chart(traces, f"{kind} with no stray, by layer", x, y, hovermode="x", showlegend=True)


def cluster_map(results: EntityResults) -> dict:
    traces, groups = [], results.main("map").groupby(["cluster", "kind"], sort=False)
    for ((name, kind), points), colour, symbol in zip(groups, cycle(COLOURS[:7]), cycle(_MAP_SYMBOLS)):
        symbols = [f"{symbol}-open" if stray else symbol for stray in points["stray"]]
        traces.append(
            {
                "name": label(name[:40] + "…" * (len(name) > 40) + " (word)" * (kind == "word")),
                "x": points["x"].astype(float).round(3),
                "y": points["y"].astype(float).round(3),
                "mode": "markers",
                "marker": {"color": colour, "size": 8, "symbol": symbols},
                "text": [_hover(*parts) for parts in in_context(points, 45)],
                "hoverinfo": "text",
            }
        )
    x, y = (
        {"title": f"{which} principal component", "showticklabels": False} for which in ("First", "Second")
    )
    return chart(
        traces, "Map of a few clusters", x, y | {"scaleanchor": "x"}, 440, legend={}, showlegend=True
    )


def _hover(before: str, mention: str, after: str) -> str:
    return f"{label(before)}<b>{label(mention)}</b>{label(after)}"


def in_context(members: pd.DataFrame, reach: int) -> list[tuple[str, str, str]]:
    """Each mention with up to `reach` characters either side. Cut here, as JavaScript's offsets differ."""
    return [
        (
            "…" * (start > reach) + text[max(start - reach, 0) : start],
            text[start:end],
            text[end : end + reach] + "…" * (len(text) > end + reach),
        )
        for text, start, end in members[["sentence", "start", "end"]].itertuples(index=False)
    ]
