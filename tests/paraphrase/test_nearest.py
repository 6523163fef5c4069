"""Searching against scoring every pair."""

import numpy as np
import pytest

from lmgeom import InputError, PairScorer
from lmgeom.paraphrase import nearest
from lmgeom.paraphrase.recipe import Recipe


@pytest.fixture(scope="module")
def texts(dev):
    some = [*dev["sentence1"][:14], *dev["sentence2"][:12]]
    return [*some, some[3], "", some[3] + " ", "😀", "new york 😍", "new york 🤮"]


def check(scorer, queries, texts, k):
    among = queries if texts is None else texts
    every = scorer.score(np.repeat(queries, len(among)), among * len(queries)).reshape(len(queries), -1)
    if texts is None:
        np.fill_diagonal(every, np.nan)
    indices, distances = scorer.nearest(queries, texts, k)
    np.testing.assert_allclose(distances, np.sort(every)[:, :k], atol=1e-4)
    np.testing.assert_allclose(
        np.where(indices < 0, np.nan, np.take_along_axis(every, indices, 1)), distances, atol=1e-4
    )
    assert all(len(set(row[row >= 0])) == np.sum(row >= 0) for row in indices)
    return indices


@pytest.mark.parametrize(
    ("method", "vectors"),
    [(m, None) for m in ("edit", "cosine", "wmd", "wrd", "anchored")] + [("wmd", "model"), ("fgw", "model")],
)
def test_it_finds_what_scoring_every_pair_finds(tiny_model, texts, method, vectors, monkeypatch):
    monkeypatch.setattr(nearest, "_BOUNDS_AT_ONCE", 300)
    scorer = PairScorer(tiny_model, method, vectors)
    assert check(scorer, texts, None, 1)[[26, 28], 0].tolist() == [3, 3]
    check(scorer, texts[10:], texts[:20], 4)


def test_the_bound_spares_most_pairs(tiny_model, texts, monkeypatch):
    scored, distances = [], Recipe.distances
    monkeypatch.setattr(
        Recipe, "distances", lambda self, some: scored.append(len(some.pairs)) or distances(self, some)
    )
    PairScorer(tiny_model, "cosine").nearest(texts, k=1)
    assert sum(scored) < 2 * len(texts)


def test_few_texts_and_bad_input(monkeypatch):
    scorer = PairScorer(method="edit")
    assert [found.tolist() for found in scorer.nearest(["a b"], ["c", "a"])] == [[[1, 0]], [[0.5, 1]]]
    assert scorer.nearest(["a"])[0].shape == scorer.nearest(["a"], [])[0].shape == (1, 0)
    assert scorer.nearest([], ["a"])[0].shape == (0, 1)
    with pytest.raises(InputError, match="k must be"):
        scorer.nearest(["a"], ["b"], k=0)
    monkeypatch.setattr(nearest, "MOST_UNBOUNDED_PAIRS", 3)
    with pytest.raises(InputError, match="no lower bound"):
        scorer.nearest(["a", "b"])
