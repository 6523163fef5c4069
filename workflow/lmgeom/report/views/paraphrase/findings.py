"""What the paraphrase results say, in sentences."""

import pandas as pd

from lmgeom.paraphrase.names import Block
from lmgeom.report.views.paraphrase.leaders import above_chance
from lmgeom.report.views.paraphrase.results import METRICS, ParaphraseResults, contextual, first
from lmgeom.report.views.table import text


def findings(results: ParaphraseResults, metrics: pd.DataFrame) -> list[str]:
    """The headline comes first. `metrics` has the column `published`."""
    if metrics.empty:
        return _on_dev(results.read("selection"))
    scored, sentences = contextual(metrics).dropna(subset="value"), []
    for place, (_, rows) in enumerate(scored.groupby("dataset", sort=False)):
        own = first(rows, "model").set_index("method", drop=False).rename_axis(None)
        sentences += [_leader(own)] + ([] if place else _gain(results, own) + _others(own) + _models(rows))
    return sentences or ["No method could rank the test pairs."]


def _best(rows: pd.DataFrame) -> pd.Series:
    """Fitted methods do not compete with the others."""
    ranked = rows.sort_values("value", ascending=False, kind="stable")
    return ranked.sort_values("block", key=lambda blocks: blocks == Block.FITTED, kind="stable").iloc[0]


def _leader(rows: pd.DataFrame) -> str:
    top = _best(rows)
    figure = f"{METRICS[top['metric']]} {_figure(top['value'])}"
    sentence = f"On {top['dataset']}, “{top['title']}” leads with {figure}"
    if not above_chance(top):
        sentence += ", which is not clearly above chance"
    if top["method"] == "wmd" or "wmd" not in rows.index:
        return f"{sentence}."
    return f"{sentence}, against {_figure(rows.at['wmd', 'value'])} for WMD."


def _gain(results: ParaphraseResults, rows: pd.DataFrame) -> list[str]:
    top = _best(rows)
    if top["method"] == "wmd" or "wmd" not in rows.index:
        return []
    if pd.isna(top["gain_low"]):
        return ["These pairs cannot show whether that gain is real."]
    interval = f"95% interval {_figure(top['gain_low'])} to {_figure(top['gain_high'])}"
    clear = top["gain_low"] > 0 and results.comparison(top, rows.loc["wmd"])["significant"]
    verdict = "is more than sampling noise" if clear else "could be sampling noise"
    return [
        f"Over {top['pairs']:,} test pairs, and among this many methods, that gain {verdict} ({interval})."
    ]


def _others(rows: pd.DataFrame) -> list[str]:
    sentences = [
        f"“{row.title}”, which learns weights from labels and is ranked apart, gives {_figure(row.value)}."
        for row in rows[rows["block"] == Block.FITTED].itertuples()
    ]
    if "fgw-absolute" in rows.index:
        sentences.append(
            f"The published method, FGW with the absolute loss, gives {_beside(rows.loc['fgw-absolute'])}."
        )
    if "wmd" in rows.index and pd.notna(rows.at["wmd", "published"]):
        sentences.append(f"WMD gives {_beside(rows.loc['wmd'])}.")
    return sentences


def _models(rows: pd.DataFrame) -> list[str]:
    top = _best(first(rows, "model"))
    same = rows[rows["method"] == top["method"]].sort_values("value", ascending=False)
    if len(same) < 2 or not top["uses_model"]:
        return []
    figures = ", ".join(f"{_figure(row.value)} with {row.model}" for row in same.itertuples())
    return [f"Across models, “{top['title']}” gives {figures}."]


def _on_dev(selection: pd.DataFrame) -> list[str]:
    if selection.empty:
        return ["Nothing was measured: no data set has a test split, and no method was tuned."]
    tops = (_best(rows) for _, rows in first(selection, "model").groupby("dataset", sort=False))
    sentences = [
        f"On {top['dataset']} dev, “{top['title']}” gives {METRICS.get(top['metric'], top['metric'])} "
        f"{_figure(top['value'])}."
        for top in tops
    ]
    return [
        *sentences,
        "There is no test split. These pairs also chose the heads, so the figures are optimistic.",
    ]


def _beside(row: pd.Series) -> str:
    if pd.isna(row["published"]):
        return _figure(row["value"])
    return f"{row['value']:.4f}; the 2021 slides report {row['published']:.4f}"


def _figure(value: float) -> str:
    return text(value, ".3f")
