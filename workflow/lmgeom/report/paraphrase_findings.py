"""What the paraphrase results say, in sentences."""

import pandas as pd

from lmgeom.paraphrase.names import CONTEXTUAL
from lmgeom.report.paraphrase_tables import METHOD_NAMES, METRIC_NAMES, first


def findings(metrics: pd.DataFrame, selection: pd.DataFrame) -> list[str]:
    """The headline comes first. `metrics` has the column `published`."""
    if metrics.empty:
        return _on_dev(selection)
    scored = metrics[metrics["vectors"] == CONTEXTUAL].dropna(subset="value")
    sentences = []
    for place, (_, rows) in enumerate(scored.groupby("dataset", sort=False)):
        own = first(rows, "model").set_index("method", drop=False).rename_axis(None)
        sentences += [_leader(own)] + ([] if place else _details(own) + _models(rows))
    return sentences or ["No method could rank the test pairs."]


def _best(rows: pd.DataFrame) -> pd.Series:
    """The supervised method does not compete with the others."""
    return (
        rows.sort_values("value", ascending=False, kind="stable")
        .sort_values("method", key=lambda methods: methods == "fitted", kind="stable")
        .iloc[0]
    )


def _leader(rows: pd.DataFrame) -> str:
    top = _best(rows)
    figure = f"{METRIC_NAMES[top['metric']]} {_figure(top['value'])}"
    sentence = f"On {top['dataset']}, {_name(top['method'])} leads with {figure}"
    if top["method"] == "wmd" or "wmd" not in rows.index:
        return f"{sentence}."
    return f"{sentence}, against {_figure(rows.at['wmd', 'value'])} for WMD."


def _details(rows: pd.DataFrame) -> list[str]:
    top, sentences = _best(rows), []
    if top["method"] != "wmd" and pd.notna(top["gain_low"]):
        interval = f"95% interval {_figure(top['gain_low'])} to {_figure(top['gain_high'])}"
        verdict = "is more than" if top["gain_low"] > 0 else "could be"
        sentences.append(
            f"Over {top['pairs']:,} test pairs, that gain {verdict} sampling noise ({interval})."
        )
    if "fitted" in rows.index:
        figure = _figure(rows.at["fitted", "value"])
        sentences.append(f"“Fitted”, which learns weights from labels and is ranked apart, gives {figure}.")
    if "fgw-absolute" in rows.index:
        sentences.append(
            f"The published method, FGW with the absolute loss, gives {_beside(rows.loc['fgw-absolute'])}."
        )
    if "wmd" in rows.index and pd.notna(rows.at["wmd", "published"]):
        sentences.append(f"WMD gives {_beside(rows.loc['wmd'])}.")
    return sentences


def _models(rows: pd.DataFrame) -> list[str]:
    method = _best(first(rows, "model"))["method"]
    same = rows[rows["method"] == method].sort_values("value", ascending=False)
    if len(same) < 2 or method == "edit":
        return []
    figures = ", ".join(f"{_figure(row.value)} with {row.model}" for row in same.itertuples())
    return [f"Across models, {_name(method)} gives {figures}."]


def _on_dev(selection: pd.DataFrame) -> list[str]:
    if selection.empty:
        return ["Nothing was measured: no data set has a test split, and no method was tuned."]
    sentences = []
    for dataset, rows in first(selection, "model").groupby("dataset", sort=False):
        top = _best(rows)
        sentences.append(
            f"On {dataset} dev, {_name(top['method'])} gives "
            f"{METRIC_NAMES[top['metric']]} {_figure(top['value'])}."
        )
    return [
        *sentences,
        "There is no test split. These pairs also chose the heads, so the figures are optimistic.",
    ]


def _beside(row: pd.Series) -> str:
    if pd.isna(row["published"]):
        return _figure(row["value"])
    return f"{row['value']:.4f}; the 2021 slides report {row['published']:.4f}"


def _name(method: str) -> str:
    return f"“{METHOD_NAMES[method]}”"


def _figure(value: float) -> str:
    return f"{value:.3f}".replace("-", "−")
