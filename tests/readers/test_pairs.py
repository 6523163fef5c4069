import csv
import gzip
import io
import sys

import numpy as np
import pandas as pd
import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from lmgeom.cli.options import parse_columns
from lmgeom.errors import InputError
from lmgeom.frames import to_tsv
from lmgeom.readers.pairs import column_numbers, read_pairs


def read(content, **options):
    with pytest.MonkeyPatch.context() as patch:
        content = content.encode() if isinstance(content, str) else content
        patch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(content)))
        return read_pairs("-", **options)


def first_row(content, **options):
    return list(read(content, **options).drop(columns="row").to_dict("records")[0].items())


@pytest.fixture
def with_column(tmp_path):
    def read(name, cells, **options):
        path = tmp_path / "pairs.csv"
        path.write_text(f"Sentence 1;sentence_2;{name}\n" + "".join(f"a;b;{cell}\n" for cell in cells))
        return read_pairs(path, **options)

    return read


def test_blank_sentences_are_kept_and_ids_count_pairs(tmp_path):
    (tmp_path / "p.tsv").write_text("sentence1\tsentence2\n\nNA\t\n\tnull\n")
    assert read_pairs(tmp_path / "p.tsv").to_dict("list") == {
        "row": [3, 4],
        "id": ["1", "2"],
        "sentence1": ["NA", ""],
        "sentence2": ["", "null"],
    }


def test_ids_stay_text(with_column):
    assert with_column("ID", ["007", "1e3"])["id"].tolist() == ["007", "1e3"]


def test_label_spellings(with_column):
    pairs = with_column(" LABEL ", ["1", "1.0", "TRUE", " yes", "0", "0,0", "False", "No", "", "NA"])
    assert pairs["label"].array.equals(pd.array([1] * 4 + [0] * 4 + [None] * 2, dtype="Int8"))


@pytest.mark.parametrize("name", ["score", "label"])
def test_graded_values_are_scores(with_column, name):
    pairs = with_column(name, ["3,8", "５．０", "", "0,250"])
    np.testing.assert_array_equal(pairs["score"], [3.8, 5, np.nan, 0.25])
    assert "label" not in pairs


@pytest.mark.parametrize(
    ("name", "cells"),
    [
        ("label", ["1", "maybe"]),
        ("label", ["1", "2", "0"]),
        ("label", ["1", "-1"]),
        ("score", ["1", "inf"]),
        ("score", ["0.5", "1,234"]),
    ],
)
def test_odd_values_name_the_row_unless_labels_are_not_wanted(with_column, name, cells):
    with pytest.raises(InputError, match=rf"pairs\.csv, row 3: .*{cells[1]}"):
        with_column(name, cells)
    assert with_column(name, cells, labels=False)[name].tolist() == cells


def test_stsb_layout(tmp_path):
    (tmp_path / "sts-dev.csv").write_text(
        'news\tMSRpar\t2012test\t0001\t4.200\t"Stop, she said\tb\n'
        'forum\tdeft\t2014\t0001\t0.000\tc"\td\tsource one\tsource two\n'
    )
    pairs = read_pairs(tmp_path / "sts-dev.csv")
    assert pairs.loc[:, :"genre"].to_numpy().tolist() == [
        [1, "1", '"Stop, she said', "b", 4.2, "news"],
        [2, "2", 'c"', "d", 0.0, "forum"],
    ]
    for genre in ("genre", 1):
        by_genre = read_pairs(tmp_path / "sts-dev.csv", columns={"category": genre})
        assert by_genre["category"].tolist() == ["news", "forum"]


def test_hub_layouts(tmp_path):
    paws = {"id": np.int32([7]), "sentence1": ["a"], "sentence2": ["b"], "label": [1]}
    pd.DataFrame(paws).to_parquet(tmp_path / "paws.parquet")
    assert read_pairs(tmp_path / "paws.parquet").to_numpy().tolist() == [[1, "7", "a", "b", 1]]
    mteb = b'{"split": "dev", "sid": "0000", "score": 5.0, "sentence1": "a", "sentence2": "b"}\n'
    (tmp_path / "sts.jsonl.gz").write_bytes(gzip.compress(mteb))
    assert read_pairs(tmp_path / "sts.jsonl.gz").to_numpy().tolist() == [
        [1, "1", "a", "b", 5.0, "dev", "0000"]
    ]


AB = {"sentence1": "a", "sentence2": "b"}


@pytest.mark.parametrize(
    ("header", "cells", "pair_id", "rest"),
    [
        (
            "\ufeffQuality|#1 ID|#2 ID|#1 String|#2 String",
            "1|5|6|a|b",
            "1",
            {"label": 1, "#1 ID": "5", "#2 ID": "6"},
        ),
        ("id|qid1|question1|question2|is_duplicate", "0|5|a|b|1", "0", {"label": 1, "qid1": "5"}),
        ("question1|question2|label|idx", "a|b|0|9", "1", {"label": 0, "idx": "9"}),
        ("sentence1|sentence2|label|idx", "a|b|-1.0|9", "1", {"label": None, "idx": "9"}),
        ("sentence1|sentence2|label|idx", "a|b|3.8|9", "1", {"score": 3.8, "idx": "9"}),
        (
            "pair_ID|sentence_A|sentence_B|relatedness_score|entailment_judgment",
            "4|a|b|3.6|NEUTRAL",
            "4",
            {"score": 3.6, "category": "NEUTRAL"},
        ),
        (
            "id|sentence_A|sentence_B|label|relatedness_score",
            "4|a|b|1|3.6",
            "4",
            {"score": 3.6, "category": "1"},
        ),
        ("sentence_A|sentence_B|label", "a|b|1", "1", {"label": 1}),
        (
            "sentence1|sentence2|Quality|question1|question2",
            "a|b|x|y|z",
            "1",
            {"Quality": "x", "question1": "y", "question2": "z"},
        ),
        (
            "x|category|Group|sentence2|sentence1",
            "007|c| g |b|a",
            "1",
            {"group": "g", "category": "c", "x": "007"},
        ),
        (
            "|row|x|x|x_2|sentence1|sentence2",
            "0|r|1|2|3|a|b",
            "1",
            {"column1": "0", "row_2": "r", "x": "1", "x_3": "2", "x_2": "3"},
        ),
        ("sentence1|sentence2|label|score", "a|b|0.5|2", "1", {"score": 2, "label_2": "0.5"}),
    ],
)
def test_published_headers_and_other_columns(header, cells, pair_id, rest):
    assert first_row(f"{header}\n{cells}\n".replace("|", "\t")) == list({"id": pair_id, **AB, **rest}.items())


def test_any_value_of_another_column_passes_through():
    line = '{"sentence1": "a", "sentence2": "b", "votes": [1, "é"], "note": "\\ud83d"}'
    assert first_row(line)[3:] == [("votes", '[1, "é"]'), ("note", "\\ud83d")]


def test_spellings_of_one_category_do_not_split_it(with_column):
    assert with_column("category", ["Café", "cafe\u0301 ", "tea"])["category"].tolist() == [
        "Café",
        "Café",
        "tea",
    ]


def test_placeholders_of_pawsx_are_no_sentences():
    content = "id\tsentence1\tsentence2\tlabel\n1\tNS\tNS\t1\n2\tDie Straße\tNS\t0\n"
    assert read(content)[[*AB]].to_numpy().tolist() == [["", ""], ["Die Straße", ""]]
    assert read(content, columns={"sentence1": "sentence1"})["sentence2"].tolist() == ["NS", "NS"]
    assert read("sentence1,sentence2,label\nNS,Nova Scotia,1")["sentence1"].tolist() == ["NS"]


def test_printed_bytes_are_decoded():
    rows = [("What 's a café ?", 'Say "it\'s" \\ 東京'), ("How ?", "Why ?")]
    content = "sentence1\tsentence2\n" + "".join(f"{a.encode()}\t{b.encode()}\n" for a, b in rows)
    assert read(content + "bytes\tb'x'\na\tb\n")[[*AB]].to_numpy().tolist() == [
        *map(list, rows),
        ["bytes", "b'x'"],
        ["a", "b"],
    ]
    assert first_row("sentence1,sentence2\na,b'b'")[1:] == list(AB.items())
    with pytest.raises(InputError, match=r"standard input, row 4: sentence1 .* b'\.\.\.'"):
        read(content + "b'\\xe9'\tb'x'\n")


@pytest.mark.parametrize(
    ("content", "columns", "rest"),
    [
        (
            "Title\nREF,Hyp,genre\nb,a,news",
            "sentence1=hyp, sentence2=ref,category=genre",
            {"category": "news"},
        ),
        ('{"hyp": "a", "ref, 1": "b"}', "sentence1=hyp,sentence2=ref, 1", {}),
        (
            '{"sentence1": "a", "sentence2": "b"}\n{"sentence1": "", "sentence2": "", "k": 1}',
            "group=k",
            {"group": ""},
        ),
        ("sentence1,sentence2,mine\na,z,b", "sentence2=mine", {"sentence2_2": "z"}),
        ("sentence1,sentence2\nb,a", "sentence1=2,sentence2=1", {}),
        ("sentence1,sentence2,label,human\na,b,x,4", "score=human", {"score": 4, "label_2": "x"}),
        ("\n1\tb\ta\tx\n", "sentence1=3,sentence2=2,label=1", {"label": 1, "column4": "x"}),
        ("a;b;3,5\nc;d;1,0\n", "sentence1=1,sentence2=2,score=3", {"score": 3.5}),
        ('a,b\n"c; d",e\n', "sentence1=1,sentence2=2", {}),
    ],
)
def test_columns_by_name_or_position(content, columns, rest):
    assert first_row(content, columns=parse_columns(columns)) == list({"id": "1", **AB, **rest}.items())


@pytest.mark.parametrize(
    ("columns", "message"),
    [
        (None, "needs the columns sentence1, sentence2. It has 'hyp,ref'.*--columns"),
        ("hyp=sentence1", "'hyp' is not one of id, sentence1"),
        ("sentence1=hyp,sentence2=rfe", "needs the columns hyp, rfe. It has 'hyp,ref'"),
        ("sentence1=hyp,sentence2=ref,label=gold", "no column 'gold' to take as label.*hyp, ref"),
        ("sentence1=hyp,sentence2=hyp", "both 'hyp'"),
        ("sentence1=0,sentence2=1", "sentence1 is 0.*from 1"),
        ("sentence1=1,sentence2=3", "no column 3 to take as sentence2"),
        ("sentence1", "must give each name once"),
        ("label=a,label=b", "must give each name once"),
    ],
)
def test_mistakes_in_columns(columns, message):
    with pytest.raises(InputError, match=message):
        read("hyp,ref\na,b\n", columns=parse_columns(columns))


def test_another_column_as_numbers():
    pairs = read("sentence1;sentence2;BLEURT;bad\na;b;-1e-05;1\n\na;b;;inf\na;b;0,5;1\n")
    np.testing.assert_array_equal(column_numbers(pairs, "bleurt", "f"), [-1e-5, np.nan, 0.5])
    with pytest.raises(InputError, match="f, row 4: cannot read bad 'inf'"):
        column_numbers(pairs, "bad", "f")
    with pytest.raises(InputError, match=r"f has no column 'bleu'.*BLEURT"):
        column_numbers(pairs, "bleu", "f")


texts = st.text("a ,;\"'=-\t\r\n\u2028", max_size=5)


@given(st.lists(st.tuples(texts, texts, texts), min_size=1, max_size=3))
@example([("a\rb", "c", "-1e-05")])
@example([("a\t", "", "")])
@example([('"a"', "=a", "'=a"), ("- a", "'a", "a, a")])
@example([("a", "b\tx\n2\tc\td", "x")])
def test_our_own_output_reads_back_as_the_same_text(rows):
    table = pd.DataFrame(rows, columns=[*AB, "note"])
    table.insert(0, "id", "1")
    assert read(to_tsv(table)).drop(columns="row").to_dict("list") == table.to_dict("list")


def test_an_apostrophe_stays_in_another_writers_file():
    assert first_row("sentence1\tsentence2\n'- Yes'\t- Yes")[1] == ("sentence1", "'- Yes'")


@pytest.mark.parametrize(
    ("name", "count", "gold", "mean"),
    [
        ("mrpc/msr_paraphrase_test.txt.gz", 1725, "label", 1147 / 1725),
        ("sick/SICK_trial.txt.gz", 500, "score", 3.5944),
        ("jsts/valid-v1.3.json.gz", 1457, "score", 2.2719),
    ],
)
def test_real_sets_as_published(real_data, name, count, gold, mean):
    pairs = read_pairs(real_data / name)
    assert (len(pairs), pairs[gold].mean()) == (count, pytest.approx(mean, abs=1e-4))


def test_real_paws_and_stsb_match_pandas(real_data):
    literal = {"sep": "\t", "quoting": csv.QUOTE_NONE, "keep_default_na": False}
    paws = pd.read_csv(real_data / "paws/dev.tsv", dtype={"id": str}, **literal)
    assert read_pairs(real_data / "paws/dev.tsv").drop(columns="row").to_dict("list") == paws.to_dict("list")
    stsb = pd.read_csv(real_data / "stsb/sts-dev.csv", header=None, usecols=[4, 5, 6], **literal)
    pairs = read_pairs(real_data / "stsb/sts-dev.csv")
    assert pairs[["score", "sentence1", "sentence2"]].to_numpy().tolist() == stsb.to_numpy().tolist()


def test_commas_that_may_mark_thousands_beside_whole_numbers(tmp_path):
    path = tmp_path / "pairs.tsv"
    path.write_text("sentence1\tsentence2\tscore\na\tb\t950\nc\td\t1,234\n")
    with pytest.raises(InputError, match="decimals or thousands"):
        read_pairs(path)
    path.write_text(path.read_text() + "e\tf\t2,5\n")
    assert read_pairs(path)["score"].tolist() == [950, 1.234, 2.5]
