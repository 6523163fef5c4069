"""The one place that reads a user's table: TSV, CSV, JSON Lines or Parquet, told apart by content."""

import codecs
import json
import math
import re
from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq

from lmgeom.errors import InputError
from lmgeom.files import StrPath
from lmgeom.readers.compressed import open_bytes
from lmgeom.readers.delimited import HEADER_SEARCH_LINES, Layout, find_layout, read_rows

_WORKBOOK_SUFFIXES = {".xlsx", ".xls", ".ods", ".numbers"}
_MISSING = {"", "na", "n/a", "#n/a", "<na>", "nan", "none", "null", "\\n", "-"}
_SURROGATE = re.compile("[\ud800-\udfff]")


@dataclass(frozen=True)
class ColumnSpec:
    """What a reader looks for in a table. Other columns are ignored."""

    required: Sequence[Sequence[str]]  # alternatives: a table must have all the names of one of them
    optional: Sequence[str] = ()
    lists: Collection[str] = ()  # columns whose cells may be lists, which are joined by spaces
    headerless: Callable[[str], list[str] | None] | None = None  # the names, if it knows this first line

    def locate(self, header: Iterable[str]) -> list[tuple[str, int]]:
        """Each known name with its position, whatever its case, spaces and underscores."""
        names = {_plain(name): name for group in (*self.required, self.optional) for name in group}
        return [(names[_plain(cell)], at) for at, cell in enumerate(header) if _plain(cell) in names]

    def found_in(self, header: Iterable[str]) -> bool:
        names = {name for name, _ in self.locate(header)}
        return any(names.issuperset(group) for group in self.required)


@dataclass(frozen=True)
class TextTable:
    """Cells as text, with "" for a missing one. `rows` holds line numbers, or record numbers for Parquet."""

    path: Path
    rows: Sequence[int]
    cells: dict[str, list[str]]

    def column(self, name: str) -> list[str]:
        """A column's cells, all blank if the table lacks it."""
        return self.cells.get(name) or [""] * len(self.rows)

    def error(self, index: int, problem: str) -> InputError:
        return InputError(f"{self.path}, row {self.rows[index]}: {problem}")


def is_missing(cell: str) -> bool:
    """Whether a cell of a numeric column stands for no value. In a text column, "NA" is text."""
    return cell.strip().lower() in _MISSING


def read_table(path: StrPath, columns: ColumnSpec) -> TextTable:
    path = Path(path)
    if path.suffix.lower() in _WORKBOOK_SUFFIXES:
        raise InputError(f'{path} is a workbook. Save the sheet as "CSV UTF-8" and give that file.')
    with open_bytes(path) as stream:
        content = stream.read()
    if content.startswith(b"PAR1"):
        table = _from_parquet(content, columns, path)
    else:
        lines = _decode(content, path)
        del content
        first = next((line for line in lines if line.strip()), None)
        if first is None:
            raise InputError(f"{path} is empty. Check the step that wrote it.")
        if re.match(r'\s*\{\s*["\'}]', first) or first.strip() in ("{", "[") or first.startswith("[{"):
            table = _from_json_lines(lines, columns, path)
        else:
            table = _from_delimited(lines, first, columns, path)
    if not table.rows:
        raise InputError(f"{path} has column names but no rows. Check the step that wrote it.")
    return table


def _plain(name: str) -> str:
    return re.sub(r"[\s_-]", "", name).casefold()


def _decode(content: bytes, path: Path) -> list[str]:
    lines = []
    for number, line in enumerate(content.splitlines(keepends=True), start=1):
        try:
            if 0 in line:  # UTF-16 text in a Latin script is otherwise valid UTF-8
                raise UnicodeError("it holds a NUL byte")
            lines.append(line.removeprefix(codecs.BOM_UTF8).decode())
        except UnicodeError as error:
            raise InputError(
                f"{path}, row {number}: not UTF-8 text ({error}). Save the file as UTF-8 (in Excel, "
                '"CSV UTF-8"); if it is compressed, end its name in .gz, .bz2, .xz or .zip.'
            ) from error
    return lines


def _missing_columns(found: str, columns: ColumnSpec, path: Path) -> InputError:
    needed = "; or ".join(", ".join(group) for group in columns.required)
    return InputError(f"{path} needs the columns {needed}. It has {found[:200]!r}. Name the columns so.")


def _positions(header: list[str], columns: ColumnSpec, path: Path) -> dict[str, int]:
    if not columns.found_in(header):
        raise _missing_columns(", ".join(header), columns, path)
    positions: dict[str, int] = {}
    for name, at in columns.locate(header):
        if positions.setdefault(name, at) != at:
            raise InputError(f"{path} has two columns named {name}. Rename or remove one.")
    return positions


def _from_delimited(lines: list[str], first: str, columns: ColumnSpec, path: Path) -> TextTable:
    layout = find_layout(lines, columns.found_in)
    if layout is None and columns.headerless and (names := columns.headerless(first)):
        layout = Layout("\t", names, skip=0, extra_cells=True)
    if layout is None:
        likeliest = max(
            lines[:HEADER_SEARCH_LINES], key=lambda line: len(columns.locate(re.split("[\t,;]", line)))
        )
        raise _missing_columns(likeliest.strip() or first.strip(), columns, path)
    positions = _positions(layout.header, columns, path)
    rows: list[int] = []
    cells: dict[str, list[str]] = {name: [] for name in positions}
    targets = [(cells[name], at) for name, at in positions.items()]
    for number, row in read_rows(lines, layout, path):
        rows.append(number)
        for column, at in targets:
            column.append(row[at])
    return TextTable(path, rows, cells)


def _from_json_lines(lines: list[str], columns: ColumnSpec, path: Path) -> TextTable:
    rows: list[int] = []
    values: dict[str, list[Any]] = {}
    positions_by_keys: dict[tuple[str, ...], dict[str, int]] = {}
    for number, line in enumerate(lines, start=1):
        if line.isspace() or not line:
            continue
        try:
            record = json.loads(line)
            keys, row = tuple(record.keys()), tuple(record.values())
        except (ValueError, AttributeError, RecursionError) as error:
            raise InputError(
                f"{path}, row {number}: not a whole JSON object. JSON Lines has one object on each line; "
                "check that the file is not cut short, indented or a JSON array."
            ) from error
        if not keys:
            continue
        if keys not in positions_by_keys:
            positions_by_keys[keys] = _positions(list(keys), columns, Path(f"{path}, row {number}"))
            for name in positions_by_keys[keys].keys() - values.keys():
                values[name] = [None] * len(rows)
        positions = positions_by_keys[keys]
        for name, column in values.items():
            column.append(row[positions[name]] if name in positions else None)
        rows.append(number)
    return _as_text(TextTable(path, rows, values), columns)


def _from_parquet(content: bytes, columns: ColumnSpec, path: Path) -> TextTable:
    try:
        file = pq.ParquetFile(pa.BufferReader(content))
        header = file.schema_arrow.names
        names = {name: header[at] for name, at in _positions(header, columns, path).items()}
        table = file.read(list(names.values()), use_threads=False)
    except (pa.ArrowException, OSError) as error:
        raise InputError(f"{path} is a truncated or corrupt Parquet file ({error}). Get it again.") from error
    values = {name: table[own_name].to_pylist() for name, own_name in names.items()}
    return _as_text(TextTable(path, range(1, table.num_rows + 1), values), columns)


def _as_text(table: TextTable, columns: ColumnSpec) -> TextTable:
    """Spell typed values as a text file would, so that every format is checked by the same code."""
    for name in table.cells:
        column: list[Any] = table.cells[name]
        for index, value in enumerate(column):
            if isinstance(value, str):
                if not value.isascii() and _SURROGATE.search(value):
                    raise table.error(index, f"{name} holds half of a Unicode surrogate pair. Remove it.")
            elif value is None or (isinstance(value, float) and math.isnan(value)):
                column[index] = ""
            elif isinstance(value, list) and name in columns.lists:
                column[index] = " ".join(map(str, value))
            elif isinstance(value, list | dict | bytes):
                raise table.error(
                    index, f"{name} is a {type(value).__name__}. Give it as one string or number."
                )
            else:  # pandas stores whole numbers as floats in a column with gaps
                column[index] = str(int(value) if isinstance(value, float) and value.is_integer() else value)
    return table
