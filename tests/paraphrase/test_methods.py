"""Each method against its formula, written out with transformers, SciPy, POT and gensim."""

from collections import Counter

import numpy as np
import ot
import pytest
import torch
from gensim.models import KeyedVectors
from scipy.spatial.distance import cdist, cosine
from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS
from sklearn.preprocessing import normalize

from lmgeom import PairScorer
from lmgeom.paraphrase.fitting.statistics import Whitening
from lmgeom.paraphrase.methods.bertscore import BERTScore
from lmgeom.transport.reference import reference_fused_gw


def check(scorer, sides, formula):
    expected = [formula(a, b) for a, b in zip(*sides, strict=True)]
    np.testing.assert_allclose(scorer.score(*sides), expected, rtol=1e-4, atol=1e-6)


@pytest.fixture(scope="module")
def keyed_vectors(sides):
    words = sorted({word.strip(".,") for side in sides for text in side for word in text.lower().split()})
    vectors = KeyedVectors(12)
    vectors.add_vectors(words[3:], np.random.default_rng(0).normal(size=(len(words) - 3, 12)))
    return vectors


def words(text):
    return [word.strip(".,") for word in text.lower().split()]


def test_wmd(tiny_model, sides, plain_pass):
    def formula(a, b):
        return ot.emd2([], [], cdist(*(normalize(plain_pass(text)[1][0]) for text in (a, b))))

    check(PairScorer(tiny_model, "wmd"), sides, formula)


def test_wrd(tiny_model, sides, plain_pass):
    def formula(a, b):
        x, y = (plain_pass(text)[1][1] for text in (a, b))
        p, q = (np.linalg.norm(v, axis=1) for v in (x, y))
        return ot.emd2(p / p.sum(), q / q.sum(), cdist(x, y, "cosine"))

    check(PairScorer(tiny_model, "wrd", state=1), sides, formula)


def test_cosine(tiny_model, sides, plain_pass):
    check(
        PairScorer(tiny_model, "cosine"),
        sides,
        lambda *pair: cosine(*(plain_pass(t)[1][2].mean(0) for t in pair)),
    )


def test_bertscore(tiny_model, sides, plain_pass):
    def formula(a, b):
        similarity = 1 - cdist(plain_pass(a)[1][2], plain_pass(b)[1][2], "cosine")
        precision, recall = similarity.max(axis=1)[1:-1].mean(), similarity.max(axis=0)[1:-1].mean()
        return 1 - 2 * precision * recall / (precision + recall)

    check(PairScorer(tiny_model, "bertscore"), sides, formula)


def test_edit_distance_needs_no_model():
    assert PairScorer("no/such-model", "edit").score(["A b c d"], ["a c b d e"]) == pytest.approx([3 / 5])


@pytest.mark.parametrize("loss", ["absolute", "squared"])
def test_equation_5(tiny_model, sides, plain_pass, loss):
    def formula(a, b):
        (_, x, first), (_, y, second) = plain_pass(a), plain_pass(b)
        cost, p, q = cdist(normalize(x[0]), normalize(y[0])), ot.unif(x.shape[1]), ot.unif(y.shape[1])
        return np.mean([reference_fused_gw(cost, first[h], second[h], p, q, 0.9, loss) for h in (1, 2)])

    check(PairScorer(tiny_model, "fgw", heads=["1/2", "2/1"], alpha=0.9, loss=loss), sides, formula)


@pytest.mark.parametrize("binary", [True, False])
def test_static_wmd_is_gensims(sides, keyed_vectors, tmp_path, binary):
    keyed_vectors.save_word2vec_format(tmp_path / "vectors", binary=binary)
    for vectors in (tmp_path / "vectors", keyed_vectors):
        check(PairScorer(vectors=vectors), sides, lambda a, b: keyed_vectors.wmdistance(words(a), words(b)))


def test_static_wrd(sides, keyed_vectors):
    def formula(a, b):
        x, y = (keyed_vectors[[word for word in words(text) if word in keyed_vectors]] for text in (a, b))
        p, q = (np.linalg.norm(v.astype(float), axis=1) for v in (x, y))
        return ot.emd2(p / p.sum(), q / q.sum(), cdist(x, y, "cosine"))

    check(PairScorer(method="wrd", vectors=keyed_vectors), sides, formula)


def test_equation_6(tiny_model, sides, plain_pass, keyed_vectors):
    def formula(a, b):
        structure = ot.gromov.gromov_wasserstein2(plain_pass(a)[2][3], plain_pass(b)[2][3])
        return 0.2 * keyed_vectors.wmdistance(words(a), words(b)) + 0.8 * structure

    check(
        PairScorer(tiny_model, "fgw", keyed_vectors, heads=["2/2"], alpha=0.8, loss="squared"), sides, formula
    )


def test_wsmd(tiny_model, sides, plain_pass):
    def weights(tokens):
        follows = [*tokens[1:], ""]
        stop = [
            t in ENGLISH_STOP_WORDS and not after.startswith("##")
            for t, after in zip(tokens, follows, strict=True)
        ]
        kept = np.array([token.isalnum() for token in tokens]) & ~np.array(stop)
        return kept / kept.sum()

    def formula(a, b):
        (s, x, first), (t, y, second) = plain_pass(a), plain_pass(b)
        cost = cdist(x[0], y[0])
        k = cost.mean() / np.mean((first[0].reshape(-1, 1) - second[0].ravel()) ** 2)
        return ot.gromov.fused_gromov_wasserstein2(
            cost, k**0.5 * first[0], k**0.5 * second[0], weights(s), weights(t)
        )

    check(PairScorer(tiny_model, "wsmd", heads=["1/1"], weights="uniform"), sides, formula)


def test_anchored(tiny_model, sides, plain_pass):
    def formula(a, b):
        (_, x, first), (_, y, second) = plain_pass(a), plain_pass(b)
        cost, context = (cdist(x[state, 1:-1], y[state, 1:-1], "cosine") for state in (0, 2))
        plan = ot.emd([], [], cost + context)
        matched = plan * (cost < 0.5)
        gaps = (np.sqrt(first[2, 1:-1, None, 1:-1, None]) - np.sqrt(second[2, None, 1:-1, None, 1:-1])) ** 2
        spread = matched.sum() ** 2 / np.sum(matched**2)
        return 0.3 * np.sum(plan * cost) + 0.7 * spread * np.einsum("ijkl,ij,kl", gaps, matched, matched)

    options = {"weights": "uniform", "context": 2, "threshold": 0.5}
    check(PairScorer(tiny_model, "anchored", heads=["2/1"], alpha=0.7, **options), sides, formula)


def test_whitening_drops_the_direction_that_layer_norm_removes():
    vectors = torch.layer_norm(torch.randn(4000, 16, generator=torch.manual_seed(0)), [16]).numpy() * 3 + 1
    white = Whitening.fit(iter(np.split(vectors, 400)))(vectors)
    np.testing.assert_allclose(np.cov(white.T, bias=True), np.eye(15), atol=1e-4)


def test_bertscore_is_the_packages(tiny_model, sides):
    from bert_score import score

    expected = score(*sides, model_type=tiny_model, num_layers=1, device="cpu", nthreads=0)
    table = PairScorer(tiny_model, "bertscore", state=1).table(*sides)
    np.testing.assert_allclose(table[["precision", "recall", "f1"]].T, np.array(expected), atol=1e-5)
    recall = PairScorer(tiny_model, "bertscore", state=1, measure="recall")
    np.testing.assert_allclose(1 - recall.score(*sides), expected[1], atol=1e-5)


def test_bertscore_takes_and_states_the_packages_layer():
    from bert_score.utils import model2layers

    assert {name: BERTScore().for_model(name).state for name in model2layers} == model2layers
    assert BERTScore().for_model("someone/else").state == "last"
    assert "state=9" in PairScorer(method="bertscore").signature


@pytest.mark.parametrize("pooling", ["cls", "mean", "max"])
def test_cosine_is_sentence_transformers(tiny_model, sides, tmp_path, pooling):
    from sentence_transformers import SentenceTransformer
    from sentence_transformers.sentence_transformer import modules as models

    model = SentenceTransformer(
        modules=[models.Transformer(tiny_model), models.Pooling(16, pooling)], device="cpu"
    )
    model.save(str(tmp_path))
    scorer = PairScorer(tmp_path, "cosine")
    check(scorer, sides, lambda *pair: cosine(*model.encode(list(pair))))
    assert f"({pooling})" in scorer.signature


def test_sif(dev):
    plain = dev[~(dev["sentence1"] + dev["sentence2"]).str.contains(r"[^a-zA-Z .,]")]
    texts = sorted({*plain["sentence1"], *plain["sentence2"]})
    counts = Counter(word for text in texts for word in words(text))
    vectors = dict(zip(counts, np.random.default_rng(0).normal(1, 1, (len(counts), 8)), strict=True))

    def mean(text):
        return np.mean([vectors[w] * 0.01 / (0.01 + counts[w] / counts.total()) for w in words(text)], axis=0)

    common = np.linalg.svd(np.array(list(map(mean, texts))))[2][0]
    scorer = PairScorer(method="sif", vectors=vectors, smoothing=0.01)
    scorer.fit(plain["sentence1"], plain["sentence2"], plain["label"])
    pairs = plain["sentence1"][:9], plain["sentence2"][::-1][:9]
    check(scorer, pairs, lambda *pair: cosine(*(mean(t) - mean(t) @ common * common for t in pair)))


@pytest.mark.parametrize("method", ["wsmd", "anchored"])
def test_a_layer_is_the_mean_of_its_heads(tiny_model, sides, method):
    def score(*heads):
        return PairScorer(tiny_model, method, heads=heads).score(*sides)

    np.testing.assert_allclose(score("2"), score("2/1", "2/2"), rtol=1e-6)
    np.testing.assert_allclose(score("1-2"), score("1/1", "1/2", "2/1", "2/2"), rtol=1e-6)
    np.testing.assert_allclose(score(1, "2/2"), (score("1") + score("2/2")) / 2, rtol=1e-6)


def test_signatures_tell_every_option_apart(tiny_model):
    signatures = {PairScorer(tiny_model, "wsmd", loss=loss).signature for loss in ("absolute", "squared")}
    assert len(signatures) == 2
