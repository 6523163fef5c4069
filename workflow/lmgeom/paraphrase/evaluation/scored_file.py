"""A benchmark from a file that already has a column for each method."""

import re
from collections.abc import Iterator, Mapping, Sequence

import numpy as np
import pandas as pd

from lmgeom.errors import InputError
from lmgeom.files import StrPath
from lmgeom.paraphrase.evaluation.benchmark import Benchmark
from lmgeom.paraphrase.evaluation.gold import gold_column
from lmgeom.paraphrase.evaluation.intervals import MISSING
from lmgeom.paraphrase.evaluation.metrics import best_threshold
from lmgeom.paraphrase.names import CHANCE
from lmgeom.readers.columns import find_column
from lmgeom.readers.lines import source_name
from lmgeom.readers.pair_columns import NAMES
from lmgeom.readers.pairs import column_numbers, read_pairs
from lmgeom.readers.tables import is_missing

_NO_DISTANCE = rf"({'|'.join(NAMES)}|row|probability|unread)(_\d+)?"
_NUMBERING = re.compile(r"(.*[\W_])?(q?id|idx|index|year)\d?", re.IGNORECASE)


def read_benchmark(
    path: StrPath,
    *,
    distances: Sequence[str],
    similarities: Sequence[str],
    dev: StrPath | None,
    columns: Mapping[str, str | int] | None,
    resamples: int,
    seed: int,
) -> Benchmark:
    """Without `distances`, they are the columns that look like distances. `dev` has the same columns."""
    pairs, source = read_pairs(path, sentences=False, columns=columns), source_name(path)
    signs = {_spelt(pairs, name): 1 for name in distances or _distance_columns(pairs)}
    signs |= {_spelt(pairs, name): -1 for name in similarities}
    if not signs:
        raise InputError(
            f"{source} has no column of distances among {', '.join(pairs.columns[1:])[:300]}. Name one with "
            "--distance or --higher-is-closer, or add one with `lmgeom score`."
        )
    found, thresholds = _distances(pairs, signs, path), np.full(len(signs), np.nan)
    if dev:
        dev_pairs = read_pairs(dev, sentences=False, columns=columns)
        on_dev = _distances(dev_pairs, signs, dev)
        if "label" not in pairs or gold_column(dev_pairs, source_name(dev)) != "label":
            raise InputError(
                f"--dev gives thresholds, so {source} and {source_name(dev)} need a 0 or 1 `label`."
            )
        thresholds = np.array([best_threshold(row, dev_pairs["label"].to_numpy(float)) for row in on_dev])
    methods = pd.DataFrame({"method": list(signs)})
    # A user's own method may be the column `score`, which is then no gold.
    gold = pairs.drop(columns=list(signs.keys() & {"score"}))
    return Benchmark(gold, source, methods, found, thresholds, resamples, seed)


def remarks(benchmark: Benchmark) -> Iterator[str]:
    """What the figures rest on, in a line for each method."""
    for place, (name, distances) in enumerate(
        zip(benchmark.methods["method"], benchmark.distances, strict=True)
    ):
        line = f"{name}: {(~np.isnan(distances)).sum():,} of {len(distances):,} pairs have a value"
        if not np.isnan(threshold := benchmark.thresholds[place]):
            line += f"; the threshold from dev is a distance of {threshold:.6g}"
        estimate = benchmark.judge.estimates(place).get(benchmark.metric, MISSING)
        if estimate.value < CHANCE[benchmark.metric]:
            line += "; below chance, so check whether lower or higher is closer (--higher-is-closer)"
        yield line
    if (benchmark.pairs["sentence1"] == "").all() and "group" not in benchmark.pairs:
        yield "No sentences were found, so the rows count as independent. If any share one, see --columns."
    if benchmark.judge.by_sentence:
        yield "The pairs are chained by shared sentences, so intervals resample sentences and are wide."
    if benchmark.metric == "auc" and np.isnan(benchmark.thresholds).all():
        yield "For accuracy and F1, give --dev."


def _spelt(pairs: pd.DataFrame, name: str) -> str:
    places = find_column(name, list(pairs))
    return pairs.columns[places[0]] if len(places) == 1 else name


def _distances(pairs: pd.DataFrame, signs: Mapping[str, int], path: StrPath) -> np.ndarray:
    return np.array([sign * column_numbers(pairs, name, path) for name, sign in signs.items()])


def _distance_columns(pairs: pd.DataFrame) -> list[str]:
    """Mostly numbers, so that a slip in one cell is named and drops no method.

    Our own files also pass on a data set's columns, among which whole numbers are no distances.
    """
    ours, names = list(pairs), []
    if "reason" in ours:
        ours = ["distance"] if "distance" in ours else ours[: ours.index("reason")]
    if (
        ours == ["distance"] and "reason" in pairs
    ):  # a method's further columns, such as BERTScore's, stand before the reason
        pairs = pairs.drop(columns=pairs.loc[:, "distance":"reason"].columns[1:])
    for name in pairs.columns[~pairs.columns.str.fullmatch(_NO_DISTANCE, case=False)]:
        cells = pairs[name][~pairs[name].map(is_missing)]
        numbers = pd.to_numeric(cells.str.replace(",", ".").str.replace("−", "-"), errors="coerce").dropna()
        if 2 * len(numbers) > len(cells) and (
            (numbers % 1).any() or (name in ours and not _NUMBERING.fullmatch(name))
        ):
            names.append(name)
    return names
