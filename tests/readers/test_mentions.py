import json

import pytest

from lmgeom.errors import InputError
from lmgeom.readers.mentions import read_mentions


@pytest.fixture
def read(tmp_path):
    def read_records(*records):
        (tmp_path / "m.jsonl").write_text("\n".join(map(json.dumps, records)))
        return read_mentions(tmp_path / "m.jsonl")

    return read_records


def test_spreadsheet_with_offsets_in_some_rows(tmp_path):
    (tmp_path / "m.csv").write_text(
        "Text;Start;End;Mention;Entity;Type\n😀 é Paris;4,0;9.0;;NA ;place\n to Rome;;;Rome ;007;\n", "utf-8"
    )
    mentions = read_mentions(tmp_path / "m.csv")
    assert mentions.to_dict("list") == {
        "row": [2, 3],
        "text": ["😀 é Paris", " to Rome"],
        "start": [4, 4],
        "end": [9, 8],
        "entity": ["NA", "007"],
        "type": ["place", ""],
    }
    assert mentions.attrs["dropped"] == {}


@pytest.mark.parametrize(
    ("text", "given", "span"),
    [
        ("A Parisian in Paris.", {"mention": "Paris"}, [14, 19]),
        ("A Parisian.", {"mention": "Paris"}, [2, 7]),
        ("Jose\u0301 and Jose", {"mention": "Jose"}, [10, 14]),
        ("C++ (or C#)", {"mention": "C++"}, [0, 3]),
        ("私は東京に住む", {"mention": "東京"}, [2, 4]),
        ("Paris, Paris", {"mention": "Paris", "start": 7}, [7, 12]),
        ("Paris, Paris", {"start": "7E+00", "end": "1.200e+01"}, [7, 12]),
        ("Paris, Paris", {"mention": "Paris", "start": 7, "end": 12}, [7, 12]),
    ],
)
def test_spans(read, text, given, span):
    assert read({"text": text, "entity": "e", **given})[["start", "end"]].to_numpy().tolist() == [span]


@pytest.mark.parametrize(
    ("given", "message"),
    [
        ({"mention": "Paris"}, "2 times"),
        ({"mention": "東京", "text": "東京に住む。「東京」"}, "2 times"),
        ({"mention": "paris"}, "not in the text"),
        ({"mention": " "}, "span is missing"),
        ({"start": 7, "end": 13}, "text of 12 characters"),
        ({"start": 3, "end": 3}, "not a span"),
        ({"start": -5, "end": 12}, "start is '-5'"),
        ({"start": 0, "end": 4.5}, "end is '4.5'"),
        ({"start": 0, "end": "1.000"}, "end is '1.000'"),
        ({"start": 6, "end": 7}, "not a word"),
        ({"start": 0, "end": 4, "mention": "Paris"}, "select 'Pari', not 'Paris'"),
        ({"start": 0, "end": 5, "entity": None}, "entity is blank"),
    ],
)
def test_bad_rows_are_named(read, given, message):
    good = {"text": "Paris, Paris", "entity": "e"}
    with pytest.raises(InputError, match=rf"m\.jsonl, row 2: .*{message}"):
        read(good | {"start": 0, "end": 5}, good | given)


def test_invisible_differences_do_not_split_an_entity_or_type(read):
    names = [("São Paulo", "Place"), ("Sa\u0303o\xa0Paulo ", "place"), ("são paulo", "PLACE")]
    mentions = read(*({"text": "a", "mention": "a", "entity": name, "type": kind} for name, kind in names))
    assert mentions["entity"].tolist() == ["São Paulo", "São Paulo", "são paulo"]
    assert set(mentions["type"]) == {"Place"}


def sample(target, word_type="ne", **rest):
    return {"sentence": "the other Ada met Bo and Bo", "target_word": target, "word_type": word_type, **rest}


def test_authors_sample(read):
    mentions = read(
        sample("the", "non_ne"),
        sample("Ada", wiki_id=12, notable_figer_types="/person/actor"),
        sample("Ada", wiki_id="Q2", notable_figer_types=["/building", "/location/city"]),
        sample("Ada", wiki_id="Q3", notable_figer_types=["/organization/person"]),
        sample("Ada", wiki_id="Q4", notable_figer_types=[]),
        sample("Bo", wiki_id="Q5"),
        sample("Cy", "non_ne"),
        sample("", wiki_id="Q6"),
        sample("Ada"),
    )
    assert mentions.drop(columns="text").to_numpy().tolist() == [
        [1, 0, 3, "", ""],
        [2, 10, 13, "12", "person"],
        [3, 10, 13, "Q2", "place"],
        [4, 10, 13, "Q3", "organization"],
        [5, 10, 13, "Q4", ""],
    ]
    assert mentions.attrs["dropped"] == {
        "target found more than once": 1,
        "target not found": 2,
        "no entity": 1,
    }


@pytest.mark.parametrize(
    ("text", "given", "message"),
    [
        (
            "🎉🎉 We saw Marlow in town",
            {"start": 12, "end": 18},
            "'rlow i', but 'Marlow' .* UTF-16 .* 10 and 16",
        ),
        ("🎉🎉 We saw Marlow", {"start": 12, "end": 18}, "UTF-16"),
        ("🎉 #Marlow2020 won", {"start": 4, "end": 10}, "'Marlow' .* UTF-16"),
        ("𠮷田は東京に住む", {"start": 4, "end": 6, "mention": "東京"}, "UTF-16"),
        ("Zoë saw Marlow in town", {"start": 9, "end": 15}, "'Marlow' .* bytes"),
    ],
)
def test_offsets_in_another_unit_are_named(read, text, given, message):
    with pytest.raises(InputError, match=f"row 2: .*{message}"):
        read({"text": "Rome", "entity": "e", "start": 0, "end": 4}, {"text": text, "entity": "e", **given})


def test_characters_stay_the_unit_where_most_spans_fit_them(read):
    spans = [("🎉🎉 We saw Marlow", 10, 16), ("🎉 A Parisian", 4, 9), ("🎉 iPhones", 3, 9)]
    mentions = read(
        *({"text": text, "entity": "e", "start": start, "end": end} for text, start, end in spans)
    )
    assert list(mentions[["text", "start", "end"]].itertuples(index=False)) == spans


@pytest.mark.parametrize(
    ("left", "right", "message"),
    [
        (0, -1, "'Rom', but 'Rome' if end is"),
        (1, 1, "from 1, and most"),
        (1, 0, "'ome', but 'Rome' .* from 1"),
    ],
)
def test_offsets_that_are_all_off_by_one_are_refused(read, left, right, message):
    spans = [("In Rome now", 3, 7), ("Ada came", 0, 3), ("We saw New York.", 7, 15)]
    rows = [{"text": text, "entity": "e", "start": a + left, "end": b + right} for text, a, b in spans]
    with pytest.raises(InputError, match=f"row 1: .*{message}"):
        read(*rows)
    quoted = read(*(row | {"mention": row["text"][row["start"] : row["end"]]} for row in rows))
    assert quoted["end"].tolist() == [row["end"] for row in rows]


def test_a_mention_is_found_however_its_accents_are_stored(tmp_path):
    file = tmp_path / "m.csv"
    file.write_text("text,mention,entity\nA Zoe\u0308,Zo\xeb,z\nA Zo\xeb,Zoe\u0308,z\n", encoding="utf-8")
    assert read_mentions(file)[["start", "end"]].to_numpy().tolist() == [[2, 6], [2, 5]]
