"""Tables that test the published comparison: controls, breakdowns, ambiguous names and other models."""

from collections.abc import Collection

import pandas as pd

from lmgeom.report.views.entities.results import CONDITIONS, KINDS, MEASURES, EntityResults, interval, where
from lmgeom.report.views.table import Table, best

_GROUPINGS = {"type": "Type", "size": "Size", "forms": "Surface forms", "subwords": "Subwords"}


def controls(results: EntityResults) -> Table:
    summary, gaps = results.main("summary"), results.main("gaps")
    rows = []
    for condition in sorted(set(summary["condition"]), reverse=True):
        for measure in summary["measure"].unique():
            key = {"condition": condition, "measure": measure}
            shares = [interval(where(summary, **key, kind=kind)) for kind in KINDS]
            rows.append((CONDITIONS[condition], MEASURES[measure], *shares, interval(where(gaps, **key))))
    cells = pd.DataFrame(rows, columns=["Mentions", "Measure", *KINDS.values(), "Gap"])
    matched = where(summary, measure="size_matched").iloc[0]
    caption = (
        f"Clusters with 100% cohesion, in per cent, with 95% intervals over clusters ({results.setting}). "
        "Each measure adds a control to the one above: a vector is left out of its own centroid; every "
        f"cluster is cut to {matched['vectors'] // matched['clusters']} members; there are as many word "
        "clusters as entities."
    )
    return in_blocks(cells, caption, dict.fromkeys([*KINDS.values(), "Gap"], ""))


def breakdowns(results: EntityResults) -> Table:
    rows = []
    written = results.main("breakdowns", condition="written")
    measures = list(MEASURES)[:3]
    for (by, kind, group), found in written.groupby(["by", "kind", "group"], sort=False):
        if kind == "entity" or by not in ("type", "forms"):
            shares = found.set_index("measure")["perfect"].reindex(measures) * 100
            rows.append((_GROUPINGS[by], KINDS[kind], group, found["clusters"].max(), *shares))
    headings = [MEASURES[measure] for measure in measures]
    cells = pd.DataFrame(rows, columns=["By", "Kind", "Group", "Clusters", *headings])
    caption = f"Clusters with 100% cohesion, in per cent, by group; mentions as written ({results.setting})."
    return in_blocks(cells, caption, {"Clusters": ",d"} | dict.fromkeys(headings, ".1f"))


def ambiguous(results: EntityResults) -> Table:
    headings = {"commonest": "Commonest", "among_namesakes": "Among namesakes", "among_all": "Among all"}
    rows = []
    for model, names in results.of_models("ambiguous", expression="name").groupby("model", sort=False):
        mentions = names["mentions"].sum()
        accuracies = names["mentions"] @ names[list(headings)] / mentions * 100
        rows.append((model, len(names), mentions, *accuracies))
    cells = pd.DataFrame(rows, columns=["Model", "Names", "Mentions", *headings.values()])
    caption = (
        "Accuracy, in per cent, on names that several entities share: of always guessing a name's commonest "
        "entity, and of the nearest leave-one-out centroid among its entities and among all clusters."
    )
    formats = dict.fromkeys(["Names", "Mentions"], ",d") | dict.fromkeys(headings.values(), ".1f")
    by_model = cells[list(headings.values())].T
    bold = {(int(row), str(column)) for column, row in best(by_model, by_model.columns, digits=1)}
    return Table(cells, caption if rows else f"{caption} There are no such names.", formats, bold)


def models(results: EntityResults) -> Table:
    summary = results.of_models("summary", condition="written")
    shares = summary.set_index(["kind", "model", "layer", "measure"])["perfect"].unstack() * 100
    shares = shares.reindex(columns=list(MEASURES)).rename(columns=MEASURES)
    purity = results.of_models("purity", condition="written", measure="leave_one_out")
    shares["F1"] = purity.set_index(["kind", "model", "layer"])["f1"] * 100
    cells = shares.reindex(results.models, level="model").reset_index(names=["Kind", "Model", "Layer"])
    bold = set()
    for _, block in cells.groupby("Kind") if len(results.models) > 1 else ():
        bold |= best(block, shares.columns, digits=1)
    cells["Kind"] = cells["Kind"].map({"entity": "Entities", "word": "Words"})
    caption = (
        "Models compared on the same clusters, with mentions as written: clusters with 100% cohesion by each "
        "measure, and the F1 of leave-one-out purity and inverse purity, all in per cent."
    )
    return in_blocks(cells, caption, {"Layer": "d"} | dict.fromkeys(shares.columns, ".1f"), bold)


def in_blocks(cells: pd.DataFrame, caption: str, formats: dict, bold: Collection = ()) -> Table:
    """Rule off the runs of the first column, and name each once, as each kind within it."""
    first = cells.columns[0]
    rules = list(cells.index[~cells[first].duplicated()])
    return Table(cells, caption, formats, bold, rules, grouped=[first, "Kind"])
