"""Tables of what models know of an entity beyond its spelling, each at the config's layer."""

import pandas as pd

from lmgeom.report.views.entities.controls import in_blocks
from lmgeom.report.views.entities.results import GROUPS, EntityResults, interval, where
from lmgeom.report.views.table import Table


def unseen(results: EntityResults) -> Table:
    caption = (
        "Mentions nearest to their own entity, in per cent, when its centroid holds no mention of the same "
        "name; with 95% intervals over entities. A name is graded by the character trigrams that it shares "
        "with another of its entity's: all, half or more, some, or none. The baseline puts character n-grams "
        "in place of the model."
    )
    return _by_group(results, "unseen", "ngrams", "N-grams", caption)


def shared(results: EntityResults) -> Table:
    caption = (
        "Accuracy, in per cent, among the entities that share a name; with 95% intervals over names. "
        "Ambiguity is the entropy of a name's entities: under half a bit, under one, or more. The baseline "
        "always guesses the commonest."
    )
    return _by_group(results, "shared", "commonest", "Commonest", caption)


def _by_group(results: EntityResults, name: str, baseline: str, heading: str, caption: str) -> Table:
    rows = [
        [model, GROUPS[group], found["mentions"].iloc[0]]
        + [interval(where(found, metric=metric), "accuracy") for metric in results.compared_metrics]
        + [interval(found, baseline), 100 * found["chance"].iloc[0]]
        for (model, group), found in results.at_main_layers(name).groupby(["model", "group"], sort=False)
    ]
    shares = [*map(str.capitalize, results.compared_metrics), heading]
    cells = pd.DataFrame(rows, columns=["Model", "Group", "Mentions", *shares, "Chance"])
    return _table(cells, caption, dict.fromkeys(shares, "") | {"Mentions": ",d", "Chance": ".1f"})


def metrics(results: EntityResults) -> Table:
    summary = results.at_main_layers("summary", condition="written", measure="leave_one_out", kind="entity")
    dominance, rows = results.at_main_layers("dominance"), []
    for (model, layer), found in summary.groupby(["model", "layer"], sort=False):
        shares = [interval(where(found, metric=metric), "cohesion") for metric in results.metrics]
        rows.append([model, layer, *shares, interval(where(dominance, model=model), "share")])
    headings = [*map(str.capitalize, results.metrics), "Three dimensions"]
    caption = (
        "Entities' mean leave-one-out cohesion under each metric, and the part of the variance that the "
        "three largest dimensions hold, in per cent with 95% intervals. Standardising gives each dimension "
        "mean 0 and variance 1, then takes the cosine."
    )
    cells = pd.DataFrame(rows, columns=["Model", "Layer", *headings])
    return Table(cells, caption, {"Layer": "d"} | dict.fromkeys(headings, ""))


def subspace(results: EntityResults) -> Table:
    rows, found = [], results.at_main_layers("subspace")
    for (model, count), own in found.groupby(["model", "dimensions"], sort=False):
        fitted = own[own["projection"] != "principal"]
        parts = (where(fitted, names="seen"), where(fitted, names="unseen"))
        control = where(own, projection="principal", names="unseen")
        label = f"all {count}" if (own["projection"] == "whole").any() else str(count)
        rows.append([model, label, *(interval(part, "accuracy") for part in (*parts, control))])
    headings = ["Dimensions", "Name seen", "Name unseen", "Unseen, principal"]
    caption = (
        "Mentions nearest to their own entity, in per cent with 95% intervals, in so many discriminant "
        "dimensions. These are fitted on half of the entities and judged on the others. The last column "
        "takes principal components instead."
    )
    return _table(pd.DataFrame(rows, columns=["Model", *headings]), caption, dict.fromkeys(headings, ""))


def agreement(results: EntityResults) -> Table:
    """Each model against its own first hidden state, and against the models after it."""
    found, rows = results.at_main_layers("agreement"), []
    main = results.at_main_layers("summary").groupby("model")["layer"].first()
    for place, model in enumerate(results.models):
        own = where(found, model=model)
        others = [(other, main[other]) for other in results.models[place + 1 :]]
        for other, layer in [(model, where(own, other_model=model)["other_layer"].min()), *others]:
            pair = where(own, other_model=other, other_layer=layer)
            if len(pair) and (other, layer) != (model, main[model]):
                figures = [
                    interval(where(pair, metric=each), "agreement") for each in results.compared_metrics
                ]
                rows.append([f"{model}, {main[model]}", f"{other}, {layer}", *figures])
    headings = list(map(str.capitalize, results.compared_metrics))
    caption = (
        "Agreement of two hidden states on the distances among entities' centroids: Spearman's ρ × 100, with "
        "95% jackknife intervals over entities."
    )
    cells = pd.DataFrame(rows, columns=["Model, layer", "Against", *headings])
    return _table(cells, caption, dict.fromkeys(headings, ""))


def _table(cells: pd.DataFrame, caption: str, formats: dict) -> Table:
    return in_blocks(
        cells, caption if len(cells) else f"{caption} This sample has nothing to judge.", formats
    )
