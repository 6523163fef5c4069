"""What the paraphrase study's charts show."""

import numpy as np
import pandas as pd
from sklearn.metrics import roc_curve

from lmgeom.report.views.paraphrase.results import BLOCKS, METRICS, contextual, full_titles, in_order
from lmgeom.report.views.plot import Plot
from lmgeom.report.views.table import text

_ROC_POINTS, _SCORE_BINS = 200, 6


def ranking(metrics: pd.DataFrame) -> Plot:
    """Each method's test figure and interval, for one model and data set."""
    rows = in_order(contextual(metrics))
    metric = METRICS[rows["metric"].iloc[0]]
    marks = rows[["title", "value", "low", "high", "published"]].assign(series=rows["block"].map(BLOCKS))
    return Plot(marks, f"Test {metric} of each method", f"Test {metric}, with its 95% interval", "")


def separation(metrics: pd.DataFrame, distances: pd.DataFrame) -> Plot | None:
    """ROC curves or, for graded pairs, how the distance falls as the score rises."""
    metric, curves = metrics["metric"].iloc[0], []
    if metric == "accuracy":
        return None
    gold, points = ("label", roc_points) if metric == "auc" else ("score", _rank_by_score)
    for row in in_order(contextual(metrics)).dropna(subset="value").itertuples():
        scored = distances.dropna(subset=row.method)
        x, y = points(scored[gold].astype(float), scored[row.method])
        curves.append(pd.DataFrame({"method": row.method, "series": row.title, "x": x, "value": y}))
    if not curves:
        return None
    if metric == "auc":
        return Plot(pd.concat(curves), "ROC curves", "False positive rate", "True positive rate")
    title = "Rank of the distance against the gold score"
    return Plot(pd.concat(curves), title, "Gold score", "Mean percentile of the distance")


def roc_points(labels: pd.Series, distances: pd.Series) -> tuple[np.ndarray, np.ndarray]:
    """Corners of the ROC curve, thinned evenly along its length. A long step keeps both its ends."""
    false, true, _ = roc_curve(labels, -distances)
    after = np.searchsorted(false + true, np.linspace(0, 2, _ROC_POINTS))
    kept = np.unique(np.clip([after - 1, after], 0, len(false) - 1))
    return false[kept], true[kept]


def _rank_by_score(scores: pd.Series, distances: pd.Series) -> tuple[np.ndarray, np.ndarray]:
    bins = pd.cut(scores, _SCORE_BINS, labels=False)
    return scores.groupby(bins).mean().to_numpy(), distances.rank(pct=True).groupby(bins).mean().to_numpy()


def alpha_curves(heads: pd.DataFrame) -> Plot:
    """A `panel` for each method of one model and data set, and a `series` for each head across α.

    `x` is categorical, in the grid's order, and `best` marks a method's best head.
    """
    heads = heads.dropna(subset="value").reset_index(drop=True)
    alphas = {alpha: text(alpha, "g") for alpha in heads["alpha"].sort_values().unique()}
    rows = pd.DataFrame({"panel": full_titles(heads), "series": heads["candidate"], "value": heads["value"]})
    rows["x"] = pd.Categorical(heads["alpha"].map(alphas), alphas.values())
    peak = rows.groupby("panel")["value"].transform("idxmax")
    rows["best"] = rows["series"] == rows["series"][peak].to_numpy()
    metric = f"Dev {METRICS[heads['metric'].iloc[0]]}" if len(heads) else ""
    return Plot(rows, f"{metric} against α", "α (grid points, evenly spaced)", metric)


def head_map(curves: Plot) -> Plot:
    """Each of `alpha_curves` at its best `alpha`, placed at the categories `x`, a head, and `y`, a layer.

    A whole layer, or a range of layers, has the head "all".
    """
    rows = curves.rows.loc[curves.rows.groupby(["panel", "series"], sort=False)["value"].idxmax()]
    places = rows["series"].str.extract(r"([^/]*)/?(.*)").replace("", "all")
    axes = {
        axis: pd.Categorical(
            names, sorted(set(names), key=lambda name: (not name.isdigit(), len(name), name))
        )
        for axis, names in (("y", places[0]), ("x", places[1]))
    }
    return Plot(rows.assign(alpha=rows["x"], **axes), f"{curves.y} by layer and head", "Head", "Layer")


def grid(panel: pd.DataFrame, column: str) -> pd.DataFrame:
    """One panel of `head_map`, with a row for each layer."""
    cells = panel.pivot(index="y", columns="x", values=column)
    return cells.sort_index().sort_index(axis=1)
