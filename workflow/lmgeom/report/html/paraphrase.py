"""The paraphrase study's part of the HTML report."""

from pathlib import Path

import pandas as pd

from lmgeom.report.html.paraphrase_charts import head_charts, ranking, separation
from lmgeom.report.views.paraphrase import details, glossary, tables
from lmgeom.report.views.paraphrase.extremes import cases
from lmgeom.report.views.paraphrase.findings import findings
from lmgeom.report.views.paraphrase.notes import caveats
from lmgeom.report.views.paraphrase.results import ParaphraseResults
from lmgeom.report.views.published import with_published

_KEY = ["model", "dataset"]


def section(folder: Path, provenance: dict) -> dict:
    """What `paraphrase.html` shows. `tests` and `devs` have an entry for each model and data set."""
    results = ParaphraseResults(folder / "parquet")
    selection, heads, audit = map(results.read, ("selection", "heads", "audit"))
    metrics, tests, devs = with_published(results, provenance), {}, {}
    for (model, dataset), rows in metrics.groupby(_KEY, sort=False):
        path = rows["dataset_path"].iloc[0]
        tests[f"{model} on {dataset}"] = {
            "ranking": ranking(rows),
            "table": details.main_metric(results, rows),
            "metric": (tables.heading(rows["metric"].iloc[0]), glossary.MEANINGS[rows["metric"].iloc[0]]),
            "across": details.across_categories(results.breakdown, rows),
            "categories": details.by_category(results.breakdown, rows),
            "differences": details.differences(results, rows),
            "graded": rows["metric"].iloc[0] == "spearman",
            "separation": separation(rows, results.distances(rows)),
            "pairs": cases(pd.read_parquet(folder / "extremes" / model / f"{path}.parquet")),
        }
    for (model, dataset), rows in selection.groupby(_KEY, sort=False):
        ratings = heads[(heads["model"] == model) & (heads["dataset"] == dataset)]
        devs[f"{model} on {dataset}"] = {"table": tables.choices(rows), "methods": head_charts(ratings)}
    return {
        "findings": findings(results, metrics, provenance["config"]["paraphrase"]["own"]),
        "caveats": caveats(metrics) if tests else [],
        "methods": glossary.methods(metrics if tests else selection) if tests or devs else {},
        "measures": glossary.measures(metrics, results.breakdown, selection),
        "tests": tests,
        "devs": devs,
        "benchmark": tables.benchmark(results) if len(tests) > 1 else None,
        "counts": details.counts(metrics, selection) if tests or devs else None,
        "audit": details.audit(audit) if len(audit) else None,
    }
