"""Text that a model or a vector file cannot read, or that is only typed differently."""

import unicodedata

import numpy as np
import pandas as pd
import pytest
from transformers import BertTokenizer

from lmgeom import InputError, PairScorer
from lmgeom.paraphrase import methods
from tiny import save_model

METHODS = [name for name in methods.names() if name not in ("edit", "gw")]
LETTERS = [*"かきをくたさい。ии=", *(f"##{c}" for c in "かきをくたさいи"), "мои", "कम", "ma", "ca"]


@pytest.fixture(scope="module")
def uncased(tmp_path_factory):
    """Its vocabulary has kana, Cyrillic and Devanagari without the marks that its tokenizer strips."""
    return save_model(tmp_path_factory.mktemp("uncased"), extra_words=LETTERS)


@pytest.fixture(scope="module", params=METHODS)
def scorer(request, uncased, dev):
    scorer = PairScorer(uncased, request.param)
    return (
        scorer.fit(dev["sentence1"], dev["sentence2"], dev["label"])
        if request.param in ("fitted", "general")
        else scorer
    )


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ("The new city was 😍", "The new city was 🤮"),
        ("new york city 😍 🤮 york", "new york city 🤮 😍 york"),
        ("かぎをください。", "かきをください。"),
        ("new york мой city", "new york мои city"),
        ("new york कुम city", "new york कम city"),
        ("new york má city", "new york mà city"),
        ("new york ≠ city", "new york = city"),
        ("new york\ue000 city", "new york\ue001 city"),
    ],
)
def test_texts_that_differ_in_what_is_unread_are_never_at_zero(scorer, first, second):
    row = scorer.table([first], [second]).iloc[0]
    assert row["unread"] > 0
    assert row["distance"] > 1e-6 or (np.isnan(row["distance"]) and row["reason"])


@pytest.mark.parametrize("method", ["cosine", "bertscore", "wmd", "wrd", "fgw", "wsmd", "anchored"])
def test_an_unknown_token_matches_its_own_characters_only(uncased, method):
    first, others = "new york 😍 city", ["new  york 😍 city", "new york 🤮 city"]
    same, other = PairScorer(uncased, method).score([first] * 2, others)
    assert same < 1e-6 < 1e-3 < other


def test_mostly_unreadable_texts_get_a_reason(scorer):
    table = scorer.table(["咖啡很烫。", "👍", "city"], ["股票暴跌。", "👎", "york"])
    assert table["reason"].tolist() == ["mostly unreadable", "no known word", ""]


def test_a_method_that_is_blind_to_words_gives_a_reason(uncased):
    assert (
        PairScorer(uncased, "gw").table(["new york 😍"], ["new york 🤮"])["reason"][0] == "unread difference"
    )


def test_the_models_own_table_tells_unknown_tokens_apart(uncased):
    table = PairScorer(uncased, vectors="model").table(["new york 😍"] * 2, ["😍 york new", "new york 🤮"])
    assert table["distance"][0] == 0 < table["distance"][1]
    assert table["unread"].tolist() == [2, 2]


def test_accents_and_invisible_characters_are_no_loss(uncased):
    table = PairScorer(uncased, "wmd").table(["cítÿ nëw", "new\u00ad york"], ["city new", "new york"])
    assert table["distance"].tolist() == table["unread"].tolist() == [0, 0]


@pytest.mark.parametrize("method", ["edit", "cosine", "wmd", "anchored"])
def test_composed_and_decomposed_accents_are_one_text(tmp_path, method):
    folder = save_model(tmp_path, extra_words=["Zoë", "crème", "Zoe", "##\u0308"])
    BertTokenizer.from_pretrained(folder, do_lower_case=False).save_pretrained(folder)
    text = "Zoë ate crème"
    assert PairScorer(folder, method).score([text], [unicodedata.normalize("NFD", text)]) == 0


def test_typography_does_not_move_the_default(tiny_model):
    plain = ["The first office", 'He said "stop" - we didn\'t...', "a 102 city"]
    typeset = ["The ﬁrst ofﬁce", "He said “stop” – we didn’t…", "a 10² city"]
    assert (PairScorer(tiny_model).score(plain, typeset) == 0).tolist() == [True, True, False]


def test_edit_distance_in_scripts_without_spaces():
    first, second = (
        ["猫が魚を食べた。", "我喜欢 New York", "กินข้าว"],
        ["猫が肉を食べた。", "你喜欢 New York", "กินน้ำ"],
    )
    assert PairScorer(method="edit").score(first, second) == pytest.approx([1 / 8, 1 / 5, 3 / 5])


def static(*words):
    return PairScorer(vectors=dict(zip(words, np.eye(len(words)), strict=True)))


@pytest.mark.parametrize(
    ("text", "spelt_out"),
    [
        ("I don't like tea", "i do n't like tea"),
        ("I DON’T like tea", "i do n't like tea"),
        ("(poorly-lit)", "poorly lit"),
        ("tea's", "tea 's"),
        ("हिंदी।", "हिंदी"),
        ("paris, NASA", "Paris nasa"),
        ("café!", "cafe\u0301"),
    ],
)
def test_static_words_are_found(text, spelt_out):
    scorer = static(
        "i", "do", "n't", "like", "tea", "'s", "poorly", "lit", "हिंदी", "Paris", "NASA", "cafe\u0301"
    )
    table = scorer.table([text, text], [spelt_out, "like tea i"])
    assert table["distance"][0] == 0 < table["distance"][1]
    assert not table["unread"].any()


def test_static_words_with_no_vector_are_dropped_and_counted():
    table = static(".", "tea").table(["zebra.", "zebra tea.", "."], ["okapi.", "okapi yak tea.", "tea"])
    assert table["reason"].tolist() == ["no known word", "", ""]
    assert (table["distance"][1], table["unread"].tolist()) == (0, [2, 3, 0])


def test_a_vector_file_is_searched_for_every_spelling(tmp_path):
    (tmp_path / "v.txt").write_text("Paris 1 0\nTokyo 0 1\nn't -1 0\n")
    distances = PairScorer(vectors=tmp_path / "v.txt").score(["Paris", "paris"], ["Tokyo", "isn't"])
    assert distances == pytest.approx([2**0.5, 2])


def test_a_gensim_model_stands_for_its_vectors():
    from gensim.models import Word2Vec

    model = Word2Vec([["new", "york", "city"]], vector_size=4, min_count=1, workers=1)
    assert PairScorer(vectors=model).score(["new"], ["city"]) == pytest.approx(
        model.wv.wmdistance(["new"], ["city"])
    )
    with pytest.raises(InputError, match="map words to vectors"):
        PairScorer(vectors=[1, 2])


def test_a_table_is_not_taken_for_its_column_names():
    table = pd.DataFrame({"sentence1": ["a b"], "sentence2": ["a b"]})
    with pytest.raises(InputError, match="one column"):
        PairScorer(method="edit").score(table[["sentence1"]], table[["sentence2"]])


def test_a_huge_text_is_refused_before_it_is_tokenized(tiny_model, monkeypatch):
    monkeypatch.setattr("lmgeom.encode.tokens.Tokenizer.__call__", None)
    with pytest.raises(InputError, match="pair 2 has a text of 9,999,999 characters"):
        PairScorer(tiny_model).score(["a", "city " * 2_000_000], ["b", "c"])


@pytest.mark.parametrize("method", ["wmd", "bertscore"])
def test_special_tokens_alone_are_nothing_to_measure(tiny_model, method):
    table = PairScorer(tiny_model, method, skip=["stop words"]).table(["it is"], ["of the"])
    assert table["reason"][0] == "only removed words"
