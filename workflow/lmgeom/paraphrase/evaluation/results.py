"""From the workflow's scores, a row for each pair and method, to its result tables."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd

from lmgeom.encode.reading import MOSTLY_UNREADABLE, NO_KNOWN_WORD
from lmgeom.paraphrase.evaluation.benchmark import Benchmark
from lmgeom.paraphrase.evaluation.comparisons import differences
from lmgeom.paraphrase.evaluation.intervals import MISSING
from lmgeom.paraphrase.evaluation.metrics import best_threshold
from lmgeom.paraphrase.names import column_name
from lmgeom.readers.columns import free_name
from lmgeom.readers.pair_columns import NAMES

_KEYS = ["model", "vectors", "method"]
_UNREADABLE = [MOSTLY_UNREADABLE, NO_KNOWN_WORD]
_CALIBRATION_BINS = 10


class Evaluation:
    """The methods of one or more models on one test split. `dev` is the pairs and scores for thresholds."""

    def __init__(
        self,
        pairs: pd.DataFrame,
        scores: pd.DataFrame,
        dev: tuple[pd.DataFrame, pd.DataFrame] | None,
        resamples: int,
        seed: int,
    ) -> None:
        self._pairs, self._dataset, self._scores = pairs, scores["dataset"].iloc[0], _by_method(scores)
        self._also_in_dev, cuts = overlap(pairs, dev[0]) if dev else 0, {}
        if dev and "label" in dev[0]:
            labels = dev[0]["label"].to_numpy(float, na_value=np.nan)
            cuts = {key: best_threshold(_distances(own), labels) for key, own in _by_method(dev[1]).items()}
        self._benchmark = Benchmark(
            pairs,
            f"the test split of {self._dataset}",
            pd.DataFrame(list(self._scores), columns=_KEYS),
            np.array([_distances(own) for own in self._scores.values()]),
            np.array([cuts.get(key, np.nan) for key in self._scores]),
            resamples,
            seed,
        )

    @classmethod
    def read(cls, files: Mapping[str, Any], model: str, resamples: int, seed: int) -> "Evaluation":
        """From the Parquet files `pairs` and `scores`, and any `dev_pairs` and `dev_scores`.

        Scores that name no model, as users' own do, are filed under `model`.
        """
        dev = None
        if "dev_pairs" in files:
            dev = pd.read_parquet(files["dev_pairs"]), _read_scores(files["dev_scores"], model)
        return cls(
            pd.read_parquet(files["pairs"]), _read_scores(files["scores"], model), dev, resamples, seed
        )

    def metrics(self, tuned_on: str) -> pd.DataFrame:
        """A row for each method: the main metric, its gain over WMD on the same vectors, and counts."""
        rows = []
        for place, ((model, vectors, method), own) in enumerate(self._scores.items()):
            names = {"model": model, "dataset": self._dataset, "vectors": vectors, "method": method}
            figures = self._figures(place, list(self._scores).index((model, vectors, "wmd")))
            why, scored, first = figures.pop("why_no_interval"), own["distance"].notna(), own.iloc[0]
            counts = {"pairs": scored.sum(), "unscored": (~scored).sum(), "capped": (~own["converged"]).sum()}
            rows.append(
                names
                | figures
                | counts
                | {
                    "calibration_error": self._calibration(own),
                    "tuned_on": tuned_on,
                    "also_in_dev": self._also_in_dev,
                }
                | {"threshold": self._benchmark.thresholds[place], "why_no_interval": why}
                | {"unread": (own["unread"] > 0).sum(), "unreadable": own["reason"].isin(_UNREADABLE).sum()}
                | first[["title", "about", "block", "note", "uses_model"]].to_dict()
                | {"resampled": "sentences" if self._benchmark.judge.by_sentence else "groups"}
            )
        return pd.DataFrame(rows)

    def breakdown(self) -> pd.DataFrame:
        table = self._benchmark.breakdown()
        table.insert(1, "dataset", self._dataset)
        return table

    def comparisons(self) -> pd.DataFrame:
        """A method that uses no model takes part once, with no model named."""
        uses_model = [own["uses_model"].iloc[0] for own in self._scores.values()]
        methods = self._benchmark.methods
        table = self._benchmark.comparisons(
            methods.assign(model=methods["model"].where(uses_model, "")).drop_duplicates()
        )
        table.insert(0, "dataset", self._dataset)
        return table

    def distances(self) -> pd.DataFrame:
        """The pairs, a column for each method, why any distance is missing, and the data's other columns."""
        added = {column_name(*key[1:]): _distances(own) for key, own in self._scores.items()}
        reasons = zip(*(own["reason"] for own in self._scores.values()), strict=True)
        added["reason"] = np.array(["; ".join(sorted(set(row) - {""})) for row in reasons], object)
        pairs = self._pairs.drop(columns="row").reset_index(drop=True)
        pairs = pairs.rename(columns={name: free_name(name, [*pairs, *added]) for name in added})
        ours = pairs.columns.isin(NAMES)
        return pd.concat([pairs.loc[:, ours], pd.DataFrame(added), pairs.loc[:, ~ours]], axis=1)

    def _figures(self, place: int, reference: int) -> dict:
        judge, metric = self._benchmark.judge, self._benchmark.metric
        own = judge.estimates(place).get(metric, MISSING)
        gain = differences(judge, place, reference).get(metric, MISSING)
        ends = {"low": 0.0, "high": 0.0} if place == reference and not gain.obstacle else gain.interval()
        gains = {"gain": gain.value, "gain_low": ends["low"], "gain_high": ends["high"]}
        return {"metric": metric, "value": own.value} | own.interval() | gains

    def _calibration(self, own: pd.DataFrame) -> float:
        if "label" not in self._pairs or "probability" not in own:
            return np.nan
        probability, labels = (
            own["probability"].to_numpy(float),
            self._pairs["label"].to_numpy(float, na_value=np.nan),
        )
        stated = ~np.isnan(probability)
        return calibration_error(probability[stated], labels[stated]) if stated.any() else np.nan


def calibration_error(probability: np.ndarray, labels: np.ndarray) -> float:
    """The mean gap between stated probability and observed rate, over ten equally wide bins."""
    bins = np.minimum((probability * _CALIBRATION_BINS).astype(int), _CALIBRATION_BINS - 1)
    return float(np.abs(np.bincount(bins, probability - labels)).sum() / len(labels))


def overlap(test: pd.DataFrame, dev: pd.DataFrame) -> int:
    """How many test pairs are in dev too, in either order."""
    seen = set(_unordered(dev))
    return sum(pair in seen for pair in _unordered(test))


def _unordered(pairs: pd.DataFrame) -> list[frozenset[str]]:
    return [frozenset(map(str.strip, pair)) for pair in pairs[["sentence1", "sentence2"]].to_numpy()]


def _read_scores(files: Sequence[str], model: str) -> pd.DataFrame:
    tables = [table.assign(model=table.get("model", model)) for table in map(pd.read_parquet, files)]
    return pd.concat([table for table in tables if len(table)] or tables)


def _by_method(scores: pd.DataFrame) -> dict[tuple, pd.DataFrame]:
    return dict(list(scores.groupby(_KEYS, sort=False)))


def _distances(scores: pd.DataFrame) -> np.ndarray:
    return scores["distance"].to_numpy(float)
