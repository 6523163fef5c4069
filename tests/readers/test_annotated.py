"""CoNLL-U, NIF and span lists, each told by its content."""

import gzip
import json
import lzma
from collections import Counter

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from lmgeom.entities.corpus.opening import open_corpus
from lmgeom.errors import InputError
from lmgeom.readers.documents import Annotated, Mention, in_sentences
from lmgeom.readers.expressions import is_date, is_pronoun
from lmgeom.readers.formats import format_of


def conllu(*rows):
    """A token's row is given as its number, form, part of speech, head and last column."""
    cells = (row.split() for row in rows)
    return "".join(
        (row if row[:1] in "#" else "\t".join([*c[:2], "_", c[2], "_", "_", c[3], "_", "_", c[4]])) + "\n"
        for row, c in zip(rows, cells, strict=True)
    )


CONLLU = conllu(
    *("# newdoc id = one", "# global.Entity = GRP-etype-identity", "1-2 Zoë's _ _ _"),
    "1 Zoë PROPN 3 Entity=(2-place(1-person-Zo%C3%AB_%28poet%29",
    *("2 's PART 1 Entity=1)", "3 town NOUN 4 Entity=2)", "4 grew VERB 0 _"),
    *("5 today NOUN 4 Entity=(3-time)|SpaceAfter=No", "6 . PUNCT 4 _", ""),
    *("1 She PRON 2 Entity=(1-abstract)", "1.1 _ PRON _ Entity=(4-person)", "2 parle VERB 0 _"),
    *("3-4 du _ _ _", "3 de ADP 5 _", "4 le DET 5 Entity=(2-place", "5 Havre PROPN 2 Entity=2)", ""),
    *("# newdoc", "1 It PRON 0 Entity=(1-object)", "2 a X 1 Entity=(2[1/2]-object)"),
    "3 b X 1 Entity=(2[2/2]-object)",
)
NIF = """@prefix nif: <http://persistence.uni-leipzig.org/nlp2rdf/ontologies/nif-core#> .
@prefix its: <http://www.w3.org/2005/11/its/rdf#> .
<d> nif:isString "Zoë left. He saw St. Louis in 1990." .
<d#1> nif:referenceContext <d>; nif:beginIndex 10; nif:endIndex 12; its:taIdentRef <http://x.org/Q1> .
<d#2> nif:referenceContext <d>; nif:beginIndex 18; nif:endIndex 27; nif:anchorOf "St. Louis";
    its:taIdentRef <http://a.org/Q2>, <http://dbpedia.org/resource/St._Louis%2C_Missouri>;
    its:taClassRef <http://dbpedia.org/ontology/Place> .
<d#3> nif:referenceContext <d>; nif:beginIndex 30; nif:endIndex 34;
    its:taIdentRef <http://dbpedia.org/resource/1990> .
<d#4> a nif:Phrase; nif:referenceContext <d>; nif:beginIndex 0; nif:endIndex 3 .
"""


def read(tmp_path, text, name="corpus.txt"):
    (tmp_path / name).write_bytes(text.encode() if isinstance(text, str) else text)
    return links_of(tmp_path / name)


def links_of(file):
    with open_corpus(file, None) as (corpus, _, dropped):
        links = pd.concat(corpus).dropna(subset="entity")
    links["mention"] = [text[start:end] for text, start, end in links[["text", "start", "end"]].to_numpy()]
    return links, dropped


def listed(links):
    return links[["mention", "entity", "type", "expression"]].to_numpy().tolist()


@pytest.mark.parametrize("saved", [str, lambda text: "\ufeff" + text.replace("\n", "\r\n") + "\r\n" * 2])
def test_conllu(tmp_path, saved):
    links, dropped = read(tmp_path, saved(CONLLU))
    assert links["text"].unique().tolist() == ["Zoë's town grew today.", "She parle du Havre", "It a b"]
    assert listed(links) == [
        ["Zoë's", "Zoë (poet)", "person", "name"],
        ["Zoë's town", "du Havre (one 2)", "place", "description"],
        ["today", "today (one 3)", "time", "date"],
        ["She", "Zoë (poet)", "abstract", "pronoun"],
        ["du Havre", "du Havre (one 2)", "place", "name"],
        ["It", "It (corpus-2 1)", "object", "pronoun"],
    ]
    assert dropped == {"mention: not in the text (a zero)": 1, "mention: in several pieces or sentences": 1}


def test_nif_with_one_span_that_counts_bytes(tmp_path):
    links, dropped = read(tmp_path, NIF)
    assert set(links["text"]) == {"He saw St. Louis in 1990."}
    assert listed(links) == [
        ["He", "http://x.org/Q1", "", "pronoun"],
        ["St. Louis", "St. Louis, Missouri", "place", "name"],
        ["1990", "1990", "", "date"],
    ]
    assert dropped == {"mention: linked to no entity": 1}


@pytest.mark.parametrize(
    ("spans", "entity", "kind"),
    [
        ({"label": [[3, 7, "Rome"]]}, "Rome", ""),
        ({"entities": [{"id": 1, "start_offset": 3, "end_offset": 8, "label": "Rome"}]}, "Rome", ""),
        ({"spans": [{"start": 3, "end": 7, "label": "LOC", "kb_id": 1990}]}, "1990", "loc"),
        ({"spans": [{"start": 3.0, "end": "7", "entity": "Rome", "type": "city"}]}, "Rome", "city"),
        (
            {"labels": [{"span": [3, 7], "entity_id": "Q220", "name": "Rome", "type": "a|b"}]},
            "Rome (Q220)",
            "a\x1fb",
        ),
    ],
)
def test_span_lists_of_each_tool(tmp_path, spans, entity, kind):
    rows = [{"text": "Nothing here."}, {"text": "In Rome it rains. Not here."} | spans]
    rows.append(rows[1] | {"answer": "reject"})
    links, _ = read(tmp_path, gzip.compress("\n".join(map(json.dumps, rows)).encode()), "corpus.gz")
    assert (links["text"].item(), listed(links)) == ("In Rome it rains.", [["Rome", entity, kind, "name"]])


def test_spans_linked_to_nothing_form_no_entity(tmp_path):
    ents = [{"start": 0, "end": 3, "label": "LOC", "wikidata_id": name} for name in ("NIL", -1, "Nil")]
    spans = json.dumps({"text": "Nil is long.", "ents": ents})
    nif = NIF.replace("http://x.org/Q1", "http://dbpedia.org/resource/NIL")
    for text, linked in [(spans, "Nil"), (nif, "St. Louis, Missouri")]:
        links, dropped = read(tmp_path, text)
        assert links["entity"].dropna().iloc[0] == linked
        assert dropped["mention: linked to no entity"] == 2


@pytest.mark.parametrize("mark", ["<nil>", "--nme--", "Quantity"])
def test_marks_for_no_entity_count_in_any_case(tmp_path, mark):
    spans = [{"start": 0, "end": 4, "kb_id": "Rome"}, {"start": 8, "end": 11, "kb_id": mark}]
    links, _ = read(tmp_path, json.dumps({"text": "Rome is old.", "spans": spans}))
    assert links["entity"].dropna().tolist() == ["Rome"]


def test_a_table_in_json_lines_is_still_a_table(tmp_path):
    row = {"text": "In Rome", "mention": "Rome", "entity": "Rome", "spans": [[0, 2, "x"]]}
    (tmp_path / "m.jsonl").write_text(json.dumps(row))
    assert format_of(tmp_path / "m.jsonl") == "table"


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (CONLLU[: CONLLU.index("3\ttown")], "row 1: a bracket of entity '2' has no partner"),
        (CONLLU[: CONLLU.index("town")], "row 6: CoNLL-U has ten columns"),
        (CONLLU.replace("6\t.", "x\t."), "sentence at row 1: .*'x'"),
        (CONLLU.replace("global.Entity", "note"), "nothing says what Entity= holds"),
        (CONLLU.replace("Entity=", "Other="), "marks no mention"),
        (NIF[:-9], "not whole Turtle"),
        (NIF.replace("its:taIdentRef", "its:x"), "links no phrase"),
        (NIF.replace("Index 18", "Index 5"), "d#2>: start 5 and end 27 do not select 'St. Louis'"),
        (NIF.replace("nif:endIndex 12;", ""), "d#1>: a span runs from 10 to None"),
        ('{"text": "Rome", "label": [[0, 4, "a"]]}\n{"text": "Ro', "row 2: not a whole document"),
        ('{"text": "Rome", "label": [[0, 9, "a"]]}', "row 1: start 0 and end 9 do not select a word"),
        ('{"text": "Rome", "label": [[0, "x", "a"]]}', "row 1: a span runs from 0 to 'x'"),
        ('{"text": "😀 in Rome now", "label": [[6, 10, "a"]]}', "row 1: .*UTF-16 units"),
    ],
    ids=lambda value: "" if len(value) > 60 else None,
)
def test_damage_is_refused_by_place(tmp_path, text, message):
    with pytest.raises(InputError, match=rf"corpus\.txt.*{message}"):
        read(tmp_path, text)


@given(
    st.lists(st.sampled_from(["It is", " So", ". ", "。", " ", "\n", "\n\n", "\x02", "\t"]), max_size=25),
    st.data(),
)
def test_sentences_keep_every_mention_whole(pieces, data):
    text = "A" + "".join(pieces)
    edges = st.lists(st.integers(0, len(text)), min_size=2, max_size=2).map(sorted)
    spans = [span for span in data.draw(st.lists(edges, max_size=4)) if text[slice(*span)].strip()]
    mentions = [Mention(start, end, text[start:end].strip()) for start, end in spans]
    sentences = list(in_sentences([Annotated(text, mentions)], Counter()))
    found = [(sentence[m.start : m.end], m.entity) for sentence, own in sentences for m in own]
    assert sorted(found) == sorted((m.entity, m.entity) for m in mentions)


def test_dates_and_pronouns_are_told_from_names():
    dates = "1945|44 BC|1990s|May 1|19th century|1er mai|XIXe siècle|3. Mai|1945 год|"
    dates += "1945年|8月15日|紀元前5世紀|令和元年"
    others = "May|Mars|Channel 4|War of 1812|1984 (novel)|20世紀少年|元|日|ルイ14世|0 (number)|March on Rome"
    assert [title for title in f"{dates}|{others}".split("|") if is_date(title)] == dates.split("|")
    mentions = {"He": "Al", "彼女": "花子", "US": "United States", "It": "It (novel)", "Son": "Son Heung-min"}
    assert [mention for mention in mentions if is_pronoun(mention, mentions[mention])] == ["He", "彼女"]


def test_real_corpora_give_every_mention_or_count_it(real_data):
    gum, _ = links_of(file := real_data / "mentions" / "gum-bio-voyage.conllu.xz")
    lines = lzma.decompress(file.read_bytes()).decode().splitlines()
    assert set(gum["text"]) <= {line.removeprefix("# text = ") for line in lines}
    assert len(gum) == sum(line.partition("Entity=")[2].partition("|")[0].count("(") for line in lines)
    kore, _ = links_of(real_data / "mentions" / "kore50.ttl.gz")
    assert (len(kore), listed(kore)[0]) == (144, ["Steve", "Steve Jobs", "", "name"])
    fair, dropped = links_of(real_data / "mentions" / "wiki-fair.jsonl.gz")
    assert len(fair) + dropped.total() == 3371
