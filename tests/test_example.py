"""The bundled example is what its README says."""

import re
from collections import Counter

import pandas as pd
import pytest

from lmgeom.readers.pairs import read_pairs
from tiny import ROOT

BUNDLED = ROOT / "workflow" / "example"
STATED = {
    (category, int(count))
    for category, count in re.findall(r"\| `([a-z ]+)` \| (\d+) \|", (BUNDLED / "README.md").read_text())
}
MENTIONS = pd.read_csv(BUNDLED / "mentions.tsv", sep="\t")


def words(text):
    return set(re.findall(r"\w+", text.lower()))


@pytest.mark.parametrize("split", ["dev", "test"])
def test_each_category_of_pairs_is_balanced(split):
    pairs = read_pairs(BUNDLED / f"{split}.tsv")
    assert len(pairs) == pairs["id"].nunique() == 130
    assert set(Counter(pairs["category"]).items()) < STATED
    assert (pairs.groupby("category")["label"].mean() == 0.5).all()


def test_no_sentence_is_used_twice():
    pairs = pd.concat([read_pairs(BUNDLED / f"{split}.tsv") for split in ("dev", "test")])
    assert pd.concat([pairs["sentence1"], pairs["sentence2"], MENTIONS["text"]]).is_unique


def test_each_entity_has_twelve_mentions():
    assert all(row.text.count(row.mention) == 1 for row in MENTIONS.itertuples())
    assert MENTIONS.groupby(["entity", "type"]).size().tolist() == [12] * 25


def test_the_hard_mentions_are_marked():
    shared = MENTIONS.groupby("mention")["entity"].transform("nunique") > 1
    other = [not words(row.mention) & words(row.entity) for row in MENTIONS.itertuples()]
    assert (MENTIONS["category"] == "shared name").tolist() == shared.tolist()
    assert (MENTIONS["category"] == "other name").tolist() == other
    assert set(Counter(MENTIONS["category"]).items()) < STATED


def test_enough_ordinary_words_recur_to_form_clusters():
    contexts = (row.text.replace(row.mention, " ") for row in MENTIONS.itertuples())
    sentences_with = Counter(word for text in contexts for word in set(re.findall(r"\b[a-z]{2,}\b", text)))
    assert sum(count >= 10 for count in sentences_with.values()) >= 20
