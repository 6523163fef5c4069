"""The entity study's result tables, and the words that tables and figures use for their values."""

from pathlib import Path

import pandas as pd

from lmgeom.files import StrPath

KINDS = {"entity": "Entities", "word": "Ordinary words"}
METRICS = {"euclidean": "Euclidean distance", "cosine": "cosine distance"}
CONDITIONS = {"title": "Title", "written": "As written"}
MEASURES = {
    "published": "Published",
    "leave_one_out": "Leave-one-out",
    "size_matched": "Size-matched",
    "balanced": "Balanced",
}


class EntityResults:
    """Reads `<name>.parquet` from a folder. `model`, by default the first, fills the published tables."""

    def __init__(self, folder: StrPath, model: str | None = None) -> None:
        self._folder = Path(folder)
        main = self.everything("summary", main=True)
        self._main = main[["model", "layer", "metric"]].drop_duplicates()
        self.models: list[str] = self._main["model"].tolist()
        self.model, self.layer, self.metric = self._main.iloc[self.models.index(model) if model else 0]
        self.setting = f"{self.model}, hidden state {self.layer}, {METRICS[self.metric]}"

    def everything(self, name: str, **values: object) -> pd.DataFrame:
        return where(pd.read_parquet(self._folder / f"{name}.parquet"), **values)

    def of_models(self, name: str, **values: object) -> pd.DataFrame:
        """Every model's rows at its main layer and metric."""
        return self.everything(name, **values).merge(self._main)

    def main(self, name: str, **values: object) -> pd.DataFrame:
        return self.of_models(name, model=self.model, **values)


def where(table: pd.DataFrame, **values: object) -> pd.DataFrame:
    for column, value in values.items():
        table = table[table[column] == value]
    return table


def per_cent(rows: pd.DataFrame) -> pd.DataFrame:
    """The share of perfect clusters as `value`, with its interval's `low` and `high`."""
    return rows[["perfect", "perfect_low", "perfect_high"]].set_axis(["value", "low", "high"], axis=1) * 100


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
