import gzip
import io
import tracemalloc

import pandas as pd
import pytest

from lmgeom.errors import InputError
from lmgeom.readers import lines
from lmgeom.readers.lines import MAX_LINE_BYTES, bounded_lines, read_lines
from lmgeom.readers.mentions import read_mentions
from lmgeom.readers.pairs import read_pairs


@pytest.mark.parametrize("end", ["", "\n"])
def test_only_lf_and_crlf_end_a_line(tmp_path, end):
    (tmp_path / "a.gz").write_bytes(gzip.compress(f'\ufeffa\r\n\n"b\rc\u2028d\x85\t\n \nNA{end}'.encode()))
    assert read_lines(tmp_path / "a.gz") == ["a", "", '"b\rc\u2028d\x85\t', " ", "NA"]


@pytest.mark.parametrize("block", range(1, 8))
def test_lines_are_whole_wherever_blocks_end(monkeypatch, block):
    monkeypatch.setattr(lines, "_BLOCK", block)
    text = "é\r\n\r\n東京\rb\n\r\r\nc\r"
    assert lines.text_lines(io.BytesIO(text.encode()), "f", cr=True) == text.splitlines(keepends=True)
    assert list(bounded_lines(io.BytesIO(text.encode()), "f")) == list(io.BytesIO(text.encode()))


@pytest.mark.parametrize(
    ("reader", "start"),
    [
        (read_lines, b"a\nb\n"),
        (read_pairs, b"sentence1\tsentence2\na\tb\n"),
        (read_mentions, b"text,entity,mention\na,a,a\n"),
    ],
)
@pytest.mark.parametrize(
    ("filling", "message"),
    [
        (b"a ", "row 3: longer than the limit of 4 MiB"),
        (b"\n", "blank lines"),
        (b"\t, " * 333 + b"\r\n", "blank lines"),
    ],
)
def test_a_swollen_file_is_refused_in_little_memory(tmp_path, reader, start, filling, message):
    megabyte = gzip.compress(filling * (10**6 // len(filling)))
    (tmp_path / "a.gz").write_bytes(gzip.compress(start) + megabyte * 200)
    tracemalloc.start()
    try:
        with pytest.raises(InputError, match=message):
            reader(tmp_path / "a.gz")
        assert tracemalloc.get_traced_memory()[1] < 80e6
    finally:
        tracemalloc.stop()


def test_a_line_at_the_limit_is_read(tmp_path):
    (tmp_path / "a").write_bytes(b"a" * MAX_LINE_BYTES + b"\nb")
    assert list(map(len, read_lines(tmp_path / "a"))) == [MAX_LINE_BYTES, 1]


@pytest.mark.parametrize("write", ["to_csv", "to_parquet"])
def test_limits_hold_for_cells_and_rows_of_any_format(tmp_path, monkeypatch, write):
    pairs = pd.DataFrame({"sentence1": ["a", ("a" * 999 + "\n") * 5000], "sentence2": "b"})
    getattr(pairs, write)(tmp_path / "a")
    with pytest.raises(InputError, match=r"row \d: longer than the limit"):
        read_pairs(tmp_path / "a")
    monkeypatch.setattr(lines, "MAX_LINES", 1)
    with pytest.raises(InputError, match="more than 1 rows"):
        read_pairs(tmp_path / "a")
