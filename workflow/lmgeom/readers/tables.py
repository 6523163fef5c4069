"""The one place that reads a user's table: TSV, CSV, JSON Lines or Parquet, told apart by content."""

import json
import math
import re
import unicodedata
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from itertools import chain
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq

from lmgeom.errors import InputError
from lmgeom.files import StrPath
from lmgeom.frames import restore_formulas
from lmgeom.readers.columns import MAX_COLUMNS, ColumnSpec, too_wide
from lmgeom.readers.compressed import open_bytes
from lmgeom.readers.delimited import HEADER_SEARCH_LINES, Layout, find_layout, headerless_layout, read_rows
from lmgeom.readers.lines import MAX_BYTES, MAX_LINE_BYTES, check_size, source_name, text_lines, too_long

_WORKBOOK_SUFFIXES = {".xlsx", ".xls", ".ods", ".numbers"}
_MISSING = {"", "na", "n/a", "#n/a", "<na>", "nan", "none", "null", "\\n", "-"}
_SURROGATE = re.compile("[\ud800-\udfff]")


@dataclass(frozen=True)
class TextTable:
    """Cells as text, with "" for a missing one. `rows` holds line numbers, or record numbers for Parquet."""

    source: str
    rows: Sequence[int]
    cells: dict[str, list[str]]

    def column(self, name: str) -> list[str]:
        """A column's cells, all blank if the table lacks it."""
        return self.cells.get(name) or [""] * len(self.rows)

    def error(self, index: int, problem: str) -> InputError:
        return InputError(f"{self.source}, row {self.rows[index]}: {problem}")


def is_missing(cell: str) -> bool:
    """Whether a cell of a numeric column stands for no value. In a text column, "NA" is text."""
    return cell.strip().lower() in _MISSING


def one_spelling(names: list[str], fold: Callable[[str], str]) -> list[str]:
    """Give names that differ only invisibly, or by `fold`, their first spelling, so that no group splits."""
    first: dict[str, str] = {}
    spelling = {
        name: first.setdefault(fold(" ".join(unicodedata.normalize("NFC", name).split())), name.strip())
        for name in dict.fromkeys(names)
    }
    return [spelling[name] for name in names]


def read_table(path: StrPath, columns: ColumnSpec) -> TextTable:
    source = source_name(path)
    if Path(path).suffix.lower() in _WORKBOOK_SUFFIXES:
        raise InputError(f'{source} is a workbook. Save the sheet as "CSV UTF-8" and give that file.')
    with open_bytes(path) as stream:
        head = stream.read(4)
        if head == b"PAR1":
            content = bytearray(head)
            while len(content) <= MAX_BYTES and (more := stream.read(1 << 20)):
                content += more
            table = _from_parquet(content, columns, source)
        else:
            table = _from_text(text_lines(stream, source, head, cr=True), columns, source)
    if not table.rows:
        raise InputError(f"{source} has column names but no rows. Check the step that wrote it.")
    return table


def _from_text(lines: list[str], columns: ColumnSpec, source: str) -> TextTable:
    first = next((line for line in lines if line.strip()), None)
    if first is None:
        raise InputError(f"{source} is empty. Check the step that wrote it.")
    if re.match(r'\s*\{\s*["\'}]', first) or first.strip() in ("{", "[") or first.startswith("[{"):
        return _from_json_lines(lines, columns, source)
    return _from_delimited(lines, _layout(lines, first, columns, source), columns, source)


def _layout(lines: list[str], first: str, columns: ColumnSpec, source: str) -> Layout:
    # Positions fit any line, so only the names that are known anyway can show a header then.
    by_name = replace(columns, chosen={}) if columns.is_positional else columns
    if layout := find_layout(lines, by_name.found_in):
        return layout
    if columns.headerless and (names := columns.headerless(first)):
        return Layout("\t", names, skip=0, extra_cells=True)
    if columns.is_positional:
        return headerless_layout(lines)
    likeliest = max(
        lines[:HEADER_SEARCH_LINES],
        key=lambda line: len(columns.locate(re.split("[\t,;]", line, maxsplit=MAX_COLUMNS))),
    )
    raise columns.missing(likeliest.strip() or first.strip(), source)


def _from_delimited(lines: list[str], layout: Layout, columns: ColumnSpec, source: str) -> TextTable:
    positions = columns.positions(layout.header, source)
    rows: list[int] = []
    cells: dict[str, list[str]] = {name: [] for name in positions}
    targets = [(cells[name], at) for name, at in positions.items()]
    for number, row in read_rows(lines, layout, source):
        rows.append(number)
        for column, at in targets:
            column.append(row[at])
    if layout.delimiter == "\t":
        restore_formulas(cells.values())
    return TextTable(source, rows, cells)


def _from_json_lines(lines: list[str], columns: ColumnSpec, source: str) -> TextTable:
    rows: list[int] = []
    values: dict[str, list[Any]] = {}
    positions_by_keys: dict[tuple[str, ...], dict[str, int]] = {}
    for number, line in enumerate(lines, start=1):
        if line.isspace():
            continue
        try:
            record = json.loads(line)
            keys, row = tuple(record.keys()), tuple(record.values())
        except (ValueError, AttributeError, RecursionError) as error:
            raise InputError(
                f"{source}, row {number}: not a whole JSON object. JSON Lines has one object on each line; "
                "check that the file is not cut short, indented or a JSON array."
            ) from error
        if not keys:
            continue
        if keys not in positions_by_keys:
            positions_by_keys[keys] = columns.positions(keys, f"{source}, row {number}", gaps=True)
            values |= {name: [None] * len(rows) for name in positions_by_keys[keys] if name not in values}
            if len(values) > MAX_COLUMNS:
                raise too_wide(source)
        positions = positions_by_keys[keys]
        for name, column in values.items():
            column.append(row[positions[name]] if name in positions else None)
        rows.append(number)
    if rows:
        columns.check_choices(list(dict.fromkeys(chain.from_iterable(positions_by_keys))), source)
    return _as_text(TextTable(source, rows, values), columns)


def _from_parquet(content: bytearray, columns: ColumnSpec, source: str) -> TextTable:
    check_size(0, len(content), source)
    try:
        file = pq.ParquetFile(pa.BufferReader(content))
        groups = map(file.metadata.row_group, range(file.num_row_groups))
        check_size(file.metadata.num_rows, sum(group.total_byte_size for group in groups), source)
        header = file.schema_arrow.names
        names = {name: header[at] for name, at in columns.positions(header, source).items()}
        table = file.read(list(dict.fromkeys(names.values())), use_threads=False)
        values = {name: table[own_name].to_pylist() for name, own_name in names.items()}
    except (pa.ArrowException, OSError, KeyError) as error:
        raise InputError(
            f"{source} is a truncated or corrupt Parquet file ({error}). Get it again."
        ) from error
    return _as_text(TextTable(source, range(1, table.num_rows + 1), values), columns)


def _as_text(table: TextTable, columns: ColumnSpec) -> TextTable:
    """Spell typed values as a text file would, so that every format is checked by the same code."""
    for name in table.cells:
        column: list[Any] = table.cells[name]
        is_used = name in columns.names  # the others only pass through, so nothing in them is a fault
        for index, value in enumerate(column):
            if value is None or (isinstance(value, float) and math.isnan(value)):
                text = ""
            elif isinstance(value, list) and name in columns.lists:
                text = " ".join(map(str, value))
            elif isinstance(value, list | dict | bytes):
                if is_used:
                    raise table.error(
                        index, f"{name} is a {type(value).__name__}. Give it as one string or number."
                    )
                text = json.dumps(value, ensure_ascii=False, default=str)
            else:  # pandas stores whole numbers as floats in a column with gaps
                text = str(int(value) if isinstance(value, float) and value.is_integer() else value)
            if is_used and len(text) > MAX_LINE_BYTES:
                raise too_long(table.source, table.rows[index])
            if not text.isascii() and _SURROGATE.search(text):
                if is_used:
                    raise table.error(index, f"{name} holds half of a Unicode surrogate pair. Remove it.")
                text = text.encode(errors="backslashreplace").decode()
            column[index] = text
    return table
