"""The tables that only the page has room for."""

from dataclasses import replace

import pandas as pd

from lmgeom.paraphrase.names import WHOLE_SET
from lmgeom.report.views.paraphrase.results import METRICS, ParaphraseResults, full_titles, in_order
from lmgeom.report.views.paraphrase.tables import heading, intervals, with_intervals
from lmgeom.report.views.table import Table, text

MOST_CATEGORIES = 30


def main_metric(results: ParaphraseResults, metrics: pd.DataFrame) -> Table:
    """One model on one data set, beside any `published` figures."""
    table, published = with_intervals(results, metrics), in_order(metrics)["published"]
    if published.isna().all():
        return table
    table.cells.insert(2, "Published", published)
    source = " Published figures are from Table 1 of Yamagiwa, Yokoi and Shimodaira (IBIS 2021)."
    return replace(table, caption=table.caption + source, formats={**table.formats, "Published": ".4f"})


def by_category(breakdown: pd.DataFrame, metrics: pd.DataFrame) -> dict[str, Table]:
    """Every metric of one model on one data set: for the whole set, then for its largest categories."""
    methods = in_order(metrics)
    methods = methods[["model", "dataset", "vectors", "method"]].assign(Method=full_titles(methods))
    rows, tables = methods.reset_index(names="row").merge(breakdown), {}
    sizes = rows.groupby("category", sort=False)["pairs"].max()
    for category, size in sizes[sizes.rank(method="first", ascending=False) <= 1 + MOST_CATEGORIES].items():
        own = rows[rows["category"] == category]
        cell = (
            own["value"].map(lambda value: text(value, ".3f"))
            + " "
            + intervals(own["low"], own["high"]).fillna("")
        )
        figures = own.assign(cell=cell.str.strip()).pivot(index="row", columns="metric", values="cell")
        figures = figures.filter(list(METRICS)).rename(columns=heading)
        notes = [f"{size:,} pairs, with 95% intervals."]
        if "Accuracy" in figures:
            notes.append("Accuracy and F1 are at the threshold with the best accuracy on dev.")
        notes += [f"Intervals are missing: {note}." for note in own["why_no_interval"].unique() if note]
        if category == WHOLE_SET and len(sizes) > 1 + MOST_CATEGORIES:
            notes.append(
                f"The page has the {MOST_CATEGORIES} largest categories; breakdown.tsv has them all."
            )
        cells = methods[["Method"]].join(figures)
        tables[category] = Table(cells, " ".join(notes), dict.fromkeys(figures, ""))
    return tables


def differences(results: ParaphraseResults, metrics: pd.DataFrame) -> Table:
    """Each method of one model against each other one, on one data set."""
    methods = in_order(metrics)
    rows = [row for _, row in methods.iterrows()]
    found = {str(number): [results.comparison(a, b) for a in rows] for number, b in enumerate(rows, 1)}
    figures = pd.DataFrame({name: [cell["difference"] for cell in cells] for name, cells in found.items()})
    bold = {(row, name) for name in found for row, cell in enumerate(found[name]) if cell["significant"]}
    figures.insert(0, "Method", [f"{n}. {title}" for n, title in enumerate(full_titles(methods), 1)])
    caption = (
        f"The row's {METRICS[methods['metric'].iloc[0]]} less the column's, on the pairs that both score. "
        "Bold is significant at 5% after Holm's correction for all comparisons on this data set. "
        "comparisons.tsv has the intervals, the other metrics and the comparisons between models."
    )
    return Table(figures, caption, dict.fromkeys(found, "+.3f"), bold)


def counts(metrics: pd.DataFrame, selection: pd.DataFrame) -> Table:
    names = {
        "model": "Model",
        "dataset": "Data set",
        "split": "Split",
        "pairs": "Pairs",
        "unscored": "Unscored",
    }
    names |= {"unread": "Partly unread", "capped": "Step-capped", "also_in_dev": "Also in dev"}
    splits = [rows.assign(split=name) for name, rows in (("dev", selection), ("test", metrics)) if len(rows)]
    rows = pd.concat(splits).reindex(columns=list(names))
    rows["pairs"] += rows["unscored"]
    cells = rows.groupby(list(names)[:3], sort=False, as_index=False).max().rename(columns=names)
    caption = (
        "Counts are for the method that has most. An unscored pair, such as one with an empty sentence, is "
        "left out of that method's figure. A partly unread pair has a word that the model or vector file "
        "lacks. A step-capped pair has a solve that stopped at the limit, and keeps its last value."
    )
    return Table(cells, caption, dict.fromkeys(cells.columns[3:], ",.0f"))


def audit(agreement: pd.DataFrame) -> Table:
    cells = agreement.set_axis(["Sweep", "Problems", "Agree", "Largest gap"], axis=1)
    caption = (
        "A seeded sample of each dev sweep, solved again by a reference built on POT. The problem is not "
        "convex, so two solvers may now and then reach different local optima."
    )
    return Table(cells, caption, {"Problems": ",d", "Agree": ".1%", "Largest gap": ".1e"})
