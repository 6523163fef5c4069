"""The paraphrase study's interactive charts."""

import numpy as np
import pandas as pd

from lmgeom.paraphrase.names import CHANCE
from lmgeom.report.html.charts import (
    GREY,
    chance_line,
    chart,
    dots,
    dotted,
    line,
    named_rows,
    published_marks,
)
from lmgeom.report.pdf.style import COLOURS
from lmgeom.report.views.paraphrase import plots
from lmgeom.report.views.paraphrase.results import BLOCKS
from lmgeom.report.views.plot import Plot

_SHOWN_AT_FIRST = 5


def ranking(metrics: pd.DataFrame) -> dict:
    plot = plots.ranking(metrics)
    colours = dict(zip(BLOCKS.values(), (GREY, *COLOURS), strict=False))
    traces = [
        dots(name, rows.index, rows[["value", "low", "high"]], colours[name], 4)
        for name, rows in plot.rows.groupby("series", sort=False)
    ]
    known, names = plot.rows["published"].dropna(), plot.rows["title"].tolist()
    traces.append(published_marks(known.index, known))
    chance = CHANCE[metrics["metric"].iloc[0]]
    x = {"title": plot.x, "autorangeoptions": {"include": chance - 0.02}}
    height = 110 + 20 * len(names)
    y = named_rows(names) | {"range": [len(names) + 0.3, -0.5]}  # a last row for the line's label
    return chart(traces, plot.title, x, y, height, shapes=[chance_line("x", chance)])


def separation(metrics: pd.DataFrame, distances: pd.DataFrame) -> dict | None:
    """The curves of WMD and of the best methods are shown at first."""
    if not (plot := plots.separation(metrics, distances)):
        return None
    shown = {"wmd", *metrics.nlargest(_SHOWN_AT_FIRST, "value")["method"]}
    traces = [
        line(name, rows["x"], rows["value"], place, mode="lines", visible=method in shown or "legendonly")
        for place, ((method, name), rows) in enumerate(
            plot.rows.round(4).groupby(["method", "series"], sort=False)
        )
    ]
    x, y = {"title": plot.x}, {"title": plot.y}
    if metrics["metric"].iloc[0] != "auc":
        return chart(traces, plot.title, x, y | {"tickformat": ".0%"}, 420, legend={})
    square = {"range": [0, 1.005], "constrain": "domain"}
    return chart(
        traces,
        plot.title,
        x | square,
        y | square,
        420,
        shapes=[dotted({"x0": 0, "y0": 0, "x1": 1, "y1": 1}, "chance")],
        legend={},
    )


def head_charts(heads: pd.DataFrame) -> dict[str, dict]:
    """Each method's layer × head map and α curves. The method with the best head comes first."""
    if heads.empty or heads["value"].isna().all():
        return {}
    curves = plots.alpha_curves(heads)
    peaks = plots.head_map(curves)
    names = peaks.rows.sort_values("value", ascending=False, kind="stable")["panel"].unique()
    return {name: _head_charts(curves, peaks, name) for name in names}


def _head_charts(curves: Plot, peaks: Plot, name: str) -> dict:
    """The third α curve is that of the head that is pointed at or pinned."""
    ratings, panel = (plot.rows[plot.rows["panel"] == name] for plot in (curves, peaks))
    grid, by_head = (
        plots.grid(panel, "value").round(4),
        ratings.pivot(index="series", columns="x", values="value"),
    )
    heat = {
        "type": "heatmap",
        "x": list(grid.columns),
        "y": list(grid.index),
        "z": grid.to_numpy(),
        "text": plots.grid(panel, "series").to_numpy(),
        "customdata": plots.grid(panel, "alpha").to_numpy(),
        "colorscale": "Viridis",
        "colorbar": {"thickness": 10, "outlinewidth": 0, "title": {"text": curves.y, "side": "right"}},
        "xgap": 1,
        "ygap": 1,
        "hoverongaps": False,
        "hovertemplate": f"Head %{{text}}<br>{curves.y} %{{z:.4f}} at α %{{customdata}}<extra></extra>",
    }
    alphas, [(best, *place)] = list(by_head.columns), panel[panel["best"]][["series", "x", "y"]].to_numpy()
    star = {"symbol": "star", "size": 12, "color": "#fff", "line": {"color": "#1c2329", "width": 1}}
    mark = {"x": place[:1], "y": place[1:], "mode": "markers", "marker": star, "hoverinfo": "skip"}
    lines = [
        line(f"Best head, {best}", alphas, by_head.loc[best].round(4), 0),
        line("Median head", alphas, by_head.median().round(4), 0, line={"color": GREY, "dash": "dot"}),
        line("", alphas, [], 1),
    ]
    # Without "strict", Plotly takes "0.5" for a number whenever a curve changes.
    axis = {"type": "category", "autotypenumbers": "strict", "showgrid": False, "fixedrange": True}
    across, up = (
        axis | {"title": title, "tickangle": 0, "range": [-0.5, size - 0.5]}
        for title, size in ((peaks.x, grid.shape[1]), (peaks.y, grid.shape[0]))
    )
    margin = 0.05 * np.ptp(ratings["value"]) + 0.001
    y = {"title": curves.y, "range": [ratings["value"].min() - margin, ratings["value"].max() + margin]}
    return {
        "map": chart([heat, mark], peaks.title, across, up, showlegend=False),
        "alpha": chart(lines, curves.title, axis | {"title": curves.x}, y),
        "curves": dict(by_head.round(4).iterrows()),
        "best": best,
    }
