"""How often the 95% intervals hold the truth: `python -m benchmarks.interval_coverage [PAIRS ...]`.

Each file's pairs lend their pattern of shared sentences to one more simulation.
"""

import sys
from pathlib import Path

import numpy as np
import pandas as pd

from lmgeom.paraphrase.evaluation.comparisons import compare
from lmgeom.paraphrase.evaluation.intervals import Judge
from lmgeom.paraphrase.evaluation.metrics import applicable
from lmgeom.readers.pairs import read_pairs

TRIALS, RESAMPLES, THRESHOLDS = 400, 500, np.zeros(2)
RANDOM = np.random.default_rng(0)


def simulate(sides: np.ndarray) -> tuple[pd.DataFrame, np.ndarray]:
    """Gold and two equally good methods. Half of each one's variance comes from the pair's sentences."""

    def noise() -> np.ndarray:
        of_sentences = RANDOM.normal(size=sides.max() + 1)[sides].mean(axis=0)
        return of_sentences + RANDOM.normal(scale=0.5**0.5, size=sides.shape[1])

    gold, (first, second) = noise(), sides.astype(str)
    pairs = pd.DataFrame({"sentence1": first, "sentence2": second, "label": 1 * (gold > 0), "score": gold})
    return pairs, np.array([noise(), noise()]) - 0.8 * gold


def apart(size: int) -> np.ndarray:
    return np.arange(2 * size).reshape(2, -1)


def coverage(sides: np.ndarray, truth: dict[str, float]) -> pd.Series:
    outcomes = []
    for seed in range(TRIALS):
        judge = Judge(*simulate(sides), THRESHOLDS, RESAMPLES, seed)
        for method in range(2):
            for metric, estimate in judge.estimates(method).items():
                if not (ends := estimate.interval())["why_no_interval"]:
                    outcomes.append({metric: ends["low"] <= truth[metric] <= ends["high"]})
        outcomes += [{"false alarms": p < 0.05} for p in compare(judge, [0, 1])["p"].dropna()]
    return pd.DataFrame(outcomes, dtype=float).mean()


def main(files: list[str]) -> None:
    pairs, distances = simulate(apart(500_000))
    metrics = applicable(pairs, distances, THRESHOLDS)
    truth = {name: metric.judge(np.ones((1, len(pairs)))).mean() for name, metric in metrics.items()}
    places = np.arange(200)
    patterns = {
        "20 unlinked pairs": apart(20),
        "130 unlinked pairs": apart(130),
        "25 groups of 8": np.array([places // 8, places + 200]),
        "one chain of 200": np.array([places, places + 1]),
    }
    for file in files:
        texts = read_pairs(file)[["sentence1", "sentence2"]].to_numpy().T
        patterns[Path(file).name] = pd.factorize(texts.ravel())[0].reshape(2, -1)
    table = pd.DataFrame({name: coverage(sides, truth) for name, sides in patterns.items()}).T
    print(table[[*truth, "false alarms"]].round(2).to_string())


if __name__ == "__main__":
    main(sys.argv[1:])
