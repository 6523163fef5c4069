"""The tables that only the page has room for."""

from dataclasses import replace

import pandas as pd

from lmgeom.paraphrase.names import WHOLE_SET
from lmgeom.report.views.paraphrase.results import METRICS, ParaphraseResults, full_titles, in_order
from lmgeom.report.views.paraphrase.tables import heading, headings, intervals, with_intervals
from lmgeom.report.views.table import Table, text

MOST_CATEGORIES = 30


def main_metric(results: ParaphraseResults, metrics: pd.DataFrame) -> Table:
    """One model on one data set, beside any `published` figures."""
    table, rows = with_intervals(results, metrics), in_order(metrics)
    caption = table.caption
    if rows["calibration_error"].notna().any():
        table.cells["Calibration error"] = rows["calibration_error"]
    if rows["published"].notna().any():
        table.cells.insert(2, "Published", rows["published"])
        caption += " Published figures are from Table 1 of Yamagiwa, Yokoi and Shimodaira (IBIS 2021)."
    formats = {**table.formats, "Published": ".4f", "Calibration error": ".3f"}
    return replace(table, caption=caption, formats=formats)


def across_categories(breakdown: pd.DataFrame, metrics: pd.DataFrame) -> Table | None:
    """The main metric of one model on one data set, with a column for each of its largest categories."""
    methods, rows, sizes = _categories(breakdown, metrics)
    metric = methods["metric"].iloc[0]
    if metric == "auc" and (rows["metric"] == "accuracy").any():
        ranked = rows["category"].isin(rows["category"][rows["metric"] == "auc"])
        rows = rows[rows["metric"] == ranked.map({True: "auc", False: "accuracy"})]  # for one label
    else:
        rows = rows[rows["metric"] == metric]
    rows = rows[rows["category"].isin(sizes.index.drop(WHOLE_SET, errors="ignore"))]
    if rows.empty:
        return None
    rows = rows.assign(column=headings(rows["category"], ["Method"]))
    kinds = rows.drop_duplicates("column").set_index("column")
    figures = rows.pivot(index="row", columns="column", values="value")[kinds.index]
    lines = [kinds["metric"].map(heading), kinds["category"].map(sizes).map("{:,} pairs".format)]
    return Table(
        methods[["Method"]].join(figures),
        "Each category is judged on its own pairs. The intervals are under “Every metric”.",
        dict.fromkeys(figures, ".3f"),
        subheadings=[line.to_dict() for line in lines],
    )


def _categories(
    breakdown: pd.DataFrame, metrics: pd.DataFrame
) -> tuple[pd.DataFrame, pd.DataFrame, pd.Series]:
    """The methods; their figures, each with its method's `row`; and the sizes of the largest categories."""
    methods = in_order(metrics).assign(Method=full_titles)
    rows = methods[["model", "dataset", "vectors", "method"]].reset_index(names="row").merge(breakdown)
    sizes = rows.groupby("category", sort=False)["pairs"].max()
    return methods, rows, sizes[sizes.rank(method="first", ascending=False) <= 1 + MOST_CATEGORIES]


def by_category(breakdown: pd.DataFrame, metrics: pd.DataFrame) -> dict[str, Table]:
    """Every metric of one model on one data set: for the whole set, then for its largest categories."""
    (methods, rows, sizes), tables = _categories(breakdown, metrics), {}
    for category, size in sizes.items():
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
        if category == WHOLE_SET and rows["category"].nunique() > len(sizes):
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
        "A seeded sample of each dev sweep, solved again by a reference built on POT, the Python Optimal "
        "Transport library. The problem is not convex, "
        "so two solvers may now and then reach different local optima."
    )
    return Table(cells, caption, {"Problems": ",d", "Agree": ".1%", "Largest gap": ".1e"})
