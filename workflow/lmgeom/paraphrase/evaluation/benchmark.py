"""Several methods on one test set. The workflow and `lmgeom evaluate` both end here."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from lmgeom.errors import InputError
from lmgeom.paraphrase.evaluation.comparisons import compare
from lmgeom.paraphrase.evaluation.gold import gold_columns
from lmgeom.paraphrase.evaluation.intervals import Judge
from lmgeom.paraphrase.names import WHOLE_SET

_BREAKDOWN = ["place", "category", "metric", "value", "low", "high", "pairs", "why_no_interval"]


@dataclass(frozen=True)
class Benchmark:
    """`methods` has a row for each row of `distances`, with the columns that name it in the results."""

    pairs: pd.DataFrame
    source: str
    methods: pd.DataFrame
    distances: np.ndarray  # NaN where a method gives none
    thresholds: np.ndarray  # NaN where dev gave none
    resamples: int
    seed: int

    @cached_property
    def metric(self) -> str:
        """The one that stands for the set in tables."""
        columns = gold_columns(self.pairs, self.source)
        for column in columns:
            if self.pairs[column].nunique() > 1:
                return "auc" if column == "label" else "spearman"
        if "label" in columns and not np.isnan(self.thresholds).all():
            return "accuracy"
        remedy = ", or give a dev split with both labels, for accuracy at its threshold" * (
            "label" in columns
        )
        raise InputError(
            f"{self.source}: every pair has the same {columns[0]}, so none can be ranked. "
            f"Add pairs that differ{remedy}."
        )

    @cached_property
    def judge(self) -> Judge:
        return self._judge(np.arange(len(self.pairs)))

    def breakdown(self) -> pd.DataFrame:
        """A row for each method, category and metric that applies."""
        rows = self._rows(WHOLE_SET, self.judge, np.arange(len(self.pairs)))
        if "category" in self.pairs:
            for name, places in self.pairs.groupby("category", sort=False).indices.items():
                if name:
                    shown = f"{name} (category)" if name == WHOLE_SET else name
                    rows += self._rows(shown, self._judge(places), places)
        table = pd.DataFrame(rows, columns=_BREAKDOWN).sort_values("place", kind="stable", ignore_index=True)
        return _names(self.methods, table.pop("place")).join(table)

    def comparisons(self, methods: pd.DataFrame) -> pd.DataFrame:
        """A row for each metric and each two of `methods`, which are some rows of `self.methods`."""
        table = compare(self.judge, list(methods.index))
        names = [_names(methods, table.pop(side)).add_suffix(f"_{side}") for side in "ab"]
        return pd.concat([*names, table], axis=1)

    @cached_property
    def _judged(self) -> pd.DataFrame:
        _ = self.metric  # refuses a set to which none applies
        columns = ["sentence1", "sentence2", "group", *gold_columns(self.pairs, self.source)]
        return self.pairs.filter(columns)

    def _judge(self, places: np.ndarray) -> Judge:
        pairs, distances = self._judged.iloc[places], self.distances[:, places]
        return Judge(pairs, distances, self.thresholds, self.resamples, self.seed)

    def _rows(self, category: str, judge: Judge, places: np.ndarray) -> list[dict]:
        return [
            {"place": place, "category": category, "metric": metric, "value": estimate.value, "pairs": scored}
            | estimate.interval()
            for place, scored in enumerate((~np.isnan(self.distances[:, places])).sum(axis=1))
            for metric, estimate in judge.estimates(place).items()
        ]


def _names(methods: pd.DataFrame, places: pd.Series) -> pd.DataFrame:
    return methods.loc[places.to_numpy(int)].reset_index(drop=True)
