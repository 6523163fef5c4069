"""What models know of an entity beyond its spelling, at every layer.

Curves stand in a grid by `row` and `panel`. A `baseline` is a series that no model made.
"""

import pandas as pd

from lmgeom.report.views.entities.plots import along_layers
from lmgeom.report.views.entities.results import GROUPS, METRICS, EntityResults, per_cent
from lmgeom.report.views.plot import Plot

_RIGHT = "Nearest to their own entity (%)"
_PLACE = ["model", "layer", "depth"]


def unseen(results: EntityResults) -> Plot:
    rows = _by_group(results, "unseen", {"ngrams": "Character n-grams", "chance": "Chance"})
    return along_layers(results, rows, "Mentions under an unseen name", _RIGHT)


def shared(results: EntityResults) -> Plot:
    rows = _by_group(results, "shared", {"commonest": "Commonest entity", "chance": "Chance"})
    return along_layers(results, rows, "Mentions under a shared name", _RIGHT)


def _by_group(results: EntityResults, name: str, baselines: dict[str, str]) -> pd.DataFrame:
    found = results.everything(name)
    found = found[found["metric"].isin(results.compared_metrics)]
    grid = found[_PLACE].assign(row=found["metric"].str.capitalize(), panel=found["group"].map(GROUPS))
    first = grid[grid["model"] == results.model]
    flat = [
        first.assign(model=label, value=100 * found[column].reindex(first.index), baseline=True)
        for column, label in baselines.items()
    ]
    return pd.concat(
        [grid.join(per_cent(found, "accuracy")).assign(baseline=False), *flat], ignore_index=True
    )


def metrics(results: EntityResults) -> Plot:
    summary = results.everything("summary", condition="written", measure="leave_one_out", kind="entity")
    dominance = results.everything("dominance")
    parts = [
        summary[_PLACE]
        .join(per_cent(summary, "cohesion"))
        .assign(panel=summary["metric"].str.capitalize() + " cohesion"),
        dominance[_PLACE].join(per_cent(dominance, "share")).assign(panel="Variance in 3 dimensions"),
    ]
    rows = pd.concat(parts, ignore_index=True).assign(row="", baseline=False)
    return along_layers(results, rows, "Entities' leave-one-out cohesion by metric", "Per cent")


def subspace(results: EntityResults) -> Plot:
    """At the first, middle and last of each model's measured hidden states."""
    found, parts = results.everything("subspace", projection="discriminant"), []
    layers = found.groupby("model")["layer"]
    for panel, quantile in {"First": 0, "Middle": 0.5, "Last": 1}.items():
        part = found[found["layer"] == found["model"].map(layers.quantile(quantile, "lower"))]
        labels = {"row": "Name " + part["names"], "panel": f"{panel} hidden state", "series": part["model"]}
        parts.append(per_cent(part, "accuracy").assign(**labels, x=part["dimensions"], layer=part["layer"]))
    rows = pd.concat(parts).drop_duplicates(["row", "series", "layer", "x"], keep="last")
    rows = rows.assign(baseline=False, sparse=False)
    return Plot(rows, "The entity subspace, on other entities", "Discriminant dimensions", _RIGHT, log_x=True)


def agreement(results: EntityResults) -> Plot:
    """A `panel` for each metric, in which `x` and `y` count the hidden states of all models in turn."""
    found = results.everything("agreement")
    found = found[found["metric"].isin(results.compared_metrics)]
    states = pd.MultiIndex.from_frame(found[["model", "layer"]]).unique()
    x, y = (
        states.get_indexer(pd.MultiIndex.from_frame(found[[f"{p}model", f"{p}layer"]]))
        for p in ("", "other_")
    )
    rows = (per_cent(found, "agreement") / 100).assign(panel=found["metric"].map(METRICS), x=x, y=y)
    rows = rows.join(found[["model", "layer"]])
    return Plot(
        rows, "Agreement on the distances among entities", "Hidden states, from the first", "Spearman's ρ"
    )


CURVES = unseen, shared, metrics, subspace
