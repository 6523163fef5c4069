"""What holds for a fit by any method."""

import numpy as np
import pytest

from lmgeom import InputError, PairScorer
from lmgeom.paraphrase import live
from lmgeom.paraphrase.sentences import Sentences
from lmgeom.paraphrase.texts import as_pairs


@pytest.fixture(scope="module")
def close(dev):
    """Pairs with nearly the same words, among which a larger word term speaks for a paraphrase."""
    texts = sorted(set(dev["sentence1"]))
    swapped = [" ".join(text.split()[::-1]) for text in texts[1::2]]
    return [*texts[::2], *texts[1::2]], [*(f"{text} so we say" for text in texts[::2]), *swapped]


@pytest.mark.parametrize("method", ["fgw", "wsmd", "anchored", "fitted"])
def test_unrelated_sentences_stay_apart_though_the_data_held_none(tiny_model, close, method):
    first, second = close
    labels = np.array([text.endswith("we say") for text in second])
    scorer = PairScorer(tiny_model, method).fit(first, second, labels)
    unrelated = scorer.table(first[:20], first[::-1][:20])
    assert unrelated["distance"].min() > scorer.score(first, second)[labels].max()
    assert method != "fitted" or unrelated["probability"].max() < 0.5


def test_a_fit_that_says_yes_to_all_its_pairs_says_no_to_unrelated_ones(tiny_model, close):
    first = close[0][:24]
    second = [f"{text} so" for text in first]
    scorer = PairScorer(tiny_model).fit(first, second, np.arange(24) >= 5)
    assert set(scorer.table(first, second)["paraphrase"]) == {"yes"}
    assert scorer.table(first[:20], close[0][::-1][:20])["probability"].max() <= 0.25


def test_data_that_holds_unrelated_sentences_needs_no_floor(tiny_model, close):
    first = close[0][:30]
    second = [f"{text} so" for text in first[:15]] + close[0][::-1][:15]
    assert PairScorer(tiny_model).fit(first, second, np.arange(30) < 15).recipe.floor is None


def test_one_linked_group_is_named_as_the_cause(tiny_model, dev):
    scorer = PairScorer(tiny_model).fit(["new york"] * 40, dev["sentence2"][:40], np.arange(40) % 2)
    assert scorer.recipe.dev["cross_validated"] is None
    assert "link 40 of them into one group" in scorer.recipe.dev["not_held_out"]


def test_most_methods_take_one_data_set(tiny_model, dev):
    with pytest.raises(InputError, match="one data set"):
        PairScorer(tiny_model).fit_pairs({"a": dev, "b": dev})


def test_long_texts_are_held_a_few_at_a_time(tiny_model):
    """With the sizes that BERT-base's attention has for 500 tokens."""
    scorer = PairScorer(tiny_model)
    sentences = Sentences.of(as_pairs([f"a {n}" for n in range(10)], [f"b {n}" for n in range(10)]))
    sentences.tokenize(scorer._live.tokenizer)
    chunks = list(live._chunks(sentences, sentences.pairs, np.full(20, 144 * 500**2), np.inf))
    assert sorted(row for chunk in chunks for row in chunk.rows) == list(range(10))
    assert 4 * live._COPIES * max(chunk.values for chunk in chunks) <= 2**30
