"""The entity study's result tables, and the words that tables and figures use for their values."""

from collections.abc import Mapping
from pathlib import Path

import pandas as pd

from lmgeom.files import StrPath

KINDS = {"entity": "Entities", "word": "Ordinary words"}
METRICS = {
    "euclidean": "Euclidean distance",
    "cosine": "cosine distance",
    "standardised": "standardised metric",
}
CONDITIONS = {"title": "Title", "written": "As written"}
MEASURES = {
    "published": "Published",
    "leave_one_out": "Leave-one-out",
    "size_matched": "Size-matched",
    "balanced": "Balanced",
}
GROUPS = {
    "all": "All names",
    **{grade: grade.capitalize() for grade in ("contained", "similar", "distant", "unlike")},
    **{grade: f"{grade.capitalize()} ambiguity" for grade in ("low", "medium", "high")},
    "description": "Descriptions",
    "pronoun": "Pronouns",
}


class EntityResults:
    """Tables by name, or a folder of `<name>.parquet`. `model`, by default the first, is the main one."""

    def __init__(self, source: StrPath | Mapping[str, pd.DataFrame], model: str | None = None) -> None:
        self._source = source
        main = self.everything("summary", main=True)
        self._main = main[["model", "layer", "metric"]].drop_duplicates()
        self.models: list[str] = self._main["model"].tolist()
        self.model, self.layer, self.metric = self._main.iloc[self.models.index(model) if model else 0]
        self.metrics: list[str] = self.everything("summary")["metric"].unique().tolist()
        self.compared_metrics = [each for each in self.metrics if each in (self.metric, "standardised")]
        self.setting = f"{self.model}, hidden state {self.layer}, {METRICS[self.metric]}"

    def everything(self, name: str, **values: object) -> pd.DataFrame:
        if isinstance(self._source, Mapping):
            return where(self._source[name], **values)
        return where(pd.read_parquet(Path(self._source, f"{name}.parquet")), **values)

    def of_models(self, name: str, **values: object) -> pd.DataFrame:
        """Every model's rows at its main layer and metric."""
        return self.everything(name, **values).merge(self._main)

    def at_main_layers(self, name: str, **values: object) -> pd.DataFrame:
        """As `of_models`, but under every metric."""
        return self._main[["model", "layer"]].merge(self.everything(name, **values))

    def main(self, name: str, **values: object) -> pd.DataFrame:
        return self.of_models(name, model=self.model, **values)


def where(table: pd.DataFrame, **values: object) -> pd.DataFrame:
    for column, value in values.items():
        table = table[table[column] == value]
    return table


def per_cent(rows: pd.DataFrame, column: str = "perfect") -> pd.DataFrame:
    """A share, by default that of perfect clusters, as `value`, with its interval's `low` and `high`."""
    return rows[[column, f"{column}_low", f"{column}_high"]].set_axis(["value", "low", "high"], axis=1) * 100


def interval(rows: pd.DataFrame, column: str = "perfect") -> str | None:
    """The first row's share in per cent, as a table prints it."""
    if rows.empty:
        return None
    share, low, high = per_cent(rows, column).iloc[0]
    return (f"{share:.1f}" + f" [{low:.1f}, {high:.1f}]" * (low <= high)).replace("-", "−")


def in_context(members: pd.DataFrame, reach: int) -> list[tuple[str, str, str]]:
    """Each mention with up to `reach` characters either side. Cut here, as JavaScript's offsets differ."""
    return [
        (
            "…" * (start > reach) + text[max(start - reach, 0) : start],
            text[start:end],
            text[end : end + reach] + "…" * (len(text) > end + reach),
        )
        for text, start, end in members[["sentence", "start", "end"]].itertuples(index=False)
    ]
