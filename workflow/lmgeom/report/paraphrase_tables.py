"""The paraphrase study's tables."""

from collections.abc import Sequence

import pandas as pd

from lmgeom.paraphrase.names import CONTEXTUAL
from lmgeom.report.views.table import Table, best

# Methods that take nothing from these labels; those that choose heads on dev; the one that learns weights.
BLOCKS = [
    {
        "edit": "Word edit distance",
        "cosine": "Mean-vector cosine",
        "bertscore": "BERTScore",
        "wmd": "WMD",
        "wrd": "WRD",
    },
    {
        "fgw-absolute": "FGW, absolute loss",
        "fgw-squared": "FGW, squared loss",
        "wsmd": "WSMD",
        "default": "Anchored, default",
        "anchored": "Anchored",
    },
    {"fitted": "Fitted (supervised)"},
]
METHOD_NAMES = {method: name for block in BLOCKS for method, name in block.items()}
METRIC_NAMES = {"auc": "AUC", "spearman": "Spearman's ρ"}


def first(results: pd.DataFrame, *columns: str) -> pd.DataFrame:
    """The rows of the first model, data set and so on."""
    for column in columns:
        results = results[results[column].isin(results[column][:1])]
    return results


def in_order(results: pd.DataFrame) -> pd.DataFrame:
    """The rows in the order of `BLOCKS`, numbered afresh."""
    place = {method: number for number, method in enumerate(METHOD_NAMES)}
    return results.sort_values("method", key=lambda names: names.map(place), kind="stable", ignore_index=True)


def distinct_terms(heads: pd.DataFrame) -> pd.DataFrame:
    """The single heads of the fitted method are those of the anchored one."""
    return heads[heads["method"] != "fitted"] if "anchored" in set(heads["method"]) else heads


def auc_table(metrics: pd.DataFrame) -> Table:
    """The slides' Table 1."""
    shown = first(metrics, "model", "dataset")
    model, dataset, metric = shown.iloc[0][["model", "dataset", "metric"]]
    caption = (
        f"Test {METRIC_NAMES[metric]} on {dataset}, by source of word vectors, with {model}. "
        "FGW is equation 5 of Yamagiwa et al. (2021) with hidden states, and their equation 6 with static "
        "vectors."
    )
    return _by_method(shown.assign(column=vector_names(shown)), caption + _notes(shown))


def comparison_table(metrics: pd.DataFrame) -> Table:
    """Every model on every data set; a single column has room for its intervals."""
    shown = metrics[metrics["vectors"] == CONTEXTUAL]
    sets = shown.drop_duplicates("dataset")
    measured = ", ".join(f"{METRIC_NAMES[row.metric]} on {row.dataset}" for row in sets.itertuples())
    if shown["model"].nunique() == len(sets) == 1:
        return _with_intervals(shown, f"Test {measured} with {shown['model'].iloc[0]}")
    blocks = [
        _by_method(rows.assign(column=rows["model"]), "") for _, rows in shown.groupby("dataset", sort=False)
    ]
    cells: list[pd.DataFrame] = []
    bold, rules = set(), []
    for block, dataset in zip(blocks, sets["dataset"], strict=True):
        start = sum(map(len, cells))
        cells.append(block.cells.assign(**{"Data set": dataset}))
        bold |= {(row + start, column) for row, column in block.bold}
        rules += [start + row for row in (0, *block.rules)]
    table = pd.concat(cells, ignore_index=True)[["Data set", *blocks[0].cells]]
    half_width = ((shown["high"] - shown["low"]) / 2).max()
    caption = f"Test {measured}. No 95% interval is wider than ±{half_width:.3f}.{_notes(shown)}"
    return Table(table, caption, blocks[0].formats, bold, rules, grouped=["Data set"])


def selection_table(selection: pd.DataFrame) -> Table:
    """The slides' Table 2."""
    if selection.empty:
        return Table(pd.DataFrame(columns=["Method", "Layer/head/α"]), "No method was tuned on dev.")
    shown = in_order(first(selection, "model", "dataset"))
    model, dataset, metric = shown.iloc[0][["model", "dataset", "metric"]]
    cells = pd.DataFrame(
        {
            "Method": shown["method"].map(METHOD_NAMES),
            "Vectors": vector_names(shown),
            "Layer/head/α": shown["choice"].str.replace(r"(?<=\d) (?=\d+/)", ", ", regex=True),
            "Dev": shown["value"],
            "Held out": shown["cross_validated"],
        }
    ).reset_index(drop=True)
    caption = (
        f"The heads of {model} and the α chosen on {dataset} dev; several heads are averaged. "
        f"Beside them is the {METRIC_NAMES[metric]} on all of dev, and on held-out folds of it."
    )
    fitted = cells.index[shown["method"].to_numpy() == "fitted"]
    return Table(
        cells, caption, {"Dev": ".4f", "Held out": ".4f"}, rules=list(fitted), wrap={"Layer/head/α": 0.3}
    )


def vector_names(results: pd.DataFrame) -> pd.Series:
    return results["vectors"].where(results["vectors"] != CONTEXTUAL, "Hidden states")


def _arranged(cells: pd.DataFrame, compared: Sequence[str]) -> tuple[pd.DataFrame, set, list[int]]:
    """Rows indexed by method, put in their blocks. The supervised block does not compete for bold."""
    blocks = [[method for method in block if method in cells.index] for block in BLOCKS]
    cells = cells.loc[[method for block in blocks for method in block]]
    cells = cells.rename(METHOD_NAMES).rename_axis(index="Method", columns=None).reset_index()
    rules = [len(blocks[0]), len(blocks[0]) + len(blocks[1])]
    return cells, best(cells[: rules[1]], compared), rules


def _by_method(metrics: pd.DataFrame, caption: str) -> Table:
    columns = list(metrics["column"].unique())
    cells, bold, rules = _arranged(
        metrics.pivot(index="method", columns="column", values="value")[columns], columns
    )
    return Table(cells, caption, dict.fromkeys(columns, ".4f"), bold, rules)


def _with_intervals(metrics: pd.DataFrame, title: str) -> Table:
    rows, name = metrics.set_index("method"), METRIC_NAMES[metrics["metric"].iloc[0]]
    gains = rows.drop("wmd")
    columns = {
        name: rows["value"],
        "95% interval": intervals(rows["low"], rows["high"]),
        "Gain over WMD": gains["gain"],
        "95% interval of gain": intervals(gains["gain_low"], gains["gain_high"]),
    }
    cells, bold, rules = _arranged(pd.DataFrame(columns), [name])
    caption = (
        f"{title}. Intervals come from resampling groups of pairs that share a sentence.{_notes(metrics)}"
    )
    return Table(cells, caption, dict.fromkeys(columns, ".4f") | {"Gain over WMD": "+.4f"}, bold, rules)


def intervals(low: pd.Series, high: pd.Series) -> pd.Series:
    return low.combine(high, lambda a, b: f"[{a:.3f}, {b:.3f}]".replace("-", "−")).where(low.notna())


def _notes(metrics: pd.DataFrame) -> str:
    bold = "Bold marks the best" + (
        ", leaving aside the supervised row." if "fitted" in set(metrics["method"]) else "."
    )
    return "".join(f" {note}" for note in [bold, *caveats(metrics)])


def caveats(metrics: pd.DataFrame) -> list[str]:
    """What a reader must know before trusting the figures."""
    notes = []
    for dataset, rows in metrics.groupby("dataset", sort=False):
        tuned_on = rows["tuned_on"].iloc[0]
        if isinstance(tuned_on, str) and tuned_on != dataset:
            notes.append(f"On {dataset}, methods keep the choices made on {tuned_on}.")
        if unscored := rows["unscored"].max():
            notes.append(
                f"A method leaves out the pairs that it cannot score: at most {unscored:,} of {dataset}."
            )
        if capped := rows["capped"].max():
            notes.append(f"The solver reached its step limit on at most {capped:,} of the {dataset} pairs.")
        if shared := rows["also_in_dev"].max():
            notes.append(f"Test pairs of {dataset} that are also in dev: {shared:,}.")
    return notes
