"""The general distance against a plain reading of its formula, and the properties that it promises."""

import json
import shutil
from dataclasses import replace
from itertools import product

import numpy as np
import pandas as pd
import pytest
from scipy.optimize import linear_sum_assignment
from scipy.special import expit
from sklearn.metrics import roc_auc_score

from lmgeom import InputError, PairScorer
from lmgeom.paraphrase.general import fitting
from lmgeom.paraphrase.general.calibration import calibrate, probability
from lmgeom.paraphrase.general.kernels import order_terms
from lmgeom.paraphrase.general.learnt import decoded
from lmgeom.paraphrase.methods.general import General
from tiny import save_model


@pytest.fixture(scope="module")
def scorer(tiny_model, dev):
    return PairScorer(tiny_model, "general").fit_pairs({"dev": dev})


def unit(x):
    return x / np.linalg.norm(x, axis=-1, keepdims=True)


def plain_distance(learnt, first, second):
    """For the tiny model, whose states 0, 1, 1 and 2 and first two heads are read."""
    (centres, axes, spread), raw = learnt.basis, [text[1][[0, 1, 1, 2]] for text in (first, second)]
    x, y = (unit(states - centres[:, None]) for states in raw)
    roots = [np.sqrt(text[2][:2]) for text in (first, second)]
    points = [unit(states[3].mean(0)) / np.sqrt(2 * spread) for states in raw]
    salience = [np.linalg.norm(s[3], axis=1) / np.linalg.norm(s[3], axis=1).mean() for s in raw]
    cosines = np.einsum("sid,sjd->sij", x, y)
    (n, m), padded, similarity = cosines[0].shape, np.pad(cosines[0], 1), cosines[[0, 2]].mean(0)
    gain = similarity - 0.25 + 0.1 * (padded[:-2, :-2] + padded[2:, 2:])
    matching = zip(*linear_sum_assignment(-(gain.clip(0) ** 2)), strict=True)
    links = {(i, j): min(1, (similarity[i, j] - 0.25) / 0.4) for i, j in matching if similarity[i, j] > 0.25}
    order = order_terms(*np.array(list(links)).T.copy(), np.array(list(links.values())), cosines[0])

    link_rows, linked, left = [], [np.zeros(n), np.zeros(m)], [np.ones(n + 1), np.ones(m + 1)]
    left[0][-1] = left[1][-1] = 0  # what lies beyond either end
    for ((i, j), strength), crossings in zip(links.items(), order, strict=True):
        paid = sum(w * (roots[0][:, i, k] - roots[1][:, j, h]) ** 2 for (k, h), w in links.items())
        received = sum(w * (roots[0][:, k, i] - roots[1][:, h, j]) ** 2 for (k, h), w in links.items())
        u, v = np.einsum("sd,sdk->sk", x[:, i], axes), np.einsum("sd,sdk->sk", y[:, j], axes)
        mean, sizes = (u + v) / 2, [salience[0][i], salience[1][j]]
        gaps = np.sqrt((1 - cosines[:, i, j]).clip(0))
        measured = [strength, gaps, crossings, np.mean(sizes), np.ptp(sizes), paid**0.5, received**0.5]
        link_rows.append(np.hstack([*measured, mean[0, :16], mean[1, :32], mean[2, :16], *abs(u - v)[2:]]))
        linked[0][i] = linked[1][j] = strength
        left[0][i] = left[1][j] = 1 - strength * np.clip((cosines[0, i, j] - 0.4) / 0.4, 0, 1)
    best, token_rows, signs = [cosines.max(2), cosines.max(1)], [], np.repeat([1, -1], [n, m])
    for side, own in enumerate([x, y]):
        for i in range(own.shape[1]):
            measured = [left[side][[i, i - 1, i + 1]], linked[side][i], salience[side][i], best[side][:, i]]
            along = [own[3, i] @ points[side], own[3, i] @ points[1 - side]]
            token_rows.append(np.hstack([*measured, along, *(own[s, i] @ axes[s] for s in (0, 2, 3))]))
    link_rows, token_rows, total = np.array(link_rows), np.array(token_rows), sum(links.values())
    cover = np.array([(best[side] * salience[side]).mean(1) for side in (0, 1)])
    share, sentence = 2 * total / (n + m), np.sum((points[0] - points[1]) ** 2)
    whole = [
        abs(np.log(n / m)),
        share,
        total / min(n, m),
        *cover.mean(0),
        *cover.min(0),
        sentence,
        sentence**0.5,
    ]

    def scaled(name, rows):
        return (rows - learnt.scales[name][0].numpy()) / learnt.scales[name][1].numpy()

    beliefs = []
    for number in range(5):
        weights = {name: values[number].numpy() for name, values in learnt.networks.items()}

        def layer(name, rows, least=0, weights=weights):
            return np.maximum(rows @ weights[name] + weights[f"{name} bias"][0], least)

        by_link = layer("link 2", layer("link 1", scaled("links", link_rows))) * link_rows[:, :1]
        by_token = layer("token 2", layer("token 1", scaled("tokens", token_rows))) * token_rows[:, :1]
        sums = np.log1p([by_token.sum(0), abs(signs @ by_token)])
        pair = np.hstack([by_link.max(0), by_token.max(0), *sums, scaled("whole", np.array(whole))])
        beliefs.append(expit(layer("pair 2", np.hstack([layer("pair 1", pair), pair]), -np.inf) - 1))
    differs, room = np.tanh(link_rows[:, 1:5].sum() + token_rows[:, 0].sum()), max(0, 1 - sentence)
    words = sentence + 0.8 * room * differs * (1 - np.mean([share, *cover.min(0)[[0, 2]]]))
    return max(words + 0.75 * max(0, 1 - words) ** 2 * differs * np.mean(beliefs) ** 1.25, 1 - room**1.5)


def test_the_formula(scorer, sides, plain_pass, monkeypatch):
    learnt = decoded(scorer.recipe.learnt["arrays"])
    expected = [plain_distance(learnt, plain_pass(a), plain_pass(b)) for a, b in zip(*sides, strict=True)]
    monkeypatch.setattr(scorer, "_recipe", replace(scorer.recipe, floor=None))  # a random model needs one
    np.testing.assert_allclose(scorer.score(*sides), expected, atol=2e-4)


def test_a_swap_is_crossed_from_both_sides_and_a_move_from_one():
    a, ones = np.arange(5), np.ones(5)
    swap = order_terms(a, np.array([0, 3, 2, 1, 4]), ones, np.zeros((5, 5)))
    move = order_terms(a, np.array([0, 2, 3, 1, 4]), ones, np.zeros((5, 5)))
    np.testing.assert_allclose(np.expm1(swap[:, :2]), [[0, 0], [0, 2], [1, 1], [0, 2], [0, 0]], atol=1e-6)
    np.testing.assert_allclose(np.expm1(move[:, :2]), [[0, 0], [0, 1], [0, 1], [0, 2], [0, 0]], atol=1e-6)
    assert (move[1, 5], move[2, 4], swap[2, 4]) == (0, 0, 0.5)  # only the moved phrase stays in one piece


def test_zero_symmetric_and_free_of_the_batch(scorer, sides):
    first, second = sides
    distances = scorer.score(first, second)
    assert (distances > 0).all()
    np.testing.assert_array_equal(scorer.score(second, first), distances)
    np.testing.assert_allclose(
        [scorer.score([a], [b])[0] for a, b in zip(*sides, strict=True)], distances, atol=1e-5
    )
    # Other strings, but the same tokens.
    np.testing.assert_allclose(scorer.score(first, [text.replace(" ", "  ") for text in first]), 0, atol=1e-5)


def test_it_learns_and_keeps_unrelated_texts_apart_though_it_saw_none(scorer, dev):
    table = scorer.table(dev["sentence1"], dev["sentence2"])
    assert roc_auc_score(dev["label"], -table["distance"]) == pytest.approx(
        scorer.recipe.dev["value"], abs=0.01
    )
    assert scorer.recipe.dev["value"] > 0.7
    unrelated = scorer.table(dev["sentence1"], np.roll(dev["sentence2"], 50))
    assert unrelated["distance"].min() > table["distance"][dev["label"] == 1].median()
    assert (unrelated["paraphrase"] == "no").all()


def test_the_search_is_exact(scorer, dev):
    texts = [*dev["sentence1"][:9], *dev["sentence2"][:9]]
    every = scorer.score(*zip(*product(texts, texts), strict=True)).reshape(len(texts), -1)
    np.fill_diagonal(every, np.inf)
    np.testing.assert_allclose(scorer.nearest(texts, k=3)[1], np.sort(every)[:, :3], atol=1e-5)


def test_explain_accounts_for_every_token_and_blames_an_added_word(scorer, dev):
    text = dev["sentence1"][0]
    explained = scorer.explain(f"{text} ?", text)
    links = explained.links
    assert sorted(links["a"][links["a"] >= 0]) == list(range(len(explained.tokens_a)))
    assert sorted(links["b"][links["b"] >= 0]) == list(range(len(explained.tokens_b)))
    assert links["share"].sum() == pytest.approx(explained.distance) and links["share"].min() >= 0
    assert links["share"][links["b"] == -1].min() > links["share"].median()
    assert scorer.explain(text, text).links["share"].sum() == 0


def test_a_file_gives_the_same_table_and_a_damaged_one_is_refused(scorer, sides, tmp_path):
    scorer.save(path := tmp_path / "scorer.json")
    pd.testing.assert_frame_equal(PairScorer.load(path).table(*sides), scorer.table(*sides))
    fields = json.loads(path.read_text())
    for damage in (
        {"heads": fields["heads"][1:]},
        {"learnt": fields["learnt"] | {"arrays": fields["learnt"]["arrays"][:4000]}},
        {"learnt": fields["learnt"] | {"log_odds": [1]}},
    ):
        path.write_text(json.dumps(fields | damage))
        with pytest.raises(InputError, match="is not a scorer file"):
            PairScorer.load(path)


def test_several_sets_are_fitted_the_same_each_time_within_a_budget(tmp_path, dev, monkeypatch):
    monkeypatch.setattr(fitting, "MOST_TOKENS", 1500)
    monkeypatch.setattr("lmgeom.paraphrase.general.training._STEPS", (2, 2))
    graded = dev.drop(columns="label").assign(score=np.arange(len(dev)) % 7)
    sets = {"large": graded, "small": graded[:6].assign(sentence1=graded["sentence1"][0])}
    model = save_model(tmp_path / "model", "gpt2")
    first, second = (PairScorer(model, "general").fit_pairs(sets) for _ in range(2))
    assert first.recipe.learnt == second.recipe.learnt
    assert 12 < first.recipe.dev["pairs"] < len(dev)
    assert first.recipe.dev["sets"]["small"] is None  # one sentence links them all
    assert "probability" not in first.table(["a"], ["b"])


def test_calibration_finds_the_truth_and_never_trusts_unrelated_texts():
    rng = np.random.default_rng(0)
    distances = rng.random(50_000)
    labels = rng.random(len(distances)) < probability(distances, [6, -5])
    np.testing.assert_allclose(calibrate(distances, labels), [6, -5], atol=0.25)
    assert probability(np.ones(1), calibrate(distances, distances > 0.5)) < 0.02


def test_another_model_needs_a_fit(tiny_model):
    with pytest.raises(InputError, match="lmgeom fit --method general"):
        PairScorer(tiny_model, General).score(["a"], ["b"])


def test_a_copy_of_the_model_must_pool_as_it_did(scorer, tiny_model, tmp_path):
    scorer.save(path := tmp_path / "scorer.json")
    copy = shutil.copytree(tiny_model, tmp_path / "copy")
    kinds = ("Transformer", "Pooling")
    (copy / "modules.json").write_text(
        json.dumps([{"type": f"sentence_transformers.models.{kind}", "path": kind} for kind in kinds])
    )
    (copy / "Pooling").mkdir()
    (copy / "Pooling/config.json").write_text('{"pooling_mode": "cls"}')
    with pytest.raises(InputError, match=r"pooled by mean, but .* gives cls"):
        PairScorer.load(path, model=copy).score(["new york"], ["city"])
