"""The paraphrase study's result tables, and the words and order in which they are shown."""

import math
from functools import cached_property
from pathlib import Path

import pandas as pd

from lmgeom.files import StrPath
from lmgeom.paraphrase.names import CONTEXTUAL, Block

METRICS = {
    "auc": "AUC",
    "average_precision": "average precision",
    "accuracy": "accuracy",
    "f1": "F1",
    "choice": "choice accuracy",
    "spearman": "Spearman's ρ",
    "pearson": "Pearson's r",
}
BLOCKS = {
    Block.UNSUPERVISED: "No labels",
    Block.SELECTED: "Selected on dev",
    Block.FITTED: "Fitted to labels",
}


class ParaphraseResults:
    """The Parquet tables in a folder."""

    def __init__(self, folder: StrPath) -> None:
        self._folder = Path(folder)

    def read(self, name: str) -> pd.DataFrame:
        return pd.read_parquet(self._folder / f"{name}.parquet")

    def distances(self, metrics: pd.DataFrame) -> pd.DataFrame:
        """The test pairs behind one model's rows on one data set, with a column for each method."""
        model, dataset = metrics.iloc[0][["model", "dataset_path"]]
        return pd.read_parquet(self._folder.parent / "work" / model / dataset / "distances.parquet")

    @cached_property
    def metrics(self) -> pd.DataFrame:
        return self.read("metrics")

    @cached_property
    def breakdown(self) -> pd.DataFrame:
        return self.read("breakdown")

    @cached_property
    def _comparisons(self) -> dict[tuple, dict]:
        sides = [f"{name}_{side}" for side in "ab" for name in ("model", "vectors", "method")]
        table = self.read("comparisons").merge(self.metrics[["dataset", "metric"]].drop_duplicates())
        return table.set_index(["dataset", *sides]).to_dict("index")

    def comparison(self, a: pd.Series, b: pd.Series) -> dict:
        """`difference`, `p` and `significant` for two rows of `metrics` on one data set."""
        keys = [(row["model"] if row["uses_model"] else "", row["vectors"], row["method"]) for row in (a, b)]
        for sign in (1, -1):
            one, other = keys[::sign]
            if found := self._comparisons.get((a["dataset"], *one, *other)):
                return found | {"difference": sign * found["difference"]}
        return {"difference": math.nan, "p": math.nan, "significant": False}


def first(rows: pd.DataFrame, *columns: str) -> pd.DataFrame:
    """The rows of the first model, data set and so on."""
    for column in columns:
        rows = rows[rows[column].isin(rows[column][:1])]
    return rows


def contextual(rows: pd.DataFrame) -> pd.DataFrame:
    return rows[rows["vectors"] == CONTEXTUAL]


def in_order(rows: pd.DataFrame) -> pd.DataFrame:
    """Block by block, and numbered afresh."""
    return rows.sort_values("block", key=lambda blocks: blocks.map(rank), kind="stable", ignore_index=True)


def rank(block: str) -> int:
    return list(Block).index(Block(block))


def block_starts(rows: pd.DataFrame) -> list[int]:
    return [place for place, starts in enumerate(rows["block"] != rows["block"].shift()) if starts]


def full_titles(rows: pd.DataFrame) -> pd.Series:
    """Each method's title, with any static vectors."""
    return rows["title"].where(rows["vectors"] == CONTEXTUAL, rows["title"] + " (" + rows["vectors"] + ")")


def vector_names(rows: pd.DataFrame) -> pd.Series:
    return rows["vectors"].where(rows["vectors"] != CONTEXTUAL, "Hidden states")
