"""The paraphrase study's part of the HTML report."""

from pathlib import Path

import numpy as np
import pandas as pd

from lmgeom.frames import read_tsv
from lmgeom.paraphrase.names import CONTEXTUAL
from lmgeom.report.paraphrase_charts import head_charts, ranking, separation
from lmgeom.report.paraphrase_findings import findings
from lmgeom.report.paraphrase_tables import (
    METHOD_NAMES,
    METRIC_NAMES,
    caveats,
    comparison_table,
    distinct_terms,
    in_order,
    intervals,
    selection_table,
    vector_names,
)
from lmgeom.report.published import paraphrase_figures
from lmgeom.report.views.table import Table, best

_KEY = ["model", "dataset"]
_CASES = {
    ("worst", True): "Worst: alike, but placed far apart",
    ("worst", False): "Worst: unlike, but placed close",
    ("best", True): "Best: alike, and placed close",
    ("best", False): "Best: unlike, and placed far apart",
}


def section(folder: Path, provenance: dict) -> dict:
    """What `paraphrase.html` shows. `tests` and `devs` have an entry for each model and data set."""
    metrics, selection, heads = (
        read_tsv(folder / f"{name}.tsv") for name in ("metrics", "selection", "heads")
    )
    metrics["published"] = np.nan
    tests, devs = {}, {}
    for (model, dataset), rows in metrics.groupby(_KEY, sort=False):
        distances = read_tsv(folder / "distances" / model / f"{dataset}.tsv")
        known = paraphrase_figures(provenance, model, distances)
        rows = rows.assign(
            published=[known.get(key, np.nan) for key in zip(rows["vectors"], rows["method"], strict=True)]
        )
        metrics.loc[rows.index, "published"] = rows["published"]
        tests[f"{model} on {dataset}"] = {
            "ranking": ranking(rows),
            "table": _metrics(rows),
            "binary": "label" in distances,
            "separation": separation(distances),
            "pairs": _pairs(pd.read_parquet(folder / "extremes" / model / f"{dataset}.parquet")),
        }
    for (model, dataset), rows in selection.groupby(_KEY, sort=False):
        ratings = heads[(heads["model"] == model) & (heads["dataset"] == dataset)]
        devs[f"{model} on {dataset}"] = {"table": selection_table(rows), "methods": _head_charts(ratings)}
    # An audit file may be left from a config that had other methods.
    audited = len(selection) and selection["method"].str.match("fgw|wsmd").any()
    return {
        "findings": findings(metrics, selection),
        "caveats": caveats(metrics) if tests else [],
        "tests": tests,
        "devs": devs,
        "comparison": comparison_table(metrics) if len(tests) > 1 else None,
        "counts": _counts(metrics, selection) if tests or devs else None,
        "audit": _audit(read_tsv(folder / "audit.tsv")) if audited else None,
    }


def _metrics(metrics: pd.DataFrame) -> Table:
    rows, name = in_order(metrics), METRIC_NAMES[metrics["metric"].iloc[0]]
    gains = rows[rows["method"] != "wmd"]
    cells = pd.DataFrame(
        {
            "Method": rows["method"].map(METHOD_NAMES),
            "Vectors": vector_names(rows).mask(rows["method"] == "edit"),
            name: rows["value"],
            "Published": rows["published"],
            "95% interval": intervals(rows["low"], rows["high"]),
            "Gain over WMD": gains["gain"],
            "Interval of gain": intervals(gains["gain_low"], gains["gain_high"]),
        }
    )
    caption = (
        "Bold marks the best of the methods that learn no weights. Gains are over WMD with the same "
        "vectors. Intervals come from resampling groups of pairs that share a sentence."
    )
    if rows["published"].notna().any():
        caption += " Published figures are from Table 1 of Yamagiwa, Yokoi and Shimodaira (IBIS 2021)."
    else:
        del cells["Published"]
    formats = dict.fromkeys(cells.columns[2:], ".4f") | {"Gain over WMD": "+.4f"}
    return Table(cells, caption, formats, best(cells[rows["method"] != "fitted"], [name]))


def _head_charts(heads: pd.DataFrame) -> dict[str, dict]:
    """The method with the best head comes first."""
    charts, heads = {}, distinct_terms(heads).sort_values("value", ascending=False, kind="stable")
    for (vectors, method), ratings in heads.groupby(["vectors", "method"], sort=False):
        name = METHOD_NAMES[method] + ("" if vectors == CONTEXTUAL else f", {vectors}")
        if drawn := head_charts(ratings):
            charts[name] = drawn
    return charts


def _pairs(extremes: pd.DataFrame) -> dict | None:
    cases = {}
    for (verdict, alike), name in _CASES.items():
        rows = extremes[(extremes["verdict"] == verdict) & (extremes["alike"] == alike)]
        if len(rows):
            cases[name] = [
                pair | {"links": list(map(_link, pair["links"]))} for pair in rows.to_dict("records")
            ]
    return {"method": METHOD_NAMES[extremes["method"].iloc[0]], "cases": cases} if cases else None


def _link(link: dict) -> list:
    change = link["structure"] / link["mass"] if link["mass"] else 0
    return [
        link["a"],
        link["b"],
        round(link["mass"], 5),
        round(link["cost"], 3),
        link["matched"],
        round(change, 3),
    ]


def _counts(metrics: pd.DataFrame, selection: pd.DataFrame) -> Table:
    splits = [rows.assign(split=name) for name, rows in (("dev", selection), ("test", metrics)) if len(rows)]
    rows = pd.concat(splits).reindex(columns=[*_KEY, "split", "pairs", "unscored", "capped", "also_in_dev"])
    rows["pairs"] += rows["unscored"]
    cells = rows.groupby([*_KEY, "split"], sort=False, as_index=False).max()
    cells.columns = ["Model", "Data set", "Split", "Pairs", "Unscored", "Step-capped", "Also in dev"]
    caption = (
        "Counts are for the method that has most. An unscored pair, such as one with an empty sentence, is "
        "left out of that method's figure. A step-capped pair has a solve that stopped at the limit, and "
        "keeps the value that it had reached."
    )
    return Table(cells, caption, dict.fromkeys(cells.columns[3:], ",.0f"))


def _audit(audit: pd.DataFrame) -> Table:
    cells = audit.set_axis(["Sweep", "Problems", "Agree", "Largest gap"], axis=1)
    caption = (
        "A seeded sample of each dev sweep, solved again by a reference built on POT. The problem is not "
        "convex, so two solvers may now and then reach different local optima."
    )
    return Table(cells, caption, {"Problems": ",d", "Agree": ".1%", "Largest gap": ".1e"})
