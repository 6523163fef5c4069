"""A line on each method and measure that a run's page shows."""

import pandas as pd

from lmgeom.paraphrase.names import Block
from lmgeom.report.views.paraphrase.results import BLOCKS, in_order
from lmgeom.report.views.paraphrase.tables import heading

MEANINGS = {
    "auc": (
        "The area under the receiver operating characteristic (ROC) curve: how often a paraphrase is placed "
        "closer than a pair that is none. Guessing gives 0.5, and the best is 1."
    ),
    "average_precision": "The mean, over paraphrases, of their share among the pairs at least as close.",
    "accuracy": "The share called rightly, if pairs within a distance chosen on dev count as paraphrases.",
    "f1": "At that distance, the harmonic mean of the paraphrases' precision and recall.",
    "choice": "The share of groups, such as a question's candidates, whose best pair is placed closest.",
    "spearman": "The rank correlation of closeness with the gold score. Guessing gives 0, and the best is 1.",
    "pearson": "The linear correlation of closeness with the gold score.",
}
_CALIBRATION = "The mean gap between a stated probability of a paraphrase and how often it is one. 0 is best."
_BLOCKS = {
    Block.UNSUPERVISED: "The method takes nothing from labelled pairs.",
    Block.SELECTED: "Labelled pairs chose a few settings, such as the heads and α.",
    Block.FITTED: "Labelled pairs trained the method's weights.",
}
_TERMS = {
    "Dev, test": "Methods are tuned on the development pairs, and judged on separate test pairs.",
    "Head": "One of a layer's patterns of attention between tokens. 1/9 is layer 1, head 9.",
    "α": "The weight of attention in a distance, from 0 to 1. The words have the rest.",
}


def methods(rows: pd.DataFrame) -> dict[str, str]:
    """The variants of a method share its line."""
    titles = in_order(rows).groupby("about", sort=False)["title"].unique()
    return {" · ".join(names): about for about, names in titles.items()}


def measures(metrics: pd.DataFrame, breakdown: pd.DataFrame, selection: pd.DataFrame) -> dict[str, str]:
    used = {*breakdown.get("metric", ()), *selection.get("metric", ())}
    blocks = {*metrics.get("block", ()), *selection.get("block", ())}
    lines = {heading(metric): line for metric, line in MEANINGS.items() if metric in used}
    if len(metrics) and metrics["calibration_error"].notna().any():
        lines["Calibration error"] = _CALIBRATION
    return lines | {BLOCKS[block]: line for block, line in _BLOCKS.items() if block in blocks} | _TERMS
