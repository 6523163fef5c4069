import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import spearmanr
from sklearn.metrics import roc_auc_score

from lmgeom.paraphrase.evaluation.ranking import Gold
from lmgeom.paraphrase.fitting.dev import folds
from lmgeom.paraphrase.fitting.selection import select
from lmgeom.paraphrase.sentences import Sentences
from lmgeom.readers.pair_groups import linked_groups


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
    held_out = folds(linked_groups(dev.table), seed=0)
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
