"""The metrics, against scikit-learn, SciPy and counting by hand."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import pearsonr, spearmanr
from sklearn.metrics import accuracy_score, average_precision_score, f1_score, roc_auc_score

from lmgeom.paraphrase.evaluation.metrics import applicable, best_threshold


def figures(pairs, distances, threshold=np.nan, counts=None):
    metrics = applicable(pd.DataFrame(pairs), np.array([distances], float), np.array([threshold], float))
    counts = np.array([np.ones(len(distances)) if counts is None else counts], float)
    return {name: metric.judge(counts).item() for name, metric in metrics.items()}


@given(st.integers(0, 999), st.sampled_from([3, 20, 10**6]), st.sampled_from([0, 1e9]))
def test_each_metric_matches_its_reference_with_ties_and_resampling(seed, levels, offset):
    random = np.random.default_rng(seed)
    distances, counts = random.integers(0, levels, 60) + offset, random.integers(0, 4, 60)
    labels, grades, threshold = random.integers(0, 2, 60), random.integers(0, 5, 60), distances[0]
    found = figures({"label": labels, "score": grades}, distances, threshold, counts)
    distances, labels, grades = (values.repeat(counts) for values in (distances, labels, grades))
    assert found == pytest.approx(
        {
            "auc": roc_auc_score(labels, -distances),
            "average_precision": average_precision_score(labels, -distances),
            "accuracy": accuracy_score(labels, distances <= threshold),
            "f1": f1_score(labels, distances <= threshold),
            "spearman": spearmanr(grades, -distances).statistic,
            "pearson": pearsonr(grades, offset - distances).statistic,
        }
    )


@given(st.integers(0, 999))
def test_no_cut_is_more_accurate_than_the_threshold(seed):
    random = np.random.default_rng(seed)
    distances, labels = random.integers(0, 6, 20) / 1, np.array([0, 1, *random.integers(0, 2, 18)])
    most = max(((distances <= cut) == labels).sum() for cut in range(-1, 6))
    assert ((distances <= best_threshold(distances, labels)) == labels).sum() == most


def test_the_threshold_lies_midway_and_needs_both_labels():
    assert best_threshold(np.array([1, 2, np.nan, 4]), np.array([1, 1, 1, 0])) == 3
    assert np.isnan(best_threshold(np.array([1, np.nan]), np.array([1, 0])))


@pytest.mark.parametrize("gold", ["label", "score"])
def test_choice_shares_ties_and_passes_over_groups_with_no_choice(gold):
    groups = {
        "right": ([1, 0, 0], [1, 2, 3]),
        "wrong": ([1, 0], [2, 1]),
        "tied": ([1, 0, 0, 0], [1, 1, 1, 5]),
        "two right": ([1, 1, 0], [3, 1, 2]),
        "all wrong": ([0, 0], [1, 2]),
        "alone": ([1], [1]),
        "": ([1, 0], [2, 1]),
    }
    rows = [(name, *pair) for name, group in groups.items() for pair in zip(*group, strict=True)]
    pairs = pd.DataFrame(rows, columns=["group", gold, "distance"]).sample(frac=1, random_state=0)
    assert figures(pairs, pairs["distance"])["choice"] == pytest.approx((1 + 0 + 1 / 3 + 1) / 4)
    twice = 1 + (pairs["group"] == "wrong")
    assert figures(pairs, pairs["distance"], counts=twice)["choice"] == pytest.approx((2 + 1 / 3) / 5)


def test_one_label_gets_the_metrics_that_apply():
    assert figures({"label": [0, 0, 0, 0]}, [1, 2, 3, 4], 1.5) == {"accuracy": 0.75}
    assert figures({"label": [1, 1, 1, 1]}, [1, 2, 3, 4], 1.5) == {"accuracy": 0.25, "f1": 0.4}
    assert figures({"label": [1, 1], "score": [2, 2]}, [1, 2]) == {}


def test_a_constant_distance_is_at_chance():
    found = figures({"label": [0, 1, 0, 0], "score": [1, 2, 3, 5]}, [0.1] * 4)
    assert found == {"auc": 0.5, "average_precision": 0.25, "spearman": 0, "pearson": 0}
