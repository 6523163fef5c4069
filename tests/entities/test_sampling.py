import json
import random
import sys
import tracemalloc
from collections import Counter

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from lmgeom.entities.corpus.catalogue import Catalogue, read_catalogue
from lmgeom.entities.corpus.links import Corpus, mention_links, write_corpus
from lmgeom.entities.sample.drawing import Sampling, draw_sample
from lmgeom.entities.sample.segmenters import segmenters
from lmgeom.entities.sample.tables import Sample
from lmgeom.entities.sample.titles import title_of
from lmgeom.entities.sample.words import ordinary_words
from lmgeom.errors import InputError
from lmgeom.readers.corpus import Redirect

COLUMNS = ["text", "start", "end", "entity", "type"]


def table(rows):
    return pd.DataFrame(rows, columns=COLUMNS).assign(expression="name")


def links(count=400, seed=0):
    """Two links in most sentences, a few sentences without any, and a tenth of all rows twice."""
    rng, rows = random.Random(seed), []
    for number in range(count):
        text = f"Xx met yy at {rng.choice(['home', 'sea', 'work'])} on day {number}."
        if number % 5:
            rows += [(text, at, at + 2, f"Xx{int(rng.expovariate(0.2))}", "") for at in (0, 7)]
        else:
            rows.append((text, 0, 0, None, ""))
    return table(rows + rng.sample(rows, len(rows) // 10))


def listed(sample, condition="written"):
    clusters = sample.clusters.iloc[sample.members["cluster"]].reset_index(drop=True)
    return clusters.join(sample.quote(sample.members[condition].to_numpy()))


@given(seed=st.integers(0, 3), pieces=st.integers(1, 9))
def test_the_sample_does_not_depend_on_order_or_shards(seed, pieces):
    corpus, design = links(120), Sampling(3, 6, 7, 20, 15, True, seed, max_per_name=[None, 4][seed % 2])
    shuffled = corpus.sample(frac=1, random_state=pieces)
    whole = draw_sample([corpus], design, Counter())
    split = draw_sample([shuffled.iloc[piece::pieces] for piece in range(pieces)], design, Counter())
    for condition in ("written", "title"):
        pd.testing.assert_frame_equal(listed(split, condition), listed(whole, condition))
    assert split.dropped == whole.dropped


def test_memory_does_not_grow_with_the_corpus():
    class Repeated:
        def __init__(self, copies):
            self.copies, self.piece = copies, links(1000)

        def __iter__(self):
            return (self.piece.assign(text=self.piece["text"] + f" {n}") for n in range(self.copies))

    peaks = []
    for corpus in (Repeated(3), Repeated(30)):
        tracemalloc.start()
        draw_sample(corpus, Sampling(10, 15, 50, None, 300), Counter())
        peaks.append(tracemalloc.get_traced_memory()[1])
        tracemalloc.stop()
    assert peaks[1] < 1.5 * peaks[0]


def test_the_seed_changes_the_sample():
    one, two = (draw_sample([links()], Sampling(5, None, 8, seed=seed), Counter()) for seed in (0, 1))
    assert set(one.texts["text"]) != set(two.texts["text"])


def test_limits_hold_and_every_mention_is_kept_or_counted():
    corpus, types = links(), {f"Xx{number}": "person" for number in range(1, 99)}
    sample = draw_sample([corpus], Sampling(5, 7, 20, 30), Counter(), Catalogue(types))
    sizes = listed(sample).groupby(["kind", "cluster"]).size()
    assert len(sizes["entity"]) == 7
    assert sizes.min() >= 5
    assert (sizes["entity"].max(), sizes["word"].max()) == (20, 30)
    lost = {reason: count for reason, count in sample.dropped.items() if reason.startswith("mention")}
    assert len(lost) == 5
    assert lost["mention: entity not among the types"] == (corpus["entity"] == "Xx0").sum()
    assert sum(lost.values()) + sizes["entity"].sum() == corpus["entity"].notna().sum()


def test_links_are_never_words_even_if_their_entity_is_not_sampled():
    found = listed(draw_sample([links()], Sampling(5, 4), Counter()))
    words = found[found["kind"] == "word"]
    assert set(words["cluster"]) == {"met", "at", "on", "day", "home", "sea", "work"}
    assert (words["mention"] == words["cluster"]).all()


def test_extra_sentences_bring_words_but_no_mentions():
    plain, extended = (draw_sample([links()], Sampling(5, 2, 6, None, n), Counter()) for n in (0, 10**6))
    assert len(extended.texts) == 400
    assert "yy" in set(extended.clusters["cluster"])
    mentions = [listed(sample).query("kind == 'entity'").to_numpy().tolist() for sample in (plain, extended)]
    assert mentions[0] == mentions[1]


def test_a_title_replaces_one_mention_and_costs_a_text_only_where_it_differs():
    rows = [
        ("Georgia and Tbilisi", 0, 7, "Georgia (country)"),
        ("In Sakartvelo, NY", 3, 13, "Georgia (country)"),
    ]
    rows += [("In Sakartvelo, NY", 15, 17, "New York"), ("New York City", 0, 13, "New York")]
    corpus = table([(*row, "") for row in rows])
    sample = draw_sample([corpus], Sampling(2, titles=True), Counter())
    assert sorted(listed(sample, "title")[["sentence", "mention"]].to_numpy().tolist()) == [
        ["Georgia and Tbilisi", "Georgia"],
        ["In Georgia, NY", "Georgia"],
        ["In Sakartvelo, New York", "New York"],
        ["New York", "New York"],
    ]
    assert len(sample.texts) == 3 + 3


def test_identifiers_are_not_taken_for_titles():
    corpus = links()
    corpus["entity"] = corpus["entity"].str.replace("Xx", "Q")
    with pytest.raises(InputError, match=r"such as 'Q\d+'.*`titles: false`"):
        draw_sample([corpus], Sampling(5, titles=True), Counter())


@pytest.mark.parametrize(
    ("entity", "title"),
    [
        ("Stone_Phillips_(actor)", "Stone Phillips"),
        ("(500) Days of Summer", "(500) Days of Summer"),
        ("(untitled)", "(untitled)"),
        ("Vitamin B(12)", "Vitamin B(12)"),
    ],
)
def test_a_title_loses_only_a_final_qualifier(entity, title):
    assert title_of(entity) == title


@pytest.mark.parametrize(
    ("text", "words"),
    [
        (
            "The cat, the cat and Tom's 1,000 x-rays don't.",
            ["cat", "the", "and", "1,000", "x", "rays", "don't"],
        ),
        ("cafe\u0301 über Éire iPod", ["cafe\u0301", "über"]),
        ("選挙は東京で行われた。コーヒーとBERT", ["選挙", "は", "で", "行われた", "コーヒー", "と"]),
        ("😀他在北京 学习物理学。", ["他", "在", "学习", "物理学"]),
        ("भारत एक देश है। 서울은 크다", ["भारत", "एक", "देश", "है", "서울은", "크다"]),
    ],
)
def test_words_in_any_script(text, words):
    found = list(ordinary_words(text, [], *segmenters([text])))
    assert [word for _, _, word in found] == [text[start:end] for start, end, _ in found] == words


def test_a_word_is_taken_at_its_first_occurrence_outside_links():
    assert list(ordinary_words("stone on stone", [(0, 3)])) == [(6, 8, "on"), (9, 14, "stone")]
    assert list(ordinary_words("大学へ", [(0, 1)], *segmenters(["大学へ"]))) == [(2, 3, "へ")]


def test_the_authors_sample_brings_its_own_words(tmp_path):
    rows = [
        {"sentence": f"a b {n} Ada", "target_word": "Ada", "word_type": "ne", "wiki_id": "Ada"} for n in "xy"
    ]
    rows += [{"sentence": f"c b {n}", "target_word": "b", "word_type": "non_ne"} for n in "xyzb"]
    (tmp_path / "sample.jsonl").write_text("\n".join(map(json.dumps, rows)))
    write_corpus(tmp_path / "sample.jsonl", tmp_path / "corpus", "mentions")
    corpus = Corpus([tmp_path / "corpus"])
    draw_sample(corpus, Sampling(2), corpus.dropped()).save(tmp_path / "sample")
    sample = Sample.load(tmp_path / "sample")
    assert listed(sample)["cluster"].value_counts().to_dict() == {"b": 3, "Ada": 2}
    assert sample.dropped == {"mention: target found more than once": 1}


def test_types_and_links_meet_at_the_end_of_a_redirect(tmp_path):
    (tmp_path / "types.tsv").write_text("entity\ttype\nold_name\tPerson\nnew_name\tBand\n")
    (tmp_path / "redirects.tsv").write_text("source\ttarget\nOld name\tNew name\n")
    files = [tmp_path / "types.tsv"], [tmp_path / "redirects.tsv"]
    catalogue = read_catalogue(*files, [Redirect("Nick", "Old name")], True, Counter())
    names = ["Nick", "Old name", "New name", "Other"]
    corpus = table([(name, 0, 3, name, "") for name in names])
    found = listed(draw_sample([corpus], Sampling(3), Counter(), catalogue))
    assert found[["cluster", "type"]].to_numpy().tolist() == [["New name", "band"]] * 3


def test_a_redirect_passes_on_no_type(tmp_path):
    (tmp_path / "types.tsv").write_text("entity\ttype\nSinger\tperson\nOslo\tplace\n")
    rows = [("Singer", "person"), ("Band", ""), ("Oslo", "place"), ("Christiania", "")]
    corpus = table([(name, 0, 3, name, kind) for name, kind in rows])
    redirects = [Redirect("Singer", "Band"), Redirect("Christiania", "Oslo")]
    for files, expected in ([tmp_path / "types.tsv"], []), ([], [["Band", ""]]):
        catalogue = read_catalogue(files, [], redirects, True, Counter())
        found = draw_sample([corpus], Sampling(2), Counter(), catalogue).clusters
        assert found[["cluster", "type"]].to_numpy().tolist() == [*expected, ["Oslo", "place"]]


def test_a_type_in_one_row_holds_for_the_entity_and_spans_lose_their_spaces(tmp_path):
    file = tmp_path / "mentions.csv"
    file.write_text("text,start,end,entity,type\nin Rome now,2,8,Rome,\nRome,0,4,Rome,Place\n")
    found = mention_links(file, Counter())
    assert found[["start", "end"]].to_numpy().tolist() == [[3, 7], [0, 4]]
    assert draw_sample([found], Sampling(2), Counter()).clusters["type"].tolist() == ["place"]
    file.write_text(file.read_text() + "Rome 1,0,4,Rome,person\nRome 2,0,4,Rome,Person\n")
    sample = draw_sample([mention_links(file, Counter())], Sampling(2), Counter())
    assert sample.clusters["type"][0] == "person"
    assert sample.dropped["type: the rarer ones of an entity with several"] == 1


def test_a_cap_on_each_name_keeps_the_entities_with_several():
    names = [("Rome", "Rome")] * 9 + [("ROME", "Rome"), ("Roma", "Rome")] + [("Oslo", "Oslo")] * 9
    corpus = table([(f"{name} {n}", 0, 4, entity, "") for n, (name, entity) in enumerate(names)])
    sample = draw_sample([corpus], Sampling(3, max_per_name=2), Counter())
    assert sorted(sample.mentions["mention"].str.lower()) == ["roma", "rome", "rome"]
    assert sum(count for why, count in sample.dropped.items() if why.startswith("mention")) == 20 - 3


def test_unwanted_expressions_are_counted_and_are_no_words():
    corpus = table(
        [
            (f"Al he 1990 {n}", *span, "")
            for n in "ab"
            for span in [(0, 2, "Al"), (3, 5, "Al"), (6, 10, "1990")]
        ]
    )
    corpus["expression"] = ["name", "pronoun", "date"] * 2
    usual = draw_sample([corpus], Sampling(2), Counter())
    assert usual.mentions[["mention", "expression"]].value_counts().to_dict() == {
        ("Al", "name"): 2,
        ("he", "pronoun"): 2,
    }
    assert usual.dropped["mention: a date"] == 2
    chosen = draw_sample([corpus], Sampling(2, expressions=["name", "date"]), Counter())
    assert listed(chosen)["mention"].value_counts().to_dict() == {"Al": 2, "1990": 2}
    assert chosen.dropped["mention: a pronoun"] == 2


def test_only_a_corpus_in_such_a_script_needs_its_segmenter(monkeypatch):
    monkeypatch.setitem(sys.modules, "rjieba", None)
    chinese = table([(f"北京的大学{n}", 0, 2, "北京", "") for n in range(3)])
    assert "北京" in set(draw_sample([links(), chinese], Sampling(3), Counter()).clusters["cluster"])
    with pytest.raises(InputError, match=r"in Chinese.*pip install .*rjieba"):
        draw_sample([chinese], Sampling(3), Counter())


def test_no_entity_large_enough_is_explained():
    with pytest.raises(InputError, match=r"No entity has 500 usable mentions \(\d+ × mention: cluster below"):
        draw_sample([links()], Sampling(500), Counter())
    copies = table([("Rome", 0, 4, "Rome", "")] * 3)
    with pytest.raises(InputError, match="2 × mention: duplicate"):
        draw_sample([copies], Sampling(2), Counter())


def test_vetoed_words_are_counted():
    def short(words):
        return np.array([len(word) < 4 for word in words])

    sample = draw_sample([links()], Sampling(5), Counter(), accept_words=short)
    assert set(sample.clusters.query("kind == 'word'")["cluster"]) == {"met", "at", "on", "day", "sea"}
    assert sample.dropped["word: several subwords"] > 100
