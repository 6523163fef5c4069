"""Intervals are valid or absent, and comparisons claim no more than the pairs can show."""

import numpy as np
import pandas as pd
import pytest
from scipy.stats import binomtest, norm, ttest_rel
from sklearn.metrics import roc_auc_score

from lmgeom.errors import InputError
from lmgeom.paraphrase.evaluation.comparisons import holm
from lmgeom.paraphrase.evaluation.intervals import CONSTANT, TOO_FEW, TOO_FEW_OF_A_CLASS, Judge
from lmgeom.paraphrase.evaluation.results import Evaluation, calibration_error, overlap
from lmgeom.readers.pairs import read_pairs
from made_up import labelled_pairs, scores


def noisy(pairs, seed=0, **skills):
    random, gold = np.random.default_rng(seed), pairs["label"].to_numpy(float)
    return {name: random.normal(size=len(gold)) - skill * gold for name, skill in skills.items()}


def evaluation(pairs, distances, dev=None, resamples=200):
    return Evaluation(pairs, scores(distances), dev and (dev[0], scores(dev[1])), resamples, 0)


def metrics(pairs, distances, **options):
    return evaluation(pairs, distances, **options).metrics("").set_index("method")


def test_the_interval_is_that_of_a_plain_bootstrap():
    pairs = labelled_pairs(60).assign(
        sentence1=[f"{n:02}" for n in range(60)], sentence2=[f"x{n}" for n in range(60)]
    )
    distances = noisy(pairs, wmd=0.2, mine=1)
    draws, labels = np.random.default_rng(0).integers(60, size=(40, 60)), pairs["label"].to_numpy()
    wmd, mine = (np.array([roc_auc_score(labels[d], -own[d]) for d in draws]) for own in distances.values())
    found = metrics(pairs, distances, resamples=40).loc["mine", ["low", "high", "gain_low", "gain_high"]]
    expected = np.percentile([mine, mine - wmd], [2.5, 97.5], axis=1).T.ravel()
    assert list(found) == pytest.approx(expected)


def test_copies_of_a_pair_do_not_narrow_the_interval():
    pairs, ends = labelled_pairs(150), ["low", "high", "gain_low", "gain_high"]
    distances = noisy(pairs, wmd=0.2, mine=1)
    copied = metrics(pairs.loc[pairs.index.repeat(4)], {name: d.repeat(4) for name, d in distances.items()})
    pd.testing.assert_frame_equal(copied[ends], metrics(pairs, distances)[ends])


@pytest.mark.parametrize(
    ("change", "note"),
    [
        ({"sentence1": "the same"}, TOO_FEW),
        ({"sentence2": [f"one of {n % 5}" for n in range(200)]}, TOO_FEW),
        ({"sentence1": ["most"] * 150 + [str(n) for n in range(50)]}, TOO_FEW),
        ({"group": list("ab") * 100}, TOO_FEW),
        ({"label": [1] * 4 + [0] * 196}, TOO_FEW_OF_A_CLASS),
    ],
)
def test_too_few_independent_pairs_get_no_interval_and_no_significance(change, note):
    pairs = labelled_pairs(200).assign(**change)
    result = evaluation(pairs, noisy(pairs, wmd=0, mine=2))
    table, compared = result.metrics(""), result.comparisons()
    assert table["value"].notna().all()
    assert table[["low", "high", "gain_low", "gain_high"]].isna().all(axis=None)
    assert set(table["why_no_interval"]) == set(compared["why_no_interval"]) == {note}
    assert compared[["low", "p", "p_holm"]].isna().all(axis=None)
    assert not compared["significant"].any()


def test_perfect_and_constant_results_get_an_exact_interval_or_none():
    pairs = labelled_pairs(100)
    perfect = 1.0 - pairs["label"].to_numpy()
    result = evaluation(pairs, {"wmd": np.ones(100), "perfect": perfect, "twin": 2 * perfect})
    table = result.metrics("")
    assert table["value"].tolist() == [0.5, 1, 1]
    low = binomtest(50, 50).proportion_ci().low
    assert table[["low", "high"]].to_numpy().ravel() == pytest.approx([low - 0.5, 1.5 - low, low, 1, low, 1])
    precision = result.breakdown().query("metric == 'average_precision' and method != 'wmd'")
    assert precision["low"].isna().all()
    assert set(precision["why_no_interval"]) == {CONSTANT}
    compared = result.comparisons().query("metric == 'auc'")
    assert compared["p"].tolist() == pytest.approx([np.nan, np.nan, 1], nan_ok=True)
    assert not compared["significant"].any()


@pytest.mark.parametrize(
    ("first", "second", "by_sentence"),
    [(np.arange(200) // 5, np.arange(200) + 200, False), (np.arange(200), np.arange(200) + 1, True)],
)
def test_intervals_cover_the_truth_when_pairs_share_a_sentences_luck(first, second, by_sentence):
    random, covered = np.random.default_rng(0), []
    pairs = pd.DataFrame({"sentence1": first.astype(str), "sentence2": second.astype(str)})
    for seed in range(60):
        luck, labels = random.normal(size=400), random.integers(2, size=400)[first]
        distances = (luck[first] + luck[second]) / 2**0.5 - labels
        judge = Judge(pairs.assign(label=labels), distances[None], np.array([np.nan]), 200, seed)
        ends = judge.estimates(0)["auc"].interval()
        covered.append(ends["low"] <= norm.cdf(0.5**0.5) <= ends["high"])
    assert judge.by_sentence == by_sentence
    assert np.mean(covered) >= 0.88


def test_sick_has_intervals(real_data):
    pairs = read_pairs(real_data / "sick" / "SICK_test_annotated.txt.gz")
    distances = np.random.default_rng(0).normal(size=len(pairs)) - pairs["score"].to_numpy()
    table = evaluation(pairs, {"wmd": distances}, resamples=50).breakdown()
    assert len(table) == 2 * 4
    assert (table["high"] - table["low"]).between(0.01, 0.2).all()


def test_holms_correction():
    assert holm(np.array([0.04, 0.01, 0.03, 0.005])) == pytest.approx([0.06, 0.03, 0.06, 0.02])
    assert holm(np.array([np.nan, 0.01, 0.9])) == pytest.approx([np.nan, 0.03, 1], nan_ok=True)


def test_a_comparison_of_accuracies_is_the_paired_t_test():
    pairs = labelled_pairs(400)
    distances = noisy(pairs, wmd=0.8, mine=1.3)
    result = evaluation(pairs, distances, (pairs, distances), resamples=2000)
    right = [
        (own <= cut) == pairs["label"]
        for own, cut in zip(distances.values(), result.metrics("")["threshold"], strict=True)
    ]
    p = result.comparisons().set_index("metric").at["accuracy", "p"]
    assert norm.isf(p / 2) == pytest.approx(norm.isf(ttest_rel(*np.array(right, float)).pvalue / 2), rel=0.05)


def test_among_many_methods_only_the_real_difference_is_significant():
    pairs = labelled_pairs(300)
    models = [
        scores(
            noisy(pairs, 9, edit=1) | noisy(pairs, seed, wmd=1, **dict.fromkeys("abcde", 1), f=1 + 3 * seed),
            model,
        )
        for seed, model in enumerate("xy")
    ]
    compared = Evaluation(pairs, pd.concat(models), None, 200, 0).comparisons().query("metric == 'auc'")
    assert len(compared) == 15 * 14 // 2  # the edit distance takes part once
    assert set(compared.query("method_a == 'edit'")["model_a"]) == {""}
    assert compared["significant"].equals((compared["model_b"] == "y") & (compared["method_b"] == "f"))


def test_pairs_with_no_score_are_left_out_and_counted():
    pairs = labelled_pairs(4).assign(label=[1, 0, 1, 0])
    mine = metrics(pairs, {"mine": [0, 1, np.nan, 2], "wmd": [1, 0, 0, np.nan], "none": [np.nan] * 4})
    assert mine.loc["mine", ["value", "gain", "pairs", "unscored"]].tolist() == [1, 1, 3, 1]
    assert mine.loc["none", ["value", "gain"]].isna().all()


def test_thresholds_come_from_dev_and_serve_a_set_with_one_label():
    test = labelled_pairs(4).assign(label=0, category=["x", "all", "all", ""])
    result = evaluation(test, {"wmd": [1, 2, 3, 4]}, (labelled_pairs(2), {"wmd": [4, 1]}))
    assert result.metrics("").loc[0, ["metric", "value", "threshold"]].tolist() == ["accuracy", 0.5, 2.5]
    assert result.breakdown().set_index("category")["value"].to_dict() == {
        "all": 0.5,
        "x": 0,
        "all (category)": 0.5,
    }
    with pytest.raises(InputError, match=r"test split of d: every pair has the same label.*give a dev"):
        metrics(test, {"wmd": [1, 2, 3, 4]})


def test_a_data_sets_columns_reach_the_distances_whatever_their_names():
    pairs = labelled_pairs(2).assign(wmd="theirs", reason="why", genre="news")
    table = evaluation(pairs, {"wmd": [1, np.nan]}).distances()
    assert list(table)[3:] == ["wmd", "reason", "wmd_2", "reason_2", "genre"]
    assert table.iloc[0, 3:].tolist() == [1, "", "theirs", "why", "news"]


def test_calibration_error():
    assert calibration_error(np.array([0.25, 0.25, 1, 1]), np.array([0, 1, 1, 1])) == pytest.approx(0.125)


def test_overlap_counts_pairs_in_either_order():
    test, dev = (
        pd.DataFrame(rows, columns=["sentence1", "sentence2"])
        for rows in ([["a", "x"], ["b", "y"]], [["x ", "a"], ["b", "z"]])
    )
    assert overlap(test, dev) == 1
