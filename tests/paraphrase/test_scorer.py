import time
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pandas as pd
import pytest
import torch
from sklearn.metrics import roc_auc_score

from lmgeom import InputError, PairScorer
from lmgeom.paraphrase import live, terms
from lmgeom.readers.pairs import read_pairs

UNFITTED = ["edit", "cosine", "bertscore", "wmd", "wrd", "fgw", "wsmd", "anchored", "sif"]


@pytest.fixture(scope="module")
def default():
    return PairScorer()


@pytest.mark.parametrize("method", UNFITTED)
def test_symmetric_zero_on_equal_sentences_and_honest_about_blanks(tiny_model, sides, method):
    scorer, (first, second) = PairScorer(tiny_model, method), sides
    np.testing.assert_array_equal(scorer.score(first, second), scorer.score(second, first))
    table = scorer.table([first[0], "", first[0], " \t"], [first[0] + " ", first[0], second[0], ""])
    assert table["reason"].tolist() == ["", "empty sentence", "", "empty sentence"]
    assert table["distance"][0] == 0 < table["distance"][2]
    assert table["distance"][[1, 3]].isna().all()
    assert scorer.score([], []).shape == (0,)


def test_sentences_with_nothing_to_measure(tiny_model):
    table = PairScorer(tiny_model, "wsmd").table(["the , of", "😀"], ["city", "city"])
    assert table["reason"].tolist() == ["only removed words", "no known word"]


def test_equal_and_zero_vectors():
    vectors = {"a": np.array([1, 2]), "b": np.array([1, 2]), "zero": np.zeros(2)}
    table = PairScorer(vectors=vectors).table(["a", "zero", "what", "A!"], ["b", "a", "a", "b b"])
    np.testing.assert_allclose(table["distance"], [0, 1, np.nan, 0], atol=0)
    assert table["reason"][2] == "no known word"


def test_a_vector_file_serves_later_calls_with_new_words(tmp_path):
    (tmp_path / "v.txt").write_text("a 1 0\nb 0 1\nC -1 0\n")
    scorer = PairScorer(vectors=tmp_path / "v.txt", lowercase=False)
    assert [*scorer.score(["a"], ["b"]), *scorer.score(["a"], ["C"])] == pytest.approx([2**0.5, 2])


def test_small_memory_and_more_threads_give_the_same_distances(tiny_model, dev, monkeypatch):
    sides = dev["sentence1"], dev["sentence2"][::-1]
    expected = PairScorer(tiny_model, threads=1).score(*sides)
    monkeypatch.setattr(live, "_VALUES_AT_ONCE", 20_000)
    np.testing.assert_allclose(PairScorer(tiny_model, threads=2).score(*sides), expected, atol=1e-5)


@pytest.mark.parametrize("method", [*UNFITTED, "equation 6"])
def test_chunks_side_by_side_give_each_pair_its_own_distance(tiny_model, dev, monkeypatch, method):
    first, second = [*dev["sentence1"], "", "😀", ", the"], [*dev["sentence2"], "a", "city", "city"]
    options = {"method": "fgw", "vectors": "model"} if method == "equation 6" else {"method": method}
    scorer = PairScorer(tiny_model, threads=3, **options)
    alone = pd.concat([scorer.table([a], [b]) for a, b in zip(first, second, strict=True)], ignore_index=True)
    monkeypatch.setattr(live, "_SMALL_CHUNK_TOKENS", 30)
    monkeypatch.setattr(terms, "_VALUES_A_BATCH", 2048)
    pd.testing.assert_frame_equal(scorer.table(first, second), alone, atol=1e-4)


def test_threads_that_share_a_scorer_keep_each_others_words(tmp_path):
    angles = np.linspace(0, 1, 20_000)
    (tmp_path / "v.txt").write_text("".join(f"w{n} {np.cos(a)} {np.sin(a)}\n" for n, a in enumerate(angles)))
    scorer, numbers = PairScorer(vectors=tmp_path / "v.txt"), np.tile(np.arange(1, 9) * 2000, 2)
    with ThreadPoolExecutor(8) as pool:
        found = list(pool.map(lambda n: scorer.score(["w0"], [f"w{n}"])[0], numbers))
    np.testing.assert_allclose(found, 2 * np.sin(angles[numbers] / 2), rtol=1e-5)


def test_one_thread_means_one():
    first, second = ([f"{word} number {n} of the list, in order" for n in range(1500)] for word in "AB")
    scorer = PairScorer(method="anchored", threads=1, device="cpu")
    scorer.score(first[:1], second[:1])
    usual, elsewhere = torch.get_num_threads(), time.process_time() - time.thread_time()
    started = time.thread_time()
    scorer.score(first, second)
    # The tokenizer's threads, which only the environment limits, do a small share.
    assert time.process_time() - time.thread_time() - elsewhere < 0.4 * (time.thread_time() - started)
    assert torch.get_num_threads() == usual


@pytest.mark.parametrize(
    ("first", "second", "message"),
    [
        ("a city", "a town", "must be a list"),
        (["a"], ["a", "b"], "1 sentences but sentences_b has 2"),
        (["a", None], ["a", "b"], r"sentences_a\[1\] is None"),
        (["a", "b"], ["a", "city " * 70], "pair 2 has a text of 72 tokens, over the limit of 64"),
    ],
)
def test_bad_sentences(tiny_model, first, second, message):
    with pytest.raises(InputError, match=message):
        PairScorer(tiny_model).score(first, second)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"method": "wdm"}, "method must be one of"),
        ({"method": "fitted"}, "lmgeom fit"),
        ({"heads": ["13/1"]}, "not 13/1"),
        ({"alpha": 2}, "alpha"),
        ({"threads": -1}, "threads must be at least 1"),
        ({"method": "wmd", "alpha": 0.5}, "no heads or alpha"),
        ({"wieghts": "idf"}, "wieghts"),
        ({"vectors": "no-such.vec"}, "no vector file"),
        ({"vectors": {}, "method": "anchored"}, "static vectors go with"),
    ],
)
def test_bad_options(tiny_model, options, message):
    with pytest.raises(InputError, match=message):
        PairScorer(tiny_model, **options).score(["a"], ["b"])


@pytest.mark.parametrize(
    ("method", "vectors"),
    [(m, None) for m in ("wmd", "fgw", "wsmd", "anchored", "fitted")] + [("fgw", "model")],
)
def test_a_saved_fit_scores_as_it_did_on_dev(tiny_model, dev, tmp_path, method, vectors):
    sides = dev["sentence1"], dev["sentence2"]
    PairScorer(tiny_model, method, vectors).fit(*sides, dev["label"]).save(tmp_path / "scorer.json")
    loaded = PairScorer.load(tmp_path / "scorer.json")
    assert loaded.recipe.model == tiny_model
    assert roc_auc_score(dev["label"], -loaded.score(*sides)) == pytest.approx(
        loaded.recipe.dev["value"], abs=1e-3
    )


def test_fitted_gives_probabilities_for_labels_only(tiny_model, dev):
    sides = dev["sentence1"], dev["sentence2"]
    table = PairScorer(tiny_model).fit(*sides, dev["label"] == 1).table(*sides)
    assert table["probability"].mean() == pytest.approx(dev["label"].mean(), abs=1e-3)
    graded = PairScorer(tiny_model).fit(*sides, np.arange(len(dev)) / 10)
    assert graded.recipe.dev["metric"] == "spearman"
    assert "probability" not in graded.table(*sides)


@pytest.mark.parametrize(
    ("labels", "message"), [([1, 1], "same label"), ([1, np.nan], "row 2"), ([1], "2 pairs")]
)
def test_labels_that_cannot_be_fitted(tiny_model, labels, message):
    with pytest.raises(InputError, match=message):
        PairScorer(tiny_model).fit(["a", "b"], ["c", "d"], labels)


def test_another_model_says_that_it_is_not_tuned(tiny_model):
    assert "not tuned for" in PairScorer(tiny_model).signature


def test_an_explanation_adds_up_to_the_distance(tiny_model, sides):
    scorer = PairScorer(tiny_model, alpha=0.6)
    for a, b in [(sides[0][0], sides[1][0]), (sides[1][0], sides[0][0]), (sides[0][7], sides[1][7])]:
        alignment = scorer.explain(a, b)
        links = alignment.links
        assert "".join(alignment.tokens_a) == a.replace(" ", "")
        assert links["a"].max() == len(alignment.tokens_a) - 2
        parts = 0.4 * links["mass"] @ links["cost"] + 0.6 * links["structure"].sum()
        assert parts == pytest.approx(scorer.score([a], [b])[0], abs=1e-6)


def test_the_default_is_a_sound_distance(default):
    text = "Flights from New York to Florida"
    others = [
        text,
        "Flights from New York City to Florida",
        "Flights from Florida to New York",
        "My cat sleeps all day",
    ]
    same, close, swapped, unrelated = default.score([text] * 4, others)
    assert 0 == same < close < swapped < unrelated
    assert "| general | sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2@" in default.signature


def test_the_published_wmd_figures(real_data):
    test = read_pairs(real_data / "paws" / "test.tsv")
    glove = PairScorer(vectors=real_data / "vectors" / "glove-840B-paws.300d.bin.gz")
    for scorer, published, digits in ((PairScorer(method="wmd"), 0.5732, 4), (glove, 0.491, 3)):
        distances = scorer.score(test["sentence1"], test["sentence2"])
        assert round(roc_auc_score(test["label"], -distances), digits) == published


@pytest.mark.skipif(not torch.cuda.is_available(), reason="needs a GPU")
@pytest.mark.parametrize("method", ["anchored", "fgw", "bertscore"])
def test_cuda_matches_cpu(tiny_model, sides, method):
    on_cpu, on_gpu = (
        PairScorer(tiny_model, method, device=device).score(*sides) for device in ("cpu", "cuda")
    )
    np.testing.assert_allclose(on_gpu, on_cpu, rtol=1e-3, atol=1e-6)


def test_named_methods_and_fits_keep_bert(default, dev):
    assert default.recipe.method.name == PairScorer(default.recipe.model).recipe.method.name == "general"
    for options in ({"method": "anchored"}, {"alpha": 0.7}, {"model": "google-bert/bert-base-uncased"}):
        assert "| anchored | google-bert/bert-base-uncased@" in PairScorer(**options).signature
    fitted = PairScorer().fit(dev["sentence1"][:4], dev["sentence2"][:4], [0, 1, 0, 1])
    assert "| fitted | google-bert/bert-base-uncased@" in fitted.signature
