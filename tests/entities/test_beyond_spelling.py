"""Unseen names, the subspace, dominance and agreement against brute force, on made-up vectors."""

from collections import Counter
from itertools import combinations

import numpy as np
import pandas as pd
import pytest
from scipy import linalg, stats
from scipy.spatial.distance import cdist, pdist, squareform
from sklearn.covariance import LedoitWolf
from sklearn.decomposition import PCA
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.preprocessing import StandardScaler, scale

import lmgeom
from lmgeom.entities.measures.agreement import agreements, correlations
from lmgeom.entities.measures.dominance import dominance
from lmgeom.entities.measures.spelling import named_mentions
from lmgeom.entities.measures.subspace import halves, subspace
from lmgeom.entities.measures.uncertainty import accuracy, ratio
from lmgeom.entities.measures.unseen_names import unseen_names
from lmgeom.entities.sample.tables import Sample
from lmgeom.entities.vectors.assignment import assign_members
from lmgeom.entities.vectors.centroids import find_centroids

METRICS = ["euclidean", "cosine", "standardised"]


def sample_of(mentions):
    """From (entity's code, mention, expression)."""
    codes, texts, expressions = map(list, zip(*mentions, strict=True))
    rows = range(len(codes))
    return Sample(
        pd.DataFrame({"text": texts}),
        pd.DataFrame({"text": rows, "start": 0, "end": map(len, texts), "expression": expressions}),
        pd.DataFrame({"written": rows, "cluster": codes}),
        pd.DataFrame(
            {"cluster": [f"e{code}" for code in range(max(codes) + 1)], "kind": "entity", "type": ""}
        ),
        Counter(),
    )


def made_up(entities=12, width=8, seed=0):
    """Each entity has up to three names, and a pronoun. A vector is its entity's, its name's and noise."""
    rng = np.random.default_rng(seed)
    names = [["".join(rng.choice(list("abcde"), 5)) for _ in range(1 + code % 3)] for code in range(entities)]
    mentions = [(code, str(rng.choice(own)), "name") for code, own in enumerate(names) for _ in range(7)]
    mentions += [(code, "it", "pronoun") for code in range(entities)]
    codes, texts, expressions = map(np.array, zip(*mentions, strict=True))
    points = rng.normal(size=(entities, width))[codes] + 0.6 * rng.normal(size=(len(codes), width))
    points += 0.7 * rng.normal(size=points.shape)[pd.factorize(texts)[0]]
    points = (1 + points * rng.uniform(0.3, 3, width)).astype(np.float32)
    return sample_of(mentions), points, codes, texts, expressions == "name"


def brute_force(points, codes, names, counted, metric="euclidean"):
    """For each vector, 1 / the clusters nearest to it if its own is among them."""
    points, labels, scores = points.astype(float), np.unique(codes), []
    if metric == "standardised":
        points, metric = scale(points), "cosine"
    for point, code, name in zip(points, codes, names, strict=True):
        kept = counted & ~((codes == code) & (names == name))
        if not (kept & (codes == code)).any():
            scores.append(np.nan)
            continue
        distances = cdist(
            [point], [points[kept & (codes == label)].mean(axis=0) for label in labels], metric
        )[0]
        nearest = labels[np.isclose(distances, distances.min(), rtol=0, atol=1e-10)]
        scores.append((code in nearest) / len(nearest))
    return np.array(scores)


@pytest.mark.parametrize("metric", METRICS)
def test_cohesion_leaves_out_a_name_as_brute_force_does(metric):
    _, points, codes, names, is_name = made_up()
    points, codes, names = points[is_name], codes[is_name], names[is_name]
    expected = pd.Series(brute_force(points, codes, names, codes >= 0, metric)).groupby(codes).mean()
    assert expected.isna().any()
    found = lmgeom.cohesion(points, codes, leave_out=names, metric=metric)
    np.testing.assert_allclose(found["cohesion"], expected)
    singly = lmgeom.cohesion(points, codes, leave_out=range(len(codes)), metric=metric)
    pd.testing.assert_frame_equal(singly, lmgeom.cohesion(points, codes, leave_one_out=True, metric=metric))


def test_names_to_leave_out_must_match_the_vectors():
    with pytest.raises(lmgeom.InputError, match="leave_out has 1 entries but vectors has 2 rows"):
        lmgeom.cohesion(np.eye(2), ["a", "a"], leave_out=["x"])


@pytest.mark.parametrize("metric", METRICS)
def test_unseen_names_and_their_baseline_agree_with_brute_force(metric):
    sample, points, codes, names, is_name = made_up()
    found = assign_members(
        sample, points.__getitem__, find_centroids(sample, points.__getitem__), metric, "cpu"
    )
    table = unseen_names(found, named_mentions(sample)).set_index("group")
    ngrams = (
        TfidfVectorizer(analyzer="char_wb", ngram_range=(1, 4)).fit(set(names)).transform(names).toarray()
    )
    scores = pd.DataFrame(
        {
            "accuracy": brute_force(points, codes, names, is_name, metric),
            "seen": brute_force(points, codes, np.arange(len(codes)), is_name, metric),
            "ngrams": brute_force(ngrams, codes, names, is_name, "cosine"),
        }
    )
    for group, among in {"all": is_name, "pronoun": ~is_name}.items():
        judged = scores[among].dropna()
        assert table.loc[group, list(judged)].tolist() == pytest.approx(judged.mean().tolist())
        assert table.loc[group, ["mentions", "chance"]].tolist() == pytest.approx([len(judged), 1 / 12])
    assert table["mentions"].drop(["all", "pronoun"]).sum() == table.loc["all", "mentions"]


def test_a_name_is_graded_by_the_likest_other_name_of_its_own_entity():
    names = [
        ("Albert Einstein", "einstein"),
        ("Italy", "Italian"),
        ("France", "French"),
        ("Holland", "Dutch"),
    ]
    mentions = [(code, name, "name") for code, pair in enumerate(names) for name in pair]
    mentions += [(3, "Dutch people", "description"), (0, "Holland", "name"), (4, "he", "pronoun")]
    expected = [grade for grade in ("contained", "similar", "distant", "unlike") for _ in range(2)]
    assert named_mentions(sample_of(mentions))["group"].tolist() == [*expected, "description", "unlike"]


def test_the_subspace_is_fitted_on_other_entities_as_brute_force_fits_it():
    sample, points, codes, names, is_name = made_up()
    table = subspace(points.__getitem__, named_mentions(sample), 3)
    points, codes, names, scores = points[is_name].astype(float), codes[is_name], names[is_name], {}
    for fitted in (halves(12, 3)[codes], ~halves(12, 3)[codes]):
        standard = StandardScaler().fit(points[fitted]).transform(points)
        means = pd.DataFrame(standard).groupby(codes).transform("mean").to_numpy()[fitted]
        within = LedoitWolf(assume_centered=True).fit(standard[fitted] - means).covariance_
        bases = {
            "discriminant": linalg.eigh(means.T @ means, within)[1][:, ::-1],
            "principal": PCA().fit(standard[fitted]).components_.T,
        }
        spaces = {(name, k): basis[:, :k] for name, basis in bases.items() for k in (1, 2, 5)}
        for key, basis in (spaces | {("whole", 8): np.eye(8)}).items():
            for test, groups in {"seen": np.arange(len(codes)), "unseen": names}.items():
                found = brute_force(standard[~fitted] @ basis, codes[~fitted], groups[~fitted], True)
                scores.setdefault((*key, test), []).extend(found)
    expected = {key: np.nanmean(found) for key, found in scores.items()}
    assert table.set_index(["projection", "dimensions", "names"])["accuracy"].to_dict() == pytest.approx(
        expected
    )


def test_a_subspace_finds_nothing_in_noise_however_wide():
    sample, points, *_ = made_up(40, 300)
    noise = np.random.default_rng(1).normal(size=points.shape)
    row = subspace(noise.__getitem__, named_mentions(sample), 0).query("dimensions == 10").iloc[0]
    assert row["accuracy_low"] < row["chance"] == pytest.approx(1 / 20)


def test_a_few_huge_dimensions_are_reported_and_standardising_undoes_them():
    sample, points, codes, *_ = made_up(width=200)
    assert not dominance(sample, points.__getitem__)["ruled"].item()
    points[:, [7, 3]] = np.random.default_rng(1).normal(size=(len(points), 2)) * [300, 100]
    row, variances = dominance(sample, points.__getitem__).iloc[0], np.sort(points.var(axis=0, dtype=float))
    assert row["ruled"]
    assert row["largest"].startswith("7, 3, ")
    assert row["share_low"] < row["share"] == pytest.approx(variances[-3:].sum() / variances.sum())
    assert row["effective_dimensions"] == pytest.approx(variances.sum() ** 2 / (variances @ variances))
    plain, standard = (
        lmgeom.cohesion(points, codes, True, metric=m)["cohesion"].mean() for m in METRICS[::2]
    )
    assert plain < 0.3 < 0.9 < standard


@pytest.mark.parametrize("metric", METRICS)
def test_agreement_is_spearmans_on_the_entities_that_models_share(metric):
    models, expected = {}, {}
    for label, entities in {"a": 12, "b": 10}.items():
        sample, points, codes, *_ = made_up(entities)
        states = [points, points + np.random.default_rng(1).normal(size=points.shape)]
        layers = [(n, v.__getitem__, find_centroids(sample, v.__getitem__)) for n, v in enumerate(states)]
        models[label] = sample, layers
        for layer, vectors in enumerate(np.array(states, float)):
            centroids = (
                pd.DataFrame(scale(vectors) if metric == METRICS[2] else vectors).groupby(codes).mean()
            )
            expected[label, layer] = pdist(centroids[:10], "euclidean" if metric == METRICS[0] else "cosine")
    found = agreements(models, [metric], 0).set_index(["model", "layer", "other_model", "other_layer"])
    for one, other in combinations(expected, 2):
        rho = stats.spearmanr(expected[one], expected[other]).statistic
        assert found.loc[(*one, *other), "agreement"] == pytest.approx(rho)


def test_agreements_interval_is_the_jackknife_over_entities():
    points = np.random.default_rng(0).normal(size=(15, 6))
    distances = [pdist(points[:, :4]), pdist(points[:, 1:])]
    ranks = [squareform(stats.rankdata(each)) for each in distances]
    without = [[squareform(np.delete(np.delete(r, n, 0), n, 1)) for r in ranks] for n in range(15)]
    z = np.arctanh([stats.pearsonr(*pair).statistic for pair in without])
    margin = stats.t.ppf(0.975, 14) * np.sqrt(14 * z.var())
    rho, *ends = correlations(distances)[:, 0, 1]
    assert ends == pytest.approx(np.tanh(np.arctanh(rho) + np.array([-margin, margin])))


def test_intervals_count_entities_and_not_their_mentions():
    rng, units = np.random.default_rng(0), np.repeat(np.arange(25), 12)
    found = [accuracy("a", rng.random(300) < rng.beta(1.6, 0.4, 25)[units], 1, units) for _ in range(400)]
    assert 0.92 < np.mean([each["a_low"] <= 0.8 <= each["a_high"] for each in found]) < 0.99
    values = rng.uniform(-1, 1, 25)
    student = stats.ttest_1samp(values, 0).confidence_interval()
    assert list(ratio("a", values[units], 1, units).values()) == pytest.approx([values.mean(), *student])
    assert accuracy("a", 1, 1, units)["a_low"] == pytest.approx(
        stats.binomtest(25, 25).proportion_ci(method="wilson").low
    )
