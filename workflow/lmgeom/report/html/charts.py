"""Pieces of the report's interactive charts, as the plain data that plotly.js draws."""

import html
from typing import Any

import pandas as pd

from lmgeom.report.pdf.style import COLOURS

GREY, _SOFT = "#7a828a", "#5b656e"
DASHES = ("solid", "dash", "dot", "dashdot")


def label(text: object) -> str:
    """Plotly reads markup in labels, so any name from a user passes through here."""
    return html.escape(str(text), quote=False)


def chart(traces: list[dict], description: str, x: dict, y: dict, height: int = 360, **layout: Any) -> dict:
    """`description` stands for the chart in a screen reader."""
    axes = {
        name: axis | {"title": {"text": axis.get("title", "")}} for name, axis in (("xaxis", x), ("yaxis", y))
    }
    return {"data": traces, "layout": {"height": height, **axes, **layout}, "description": description}


def line(name: str, x: Any, y: Any, place: int, **trace: Any) -> dict:
    """The line at `place` in a legend. Past the seven colours that show on white, dashes differ."""
    style = {"color": COLOURS[place % 7], "dash": DASHES[place // 7 % len(DASHES)], "width": 1.8}
    return {"name": label(name), "x": x, "y": y, "mode": "lines+markers", "line": style} | trace


def error_bars(value: pd.Series, low: pd.Series, high: pd.Series) -> dict:
    return {
        "array": high - value,
        "arrayminus": value - low,
        "symmetric": False,
        "width": 0,
        "thickness": 1.5,
    }


def dots(name: str, rows: Any, estimates: pd.DataFrame, colour: str, digits: int) -> dict:
    """A dot for each of `rows`. The three columns of `estimates` are its value and its interval's ends."""
    value, low, high = (estimates[column] for column in estimates)
    shown = [f"%{{customdata[{place}]:.{digits}f}}" for place in range(3)]
    return {
        "name": label(name),
        "x": value,
        "y": rows,
        "mode": "markers",
        "marker": {"color": colour, "size": 9},
        "error_x": error_bars(value, low, high) | {"color": colour},
        "customdata": estimates.to_numpy(float),
        "hovertemplate": "{} [{}, {}]<extra></extra>".format(*shown),
    }


def chance_line(axis: str, value: float, text: str = "chance") -> dict:
    """A shape for a chart's `shapes`: a labelled line across it, where the axis "x" or "y" has `value`."""
    across = "y" if axis == "x" else "x"
    ends = {f"{axis}0": value, f"{axis}1": value, f"{across}0": 0, f"{across}1": 1, f"{across}ref": "paper"}
    upright = {"textposition": "start", "textangle": 0, "xanchor": "left"}
    return dotted(ends, text, **upright if axis == "x" else {"textposition": "end"})


def dotted(ends: dict, text: str, **place: Any) -> dict:
    words = {"text": text, "font": {"color": _SOFT, "size": 11}, "yanchor": "bottom"} | place
    return {"type": "line", "line": {"color": GREY, "width": 1, "dash": "dot"}, "label": words} | ends


def published_marks(rows: Any, values: Any) -> dict:
    marker = {"symbol": "diamond-open", "color": "#1c2329", "size": 11}
    return {
        "name": "As published",
        "x": values,
        "y": rows,
        "mode": "markers",
        "marker": marker,
        "hoverinfo": "x+name",
    }


def named_rows(names: list[str]) -> dict:
    """A vertical axis with a name at 0, 1, 2 and so on, from the top down."""
    ticks = {"tickvals": list(range(len(names))), "ticktext": list(map(label, names))}
    return ticks | {"range": [len(names) - 0.5, -0.5], "showgrid": False, "fixedrange": True}
