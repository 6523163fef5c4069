"""What the paraphrase results say, in sentences that hold for any outcome."""

from collections.abc import Iterable

import pandas as pd

from lmgeom.paraphrase.names import CHANCE, WHOLE_SET, Block
from lmgeom.report.views.paraphrase.leaders import above_chance, ties
from lmgeom.report.views.paraphrase.results import METRICS, ParaphraseResults, contextual, first
from lmgeom.report.views.table import text

_LITTLE = 0.2  # of the way from chance to a perfect figure, such as an AUC of 0.6
_NAMED, _FURTHER_SETS, _SMALLEST_CATEGORY = 3, 4, 10
_TAKEN = {Block.FITTED: "was fitted to labels", Block.SELECTED: "had its settings chosen with labels"}


def findings(results: ParaphraseResults, metrics: pd.DataFrame, users: Iterable[dict] = ()) -> list[str]:
    """The first data set in full, then the headline of others.

    `metrics` has the column `published`, and `users` is the config's `own`.
    """
    if metrics.empty:
        return _on_dev(results.read("selection"))
    scored = contextual(metrics).dropna(subset="value")
    if scored.empty:
        return ["No method could rank the test pairs."]
    main, *further = (rows for _, rows in scored.groupby("dataset", sort=False))
    own = first(main, "model")
    sentences = [_headline(own, "Word Mover's Distance (WMD)")]
    if _is_useful(top := _best(own)):
        sentences += [f"{top['title']}: {top['about']}", *_rivals(results, own), *_gain(results, own)]
        sentences += _without_labels(own) + _hardest(results, own)
    sentences += [_users(results, contextual(metrics), entry["name"]) for entry in users]
    sentences += _published(own) + _models(main)
    sentences += [_headline(first(rows, "model")) for rows in further[:_FURTHER_SETS]]
    if len(further) > _FURTHER_SETS:
        sentences.append(f"The tables have all {1 + len(further)} data sets.")
    return sentences


def _best(rows: pd.DataFrame) -> pd.Series:
    return rows.iloc[rows["value"].argmax()]


def _is_useful(row: pd.Series) -> bool:
    chance = CHANCE[row["metric"]]
    return above_chance(row) and row["value"] - chance >= _LITTLE * (1 - chance)


def _headline(rows: pd.DataFrame, wmd_name: str = "WMD") -> str:
    top = _best(rows)
    opening, metric, value = f"On {top['dataset']},", METRICS[top["metric"]], _figure(top["value"])
    if not _is_useful(top):
        how = "much" if above_chance(top) else "clearly"
        return (
            f"{opening} no method does {how} better than chance: the highest {metric} is {value} "
            f"(“{top['title']}”), where guessing gives {CHANCE[top['metric']]:g}."
        )
    level = rows[rows["value"] == top["value"]]
    verb = "has" if len(level) == 1 else "share"
    sentence = f"{opening} {_listed(level['title'])} {verb} the highest {metric}, {value}"
    for wmd in rows.drop(level.index).query("method == 'wmd'").itertuples():
        sentence += f", against {_figure(wmd.value)} for {wmd_name}"
    return f"{sentence}."


def _rivals(results: ParaphraseResults, rows: pd.DataFrame) -> list[str]:
    """Those that a table would print in bold beside the best."""
    top = _best(rows)
    behind = rows[rows["value"] < top["value"]].sort_values("value", ascending=False)
    close = [row["title"] for _, row in behind.iterrows() if ties(results, row, top, len(rows) - 1)]
    return [f"These pairs cannot tell it apart from {_listed(close)}."] if close else []


def _gain(results: ParaphraseResults, rows: pd.DataFrame) -> list[str]:
    top, wmd = _best(rows), rows[rows["method"] == "wmd"]
    if wmd.empty or wmd["value"].iloc[0] == top["value"]:
        return []
    if pd.isna(top["gain_low"]):
        return ["These pairs cannot show whether its gain over WMD is real."]
    interval = f"95% interval {_figure(top['gain_low'])} to {_figure(top['gain_high'])}"
    clear = top["gain_low"] > 0 and results.comparison(top, wmd.iloc[0])["significant"]
    verdict = "is more than sampling noise" if clear else "could be sampling noise, among this many methods"
    return [f"Over {top['pairs']:,} test pairs, its gain over WMD ({interval}) {verdict}."]


def _without_labels(rows: pd.DataFrame) -> list[str]:
    """A method that took more from the labels is not a fair rival to those that took less."""
    top, plain = _best(rows), rows[rows["block"] == Block.UNSUPERVISED]
    if top["block"] not in _TAKEN or plain.empty:
        return []
    unfitted, rivals = _best(rows[rows["block"] != Block.FITTED]), {"with no labels": _best(plain)}
    if (top["block"], unfitted["block"]) == (Block.FITTED, Block.SELECTED):
        rivals = {"with no fitted weights": unfitted} | rivals
    parts = (f"{how} is “{row['title']}”, at {_figure(row['value'])}" for how, row in rivals.items())
    return [f"“{top['title']}” {_TAKEN[top['block']]}. The best {'; the best '.join(parts)}."]


def _hardest(results: ParaphraseResults, rows: pd.DataFrame) -> list[str]:
    top = _best(rows)
    parts = rows[["model", "dataset", "vectors", "method", "metric", "title"]].merge(results.breakdown)
    parts = parts[(parts["category"] != WHOLE_SET) & (parts["pairs"] >= _SMALLEST_CATEGORY)]
    own = parts[parts["method"] == top["method"]].dropna(subset="value")
    if own["value"].nunique() < 2:
        return []
    worst = own.loc[own["value"].idxmin()]
    sentence = (
        f"The hardest category for “{top['title']}” is “{worst['category']}” ({worst['pairs']:,} pairs), "
        f"at {_figure(worst['value'])}"
    )
    there = _best(parts[parts["category"] == worst["category"]])
    if there["value"] > worst["value"]:
        sentence += f"; there “{there['title']}” gives {_figure(there['value'])}"
    return [f"{sentence}."]


def _users(results: ParaphraseResults, metrics: pd.DataFrame, name: str) -> str:
    """On the first data set that it was measured on."""
    scored = metrics.dropna(subset="value")
    if (found := scored[scored["method"] == name]).empty:
        return f"Your method “{name}” has no figure: it could not rank the pairs of any test split."
    row = found.iloc[0]
    rows = scored[(scored["dataset"] == row["dataset"]) & (scored["model"] == row["model"])]
    top, places = _best(rows), []
    if row["value"] == top["value"]:
        places.append("the highest")
    else:  # judged as the tables' bold is
        clear = not ties(results, row, top, len(rows) - 1)
        places.append(_against(results.comparison(row, top) | {"significant": clear}, top))
    for _, wmd in rows.query("method == 'wmd'").iterrows():
        if wmd["value"] != top["value"]:
            places.append(_against(results.comparison(row, wmd), wmd))
    part = f" ({row['pairs']:,} of {row['pairs'] + row['unscored']:,} pairs)" * bool(row["unscored"])
    figure = f"{METRICS[row['metric']]} {_figure(row['value'])} on {row['dataset']}{part}"
    return f"Your method “{name}” has {figure}: {', and '.join(places)}."


def _against(test: dict, other: pd.Series) -> str:
    named = f"“{other['title']}” ({_figure(other['value'])})"
    if pd.isna(test["p"]):
        return f"not testable against {named}"
    if not test["significant"]:
        return f"within sampling noise of {named}"
    return f"clearly {'ahead of' if test['difference'] > 0 else 'behind'} {named}"


def _published(rows: pd.DataFrame) -> list[str]:
    sentences = [
        f"The published method, fused Gromov-Wasserstein (FGW) with the absolute loss, gives {_beside(row)}."
        for _, row in rows.query("method == 'fgw-absolute'").iterrows()
    ]
    wmd = rows.query("method == 'wmd'").dropna(subset="published")
    return sentences + [f"WMD gives {_beside(row)}." for _, row in wmd.iterrows()]


def _models(rows: pd.DataFrame) -> list[str]:
    if rows["model"].nunique() < 2:
        return []
    tops = (_best(own) for _, own in rows[rows["uses_model"]].groupby("model", sort=False))
    figures = "; ".join(f"{top['model']} {_figure(top['value'])} (“{top['title']}”)" for top in tops)
    return [f"Those figures are with {rows['model'].iloc[0]}. Each model's highest: {figures}."]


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


def _listed(titles: Iterable[str]) -> str:
    names = [f"“{title}”" for title in titles]
    if len(names) > _NAMED:
        names[_NAMED - 1 :] = [f"{len(names) - _NAMED + 1} other methods"]
    return " and ".join(filter(None, [", ".join(names[:-1]), names[-1]]))


def _beside(row: pd.Series) -> str:
    if pd.isna(row["published"]):
        return _figure(row["value"])
    return f"{row['value']:.4f}; the 2021 slides report {row['published']:.4f}"


def _figure(value: float) -> str:
    return text(value, ".3f")
