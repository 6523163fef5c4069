"""The shipped scorer on its real encoder, and the data that it is fitted on."""

import re

import numpy as np
import pandas as pd
import pytest
import torch

from lmgeom import PairScorer
from lmgeom.paraphrase.general.contrasts import read_contrasts
from lmgeom.paraphrase.general.shipped_data import fitting_sets
from lmgeom.paraphrase.methods.general import SHIPPED, General
from tiny import ROOT

# A text, a paraphrase, and a text that is nearer in wording but not in meaning.
TRIPLES = [
    (
        "Flights from New York to Florida",
        "Flights to Florida from New York",
        "Flights from Florida to New York",
    ),
    ("The drug is safe", "The medicine is harmless", "The drug is not safe"),
    ("Il gatto ha morso il cane.", "Il cane è stato morso dal gatto.", "Il cane ha morso il gatto."),
]


@pytest.fixture(scope="module")
def scorer():
    return PairScorer(General.usual_model, "general")


def test_meaning_outranks_wording(scorer):
    texts, paraphrases, rivals = zip(*TRIPLES, strict=True)
    near, far = scorer.score(texts, paraphrases), scorer.table(texts, rivals)
    assert (near < far["distance"]).all() and (far["paraphrase"] == "no").all()
    assert scorer.score(texts, np.roll(rivals, 1)).min() > 0.8
    assert SHIPPED.stat().st_size < 10**6 and scorer.recipe.floor is None


def test_what_the_tokenizer_folds_away_counts_only_if_it_changes_the_meaning(scorer):
    scotland, wales = ("🏴" + "".join(chr(0xE0000 + ord(c)) for c in f"gb{x}\x7f") for x in ("sct", "wls"))
    same = scorer.table(["The ﬁrst “ofﬁce”", "Zoe\u0308 has 5 km²"], ['The first "office"', "Zoë has 5 km2"])
    assert same["distance"].max() < 1e-6 and not same["unread"].any()
    other = scorer.table(
        ["It is 10² m", "Add 101₂", f"Come on {scotland}", "I feel 🥹"],
        ["It is 102 m", "Add 1012", f"Come on {wales}", "I feel 🫠"],
    )
    assert (other["distance"] > 0.1).all() and other["unread"].all()


def test_explain_points_to_a_negation(scorer):
    explained = scorer.explain("We will go home tomorrow.", "We will not go home tomorrow.")
    unlinked = explained.links.query("a == -1")
    assert [explained.tokens_b[b] for b in unlinked["b"]] == ["not"]
    assert unlinked["share"].item() > 1.5 * explained.links["share"].mean()


def test_a_swap_is_seen_at_the_end_of_a_long_text(scorer, dev):
    opening = " ".join(dev["sentence1"][:28])
    text, paraphrase, rival = (f"{opening} {end}" for end in TRIPLES[0])
    near, far = scorer.score([text] * 2, [paraphrase, rival])
    assert near < far


def test_frames_give_the_labels_that_their_notation_says(tmp_path):
    (path := tmp_path / "frames.yaml").write_text(
        "words: {context: Ctx, name: A; B; C; D}\n"
        "exchange changes: {roles: ['{name1} hit {name2} = {name2} was hit by {name1}']}\n"
        "exchange keeps: {mutual: ['{name1} met {name2} ≠ {name1} never met {name2}']}\n"
        "no exchange: {}\n",
        encoding="utf-8",
    )

    def meaning(text):
        names = re.findall(r"\b[abcd]\b", text.lower())
        return "never" in text if "met" in text else names["by" in text]

    pairs = read_contrasts(path)
    assert set(pairs["label"]) == {0, 1} and set(pairs["family"]) == {"roles", "mutual"}
    assert pairs["label"].tolist() == [meaning(a) == meaning(b) for a, b, *_ in pairs.to_numpy()]


def test_the_fitting_data_leaves_out_what_it_must(tmp_path):
    (left_out := tmp_path / "ids.txt").write_text("2 7\n")
    pairs = pd.DataFrame({"id": ["1", "2", "3"], "sentence1": ["a", "b", ""], "sentence2": "c"})
    graded = pairs.assign(file=["MSRpar", "images", "images"])
    published = {"PAWS": pairs, "STS-B (train)": graded, "STS-B (dev)": graded}
    sets = fitting_sets(published, sorted(ROOT.glob("workflow/contrasts/*.yaml")), left_out)
    assert [sets[name]["sentence1"].tolist() for name in ("PAWS", "STS-B")] == [["a"], ["b", "b"]]
    written = pd.concat([sets["model-written contrasts"][side] for side in ("sentence1", "sentence2")])
    assert not written.str.contains(
        r"flight|florida|new york|drug|medicine|harmless|is safe|[{}]", case=False
    ).any()


def test_a_callers_autocast_changes_nothing(scorer):
    pair = ["The dog bit the man."], ["The man bit the dog."]
    with torch.autocast("cpu"):
        found = scorer.score(*pair)
    assert found == scorer.score(*pair)
