"""What a reader must know before trusting the figures."""

import pandas as pd

from lmgeom.encode.reading import ADVICE
from lmgeom.report.views.paraphrase.leaders import BOLD_NOTE
from lmgeom.report.views.paraphrase.results import METRICS, contextual

_COUNTS = {
    "unscored": "A method leaves out the pairs that it cannot score: at most",
    "unread": "Pairs with words that the model or vectors cannot read: at most",
    "capped": "Pairs on which the solver reached its step limit: at most",
    "also_in_dev": "Test pairs that are also in dev:",
}
_LISTED = 5  # data sets in one sentence, so that the notes leave room for their table


def notes(metrics: pd.DataFrame) -> str:
    return " ".join([BOLD_NOTE, *_method_notes(metrics), *caveats(metrics)])


def measured(metrics: pd.DataFrame) -> str:
    """Such as "AUC on PAWS, MRPC; Spearman's ρ on SICK"."""
    return "; ".join(f"{METRICS[name]} on {sets}" for name, sets in _sets_by(metrics, "metric").items())


def caveats(metrics: pd.DataFrame) -> list[str]:
    borrowed = metrics[(metrics["tuned_on"] != "") & (metrics["tuned_on"] != metrics["dataset"])]
    found = [
        f"On {sets}, methods keep the choices made on {dev}."
        for dev, sets in _sets_by(borrowed, "tuned_on").items()
    ]
    for column, opening in _COUNTS.items():
        counts = metrics.groupby("dataset", sort=False)[column].max()
        listed = [
            f"{count:,} of {dataset}" for dataset, count in counts.nlargest(_LISTED + 1).items() if count
        ]
        if listed:
            rest = ", and no more of any other set" * (len(listed) > _LISTED)
            found.append(f"{opening} {', '.join(listed[:_LISTED])}{rest}.")
    unreadable = contextual(metrics).query("uses_model and unreadable > 0")
    if len(unreadable):
        found.append(f"Some texts of {_sets(unreadable)} are unreadable to {_models(unreadable)}. {ADVICE}")
    if len(one_label := metrics[metrics["metric"] == "accuracy"]):
        found.append(
            f"All pairs of {_sets(one_label)} have one label; accuracy is at the threshold chosen on dev."
        )
    if len(chained := metrics[(metrics["resampled"] == "sentences") & metrics["low"].notna()]):
        found.append(
            f"Intervals on {_sets(chained)}, whose pairs are chained, resample sentences and are wide."
        )
    without = _sets_by(metrics[metrics["why_no_interval"] != ""], "why_no_interval")
    return found + [f"Intervals are missing on {sets}: {reason}." for reason, sets in without.items()]


def _sets_by(metrics: pd.DataFrame, column: str) -> dict[str, str]:
    return {value: _sets(rows) for value, rows in metrics.groupby(column, sort=False)}


def _sets(metrics: pd.DataFrame) -> str:
    return ", ".join(metrics["dataset"].unique())


def _models(metrics: pd.DataFrame) -> str:
    return ", ".join(metrics["model"].unique())


def _method_notes(metrics: pd.DataFrame) -> list[str]:
    """Such as BERTScore's layer, with the models where it differs among them."""
    found = []
    for title, rows in metrics[metrics["note"] != ""].groupby("title", sort=False):
        kinds = rows.groupby("note", sort=False)
        parts = [f"{note} with {_models(own)}" if len(kinds) > 1 else str(note) for note, own in kinds]
        found.append(f"{title}: {'; '.join(parts)}.")
    return found
