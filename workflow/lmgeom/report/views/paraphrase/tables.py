"""The paraphrase study's tables for papers."""

import math
from collections.abc import Mapping
from dataclasses import replace

import pandas as pd

from lmgeom.report.views.paraphrase.leaders import leaders
from lmgeom.report.views.paraphrase.notes import measured, notes
from lmgeom.report.views.paraphrase.results import (
    BLOCKS,
    METRICS,
    ParaphraseResults,
    block_starts,
    contextual,
    first,
    full_titles,
    in_order,
    rank,
    vector_names,
)
from lmgeom.report.views.table import Table, text

_SHORT = {"auc": "AUC", "accuracy": "Acc.", "spearman": "ρ"}


def benchmark(results: ParaphraseResults) -> Table:
    """Every method of every model, with a column for each data set."""
    metrics = results.metrics
    models = metrics["model"].unique()
    shown = metrics.assign(
        model=metrics["model"].where(metrics["uses_model"], ""), title=full_titles(metrics)
    )
    shown = shown.drop_duplicates(["dataset", "model", "vectors", "method"])
    shown = shown.sort_values("model", key=lambda names: names.map(["", *models].index), kind="stable")
    shown = shown.assign(Block=shown["block"].map(BLOCKS), Model=shown["model"], Method=shown["title"])
    labels = ["Block", "Model", "Method"] if len(models) > 1 else ["Block", "Method"]
    shown["column"] = headings(shown["dataset"], labels)
    margins = ((shown["high"] - shown["low"]) / 2).groupby(shown["column"])
    digits = margins.median().map(_digits).to_dict()
    widest = {name: f"±{margin:.{digits[name]}f}" for name, margin in margins.max().dropna().items()}
    names = dict(zip(shown["column"], shown["metric"].map(_SHORT), strict=True))
    opening = "Test results" + (f" with {models[0]}" if len(models) == 1 else "")
    opening += ". ρ is Spearman's." if "ρ" in names.values() else "."
    if widest:
        opening += " Under each metric is half of its widest 95% interval."
    columns = list(headings(pd.Series(metrics["dataset"].unique()), labels))
    table = _by_method(
        results, shown, labels, ["model", "vectors", "method"], {c: digits[c] for c in columns}
    )
    subheadings = [line for line in (names, widest) if line]
    return replace(
        table, caption=opening, notes=notes(metrics), spanning=labels[:-1], subheadings=subheadings
    )


def auc(results: ParaphraseResults) -> Table:
    """The slides' Table 1."""
    shown = first(results.metrics, "model", "dataset")
    opening = (
        f"Test {measured(shown)}, by source of word vectors, with {shown['model'].iloc[0]}. FGW is "
        "equation 5 of Yamagiwa et al. (2021) with hidden states, and their equation 6 with static vectors."
    )
    shown = shown.assign(column=headings(vector_names(shown), ["Method"]), Method=shown["title"])
    table = _by_method(results, shown, ["Method"], ["method"], dict.fromkeys(shown["column"], 4))
    return replace(table, caption=opening, notes=notes(shown))


def comparison(results: ParaphraseResults) -> Table:
    """Every model on every data set; a single column has room for its intervals."""
    shown, labels = contextual(results.metrics), ["Data set", "Method"]
    if shown["model"].nunique() == shown["dataset"].nunique() == 1:
        return with_intervals(results, shown)
    shown = shown.assign(column=headings(shown["model"], labels), Method=shown["title"])
    shown["Data set"] = shown["dataset"]
    table = _by_method(results, shown, labels, ["dataset", "method"], dict.fromkeys(shown["column"], 4))
    opening, margin = f"Test {measured(shown)}.", ((shown["high"] - shown["low"]) / 2).max()
    if pd.notna(margin):
        opening += f" No 95% interval is wider than ±{margin:.3f}."
    return replace(table, caption=opening, notes=notes(shown), grouped=["Data set"])


def with_intervals(results: ParaphraseResults, metrics: pd.DataFrame) -> Table:
    """One model on one data set."""
    rows = in_order(metrics)
    name, gains = heading(rows["metric"].iloc[0]), rows[rows["method"] != "wmd"]
    figures = {
        name: rows["value"],
        "95% interval": intervals(rows["low"], rows["high"]),
        "Gain over WMD": gains["gain"],
        "95% interval of gain": intervals(gains["gain_low"], gains["gain_high"]),
    }
    opening = (
        f"Test {measured(rows)} with {rows['model'].iloc[0]}. "
        "Intervals come from resamples that keep together the pairs that share a sentence."
    )
    return Table(
        pd.DataFrame({"Method": full_titles(rows)} | figures),
        opening,
        dict.fromkeys(figures, ".4f") | {"Gain over WMD": "+.4f"},
        {(row, name) for row in leaders(results, rows)},
        block_starts(rows),
        notes=notes(rows),
    )


def selection(results: ParaphraseResults) -> Table:
    return choices(first(results.read("selection"), "model", "dataset"))


def choices(selected: pd.DataFrame) -> Table:
    """The slides' Table 2, for one model and data set."""
    if selected.empty:
        return Table(pd.DataFrame(columns=["Method", "Layer/head/α"]), "No method was tuned on dev.")
    rows = in_order(selected)
    model, dataset, metric = rows.iloc[0][["model", "dataset", "metric"]]
    cells = {
        "Method": rows["title"],
        "Vectors": vector_names(rows),
        "Layer/head/α": rows["choice"].str.replace(r"(?<=\d) (?=[\d-]+/)", ", ", regex=True),
        "Dev": rows["value"],
        "Held out": rows["cross_validated"],
    }
    opening = (
        f"The heads of {model} and the α chosen on {dataset} dev; several heads are averaged. "
        f"Beside them is the {METRICS.get(metric, metric)} on all of dev, and on held-out folds of it."
    )
    formats = {"Dev": ".4f", "Held out": ".4f"}
    return Table(pd.DataFrame(cells), opening, formats, rules=block_starts(rows), wrap={"Layer/head/α": 0.3})


def heading(metric: str) -> str:
    return METRICS[metric][0].upper() + METRICS[metric][1:]


def intervals(low: pd.Series, high: pd.Series) -> pd.Series:
    ends = [f"[{text(a, '.3f')}, {text(b, '.3f')}]" for a, b in zip(low, high, strict=True)]
    return pd.Series(ends, low.index, object).where(low.notna())


def _by_method(
    results: ParaphraseResults,
    shown: pd.DataFrame,
    labels: list[str],
    keys: list[str],
    digits: Mapping[str, int],
) -> Table:
    """A row for each value of `keys`, named by `labels`. Each value goes in its `column`, one of `digits`."""
    sections = pd.factorize(shown["dataset"])[0] if "dataset" in keys else 0
    shown = shown.assign(section=len(BLOCKS) * sections + shown["block"].map(rank))
    shown = shown.sort_values("section", kind="stable", ignore_index=True)
    shown["row"] = shown.groupby(keys, sort=False).ngroup()
    rows = shown.drop_duplicates("row").set_index("row")
    values = shown.pivot(index="row", columns="column", values="value")[list(digits)]
    bold = {
        (shown.at[index, "row"], column)
        for (_, column), rivals in shown.groupby(["dataset", "column"])
        for index in leaders(results, rivals, digits[column])
    }
    rules = list(rows.drop_duplicates("section").index)
    return Table(rows[labels].join(values), "", {name: f".{n}f" for name, n in digits.items()}, bold, rules)


def headings(names: pd.Series, labels: list[str]) -> pd.Series:
    """A user's name for a column, kept apart from the columns that name the rows."""
    return names.map(lambda name: f"“{name}”" if name in labels else name)


def _digits(margin: float) -> int:
    """Two for an interval of ±0.03 or wider, or for none; three down to ±0.003; then four."""
    return min(max(math.ceil(-math.log10(margin / 3)), 2), 4) if margin > 0 else 2


TABLES = {make.__name__: make for make in (auc, selection, comparison, benchmark)}
