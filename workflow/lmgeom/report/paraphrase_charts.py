"""The paraphrase study's interactive charts."""

import numpy as np
import pandas as pd
from sklearn.metrics import roc_curve

from lmgeom.paraphrase.names import CONTEXTUAL
from lmgeom.report.html.charts import GREY, chart, dots, line, named_rows, published_marks
from lmgeom.report.paraphrase_tables import BLOCKS, METHOD_NAMES, METRIC_NAMES, in_order
from lmgeom.report.pdf.style import COLOURS

_ROC_POINTS, _SCORE_BINS = 200, 6
_BLOCK_STYLES = (("Baselines", GREY), ("Use attention", COLOURS[0]), ("Supervised", COLOURS[1]))
_CHANCE = {
    "type": "line",
    "x0": 0,
    "y0": 0,
    "x1": 1,
    "y1": 1,
    "line": {"color": GREY, "width": 1, "dash": "dot"},
}
_SHOWN_AT_FIRST = ("edit", "wmd", "fgw-absolute", "default", "anchored", "fitted")


def ranking(metrics: pd.DataFrame) -> dict:
    """Each method's test figure and interval, for one model and data set."""
    rows = in_order(metrics[metrics["vectors"] == CONTEXTUAL])
    metric, traces = METRIC_NAMES[rows["metric"].iloc[0]], []
    for block, (name, colour) in zip(BLOCKS, _BLOCK_STYLES, strict=True):
        own = rows[rows["method"].isin(block)]
        traces.append(dots(name, own.index, own[["value", "low", "high"]], colour, 4))
    known = rows["published"].dropna()
    traces.append(published_marks(known.index, known))
    names = rows["method"].map(METHOD_NAMES).tolist()
    x = {"title": f"Test {metric}, with its 95% interval"}
    chance = _CHANCE | {"x0": 0.5, "x1": 0.5, "yref": "paper"}
    shapes = [chance] if metric == "AUC" else []
    return chart(
        traces, f"Test {metric} of each method", x, named_rows(names), 95 + 20 * len(names), shapes=shapes
    )


def separation(distances: pd.DataFrame) -> dict:
    """ROC curves or, for graded pairs, how the distance falls as the score rises."""
    binary, traces = "label" in distances, []
    methods = sorted(
        (name for name in METHOD_NAMES if name in distances), key=lambda m: m not in _SHOWN_AT_FIRST
    )
    for place, method in enumerate(methods):
        scored = distances.dropna(subset=method)
        gold = scored["label" if binary else "score"]
        if gold.nunique() > 1:
            x, y = (roc_points if binary else _rank_by_score)(gold, scored[method])
            visible = method in _SHOWN_AT_FIRST or "legendonly"
            traces.append(
                line(METHOD_NAMES[method], x.round(4), y.round(4), place, mode="lines", visible=visible)
            )
    if not binary:
        score = {"title": "Gold score"}
        rank = {"title": "Mean percentile of the distance", "tickformat": ".0%"}
        return chart(traces, "Rank of the distance against the gold score", score, rank, 420, legend={})
    x_axis, y_axis = (
        {"title": f"{kind} positive rate", "range": [0, 1.005], "constrain": "domain"}
        for kind in ("False", "True")
    )
    return chart(traces, "ROC curves", x_axis, y_axis, 420, shapes=[_CHANCE], legend={})


def roc_points(labels: pd.Series, distances: pd.Series) -> tuple[np.ndarray, np.ndarray]:
    """Corners of the ROC curve, thinned evenly along its length. A long step keeps both its ends."""
    false, true, _ = roc_curve(labels, -distances)
    after = np.searchsorted(false + true, np.linspace(0, 2, _ROC_POINTS))
    kept = np.unique(np.clip([after - 1, after], 0, len(false) - 1))
    return false[kept], true[kept]


def _rank_by_score(scores: pd.Series, distances: pd.Series) -> tuple[np.ndarray, np.ndarray]:
    bins = pd.cut(scores, _SCORE_BINS, labels=False)
    return scores.groupby(bins).mean().to_numpy(), distances.rank(pct=True).groupby(bins).mean().to_numpy()


def head_charts(ratings: pd.DataFrame) -> dict | None:
    """One method's layer × head map, and the α curves of its best head and of the one under the pointer."""
    ratings = ratings.dropna(subset="value").sort_values(["layer", "head", "alpha"])
    if ratings.empty:
        return None
    metric = f"Dev {METRIC_NAMES[ratings['metric'].iloc[0]]}"
    curves = ratings.pivot(index=["layer", "head"], columns="alpha", values="value").round(4)
    peaks = ratings.loc[ratings.groupby(["layer", "head"])["value"].idxmax()].set_index(["layer", "head"])
    grid, (layer, head) = peaks["value"].unstack().round(4), peaks["value"].idxmax()
    heat = {
        "type": "heatmap",
        "x": grid.columns,
        "y": grid.index,
        "z": grid.to_numpy(),
        "customdata": peaks["alpha"].unstack().to_numpy(),
        "colorscale": "Viridis",
        "colorbar": {"thickness": 10, "outlinewidth": 0, "title": {"text": metric, "side": "right"}},
        "xgap": 1,
        "ygap": 1,
        "hoverongaps": False,
        "hovertemplate": f"Head %{{y}}/%{{x}}<br>{metric} %{{z:.4f}} at α %{{customdata}}<extra></extra>",
    }
    axis = {"type": "category", "showgrid": False, "fixedrange": True}
    alphas = [f"{alpha:g}" for alpha in curves.columns]
    lines = [
        line(f"Best head, {layer}/{head}", alphas, curves.loc[layer, head], 0),
        line("Median head", alphas, curves.median().round(4), 0, line={"color": GREY, "dash": "dot"}),
        line("", alphas, [], 1),
    ]
    margin = 0.05 * np.ptp(ratings["value"]) + 0.001
    y = {"title": metric, "range": [ratings["value"].min() - margin, ratings["value"].max() + margin]}
    by_head = {"{}/{}".format(*key): curve for key, curve in curves.iterrows()}
    return {
        "map": chart(
            [heat], f"{metric} by layer and head", axis | {"title": "Head"}, axis | {"title": "Layer"}
        )
        | {"curves": by_head},
        "alpha": chart(lines, f"{metric} against α", {"title": "α (grid points)", "type": "category"}, y),
    }
