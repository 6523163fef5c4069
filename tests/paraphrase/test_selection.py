import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from lmgeom.paraphrase.selection import folds, select
from scipy.stats import spearmanr
from sklearn.metrics import roc_auc_score

from lmgeom.paraphrase.evaluation.ranking import Gold
from lmgeom.paraphrase.evaluation.results import calibration_error, evaluate, overlap
from lmgeom.paraphrase.sentences import Sentences


def sentences(first, second):
    return Sentences.of(pd.DataFrame({"sentence1": list(first), "sentence2": list(second)}))


@given(st.integers(0, 999), st.sampled_from([3, 20, 10**6]))
def test_metrics_match_their_references_with_ties_and_resampling(seed, levels):
    random = np.random.default_rng(seed)
    distances, counts = random.integers(0, levels, 60), random.integers(0, 4, 60)
    labels, grades = random.integers(0, 2, 60), random.integers(0, 5, 60)
    auc = Gold(labels.astype(float), True).judge(distances, counts[None]).item()
    assert auc == pytest.approx(roc_auc_score(labels, -distances, sample_weight=counts))
    rho = Gold(grades.astype(float), False).judge(distances, counts[None]).item()
    assert rho == pytest.approx(spearmanr(grades.repeat(counts), -distances.repeat(counts)).statistic)


def test_folds_share_no_sentence():
    dev = sentences(*np.random.default_rng(0).integers(0, 600, (2, 200)).astype(str))
    held_out = folds(dev.groups(), seed=0)
    assert (np.sum(held_out, axis=0) == 1).all()
    assert len(held_out) == 5
    assert not any(set(dev.pairs[fold].ravel()) & set(dev.pairs[~fold].ravel()) for fold in held_out)


def test_selection_takes_the_informative_heads_and_stops():
    random = np.random.default_rng(0)
    labels, distances = random.integers(0, 2, 2000), random.normal(size=(12, 3, 2000))
    distances[4, 1] -= 1.2 * labels
    distances[9, 2] -= labels
    chosen, held_out = select(distances, Gold(labels.astype(float), True), folds(np.arange(2000), 0), most=5)
    assert chosen == [(4, 1), (9, 2)]
    assert held_out == pytest.approx(roc_auc_score(labels, -distances[4, 1] - distances[9, 2]), abs=0.01)


def scores(distance):
    return pd.DataFrame({"distance": distance, "converged": True})


def test_copies_of_a_pair_do_not_narrow_the_interval():
    random = np.random.default_rng(0)
    labels = random.integers(0, 2, 150).astype(float)
    own, other = random.normal(size=(2, 150)) - [[1], [0.2]] * labels
    once = evaluate(scores(own), scores(other), Gold(labels, True), np.arange(150), 200, seed=0)
    copied = [values.repeat(4) for values in (own, other, labels, np.arange(150))]
    again = evaluate(scores(copied[0]), scores(copied[1]), Gold(copied[2], True), copied[3], 200, seed=0)
    assert [again[key] for key in ("low", "high", "gain_low")] == pytest.approx(
        [once[key] for key in ("low", "high", "gain_low")]
    )
    assert once["gain"] == pytest.approx(roc_auc_score(labels, -own) - roc_auc_score(labels, -other))
    assert once["high"] - once["low"] == pytest.approx(
        2 * 1.96 * 0.039, rel=0.25
    )  # Hanley and McNeil's error


def test_pairs_with_no_score_are_left_out_and_counted():
    gold = Gold(np.array([1.0, 0, 1, 0]), True)
    result = evaluate(scores([0, 1, np.nan, 2]), scores([1, 0, 0, np.nan]), gold, np.arange(4), 10, seed=0)
    assert (result["value"], result["gain"], result["pairs"], result["unscored"]) == (1, 1, 3, 1)


def test_calibration_error():
    assert calibration_error(np.array([0.25, 0.25, 1, 1]), np.array([0, 1, 1, 1])) == pytest.approx(0.125)


def test_overlap_counts_pairs_in_either_order():
    assert overlap(sentences("abc", "xyz").table, sentences("xb", "az").table) == 1
