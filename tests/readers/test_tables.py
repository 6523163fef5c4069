import csv
import gzip
import tempfile
from pathlib import Path

import pandas as pd
import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from lmgeom.errors import InputError
from lmgeom.readers.columns import ColumnSpec
from lmgeom.readers.tables import read_table

COLUMNS = ColumnSpec([["left", "right"]], ["note"])
CLEAN = {"left": ["NA", "007"], "right": ["null", "é 東京"]}


def read(content, name="table.txt"):
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, name)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return read_table(path, COLUMNS)


@pytest.mark.parametrize(
    ("content", "rows"),
    [
        ("left\tright\nNA\tnull\n007\té 東京", [2, 3]),
        ("\ufeffleft,right\r\nNA,null\r\n007,é 東京\r\n", [2, 3]),
        ("left,right\rNA,null\r007,é 東京\r", [2, 3]),
        ("sep=;\n Left ;RIGHT;;\nNA;null;;\n;;;\n\n007;é 東京\n", [3, 6]),
        ('A "title, with a quote\n\nleft,right\nNA,null\n007,é 東京\n', [4, 5]),
        ('left, right\nNA, "null"\n007, é 東京\n', [2, 3]),
        (",right,left\n0,null,NA\n,right,left\n1,é 東京,007\n", [2, 4]),
        ('"left"\t"right"\n"NA"\t"null"\n"007"\t"é 東京"\n', [2, 3]),
        ('\ufeff{"Left": "NA", "right": "null"}\r\n\n{"right": "é 東京", "left": "007", "x": []}', [1, 3]),
    ],
)
def test_files_as_people_save_them(content, rows):
    table = read(content)
    assert (table.cells, table.rows) == (CLEAN, rows)


def test_parquet_and_compression():
    assert read(pd.DataFrame(CLEAN).to_parquet()).cells == CLEAN
    assert read(gzip.compress(pd.DataFrame(CLEAN).to_csv().encode()), "table.csv.gz").cells == CLEAN


@pytest.mark.parametrize(
    "left",
    [
        ['"Stop , she said', "b", "c"],
        ['"Stop , she said', "b", 'and left "'],
        ['"Stop" , she said', '"Go"'],
        ['"A whole quotation."', "b"],
        ['"Stop, she said"', "b, c"],
        ['""', "b"],
        ["a\u2028b", "c\x85d\x0ce"],
    ],
)
def test_quotes_in_a_corpus_tsv_are_text(left):
    table = read("left\tright\n" + "".join(f"{cell}\tx\n" for cell in left))
    assert table.cells["left"] == left


def test_excel_tsv_quotes_cells_with_commas():
    assert read('left\tright\n"a, b"\tc\n').cells == {"left": ["a, b"], "right": ["c"]}


cells = st.text('ab ,;"\t\né\\', max_size=6).map(lambda text: text + "x")


@given(
    st.lists(st.tuples(cells, cells), min_size=1, max_size=4),
    st.sampled_from("\t,;"),
    st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
)
@example([('"Stop , she said', 'a "b" c')], "\t", csv.QUOTE_MINIMAL)
def test_reads_what_pandas_writes(rows, delimiter, quoting):
    frame = pd.DataFrame(rows, columns=["left", "right"])
    assert read(frame.to_csv(sep=delimiter, quoting=quoting)).cells == frame.to_dict("list")


def test_row_numbers_count_line_breaks_inside_cells():
    assert read('left,right\n"a\nb",c\nd,e\n').rows == [2, 4]


def test_typed_values_become_text():
    table = read('{"left": 7.0, "right": null}\n{"left": 0.5, "right": NaN, "note": true}\n')
    assert table.cells == {"left": ["7", "0.5"], "right": ["", ""], "note": ["", "True"]}


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "is empty"),
        ("left,right\n\n", "no rows"),
        ("Title\nleft,rihgt\na,b\n", "needs the columns left, right. It has 'left,rihgt'"),
        ("left,right,Left\na,b,c\n", "two columns named left"),
        ("left\tright\na\tb\nc\n", "row 3: expected 2 cells but found 1"),
        (
            'left\tright\n"Stop now\tShe said\nbroken row\nthat is all"\tHere\n',
            "row 3: expected 2 cells but found 1",
        ),
        ('left\tright\tnote\na\t"Stop\tx\nb\tall"\n', "row 3: expected 3 cells but found 2"),
        ('left\tright\na\t"Stop\nb\tc\nall"\n', "row 4: expected 2 cells but found 1"),
        ("left,right\na,b\nc, d,e\n", "row 3: expected 2 cells but found 3"),
        ('left,right\na,b\n"c,d\ne,f\n', "row 3: a cell opens a double quote"),
        ('left,right\n"a,b\nc",d\n"e\n', "row 4: a cell opens a double quote"),
        ("left,right\na,b\né,c\n".encode("cp1252"), "row 3: not UTF-8"),
        ("left,right\na,b\n".encode("utf-16-le"), "row 1: not UTF-8"),
        ('{"left": "a", "right": "b"}\n{"left": "a", "ri', "row 2: not a whole JSON object"),
        ('[{"left": "a", "right": "b"}]', "row 1: not a whole JSON object"),
        ('{"left": "a", "right": "b"}\n{"left": "a"}', "row 2 needs the columns"),
        ('{"left": ["a"], "right": "b"}', "row 1: left is a list"),
        ('{"left": "\\ud83d", "right": "b"}', "row 1: left holds half"),
        (pd.DataFrame(CLEAN).to_parquet()[:-20], "truncated or corrupt Parquet"),
    ],
    ids=lambda value: value if isinstance(value, str) else "bytes",
)
def test_bad_tables_name_the_file_and_cause(content, message):
    with pytest.raises(InputError, match=rf"table\.txt.*{message}"):
        read(content)


def test_workbook_is_refused_with_the_remedy():
    with pytest.raises(InputError, match="CSV UTF-8"):
        read(b"PK", "table.xlsx")
