"""Cutting TSV and CSV text into cells: where the header is, what separates cells, what a quote means."""

import csv
import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice

from lmgeom.errors import InputError
from lmgeom.readers.columns import MAX_COLUMNS
from lmgeom.readers.lines import MAX_LINE_BYTES, too_long

HEADER_SEARCH_LINES = 100
_DELIMITERS = "\t,;|"
_ESCAPED_QUOTE = re.compile(r'(?:^|\t)"[^"\t]*""')


@dataclass(frozen=True)
class Layout:
    delimiter: str
    header: list[str]
    skip: int  # lines above the first row of data
    quoted_header: bool = False
    extra_cells: bool = False

    def fits(self, cells: list[str]) -> bool:
        """Whether a row has the header's width, apart from the empty cells that spreadsheets add."""
        width = len(self.header)
        return len(cells) >= width and (self.extra_cells or _is_blank(cells[width:]))


def _is_blank(cells: Sequence[str]) -> bool:
    return not any(map(str.strip, cells))


def find_layout(lines: list[str], is_header: Callable[[list[str]], bool]) -> Layout | None:
    """The first line that some delimiter cuts into the expected names. Lines above it are a title."""
    for number, line in enumerate(lines[:HEADER_SEARCH_LINES], start=1):
        for delimiter in _DELIMITERS:
            cells = next(_csv_reader([line], delimiter, skipinitialspace=True), [])
            if len(cells) <= MAX_COLUMNS and is_header(cells):
                while not cells[-1].strip():
                    cells.pop()
                return Layout(delimiter, cells, number, quoted_header='"' in line)
    return None


def headerless_layout(lines: list[str]) -> Layout:
    """Tabs if the first row has one, else the delimiter that cuts most of the first rows alike."""
    top = list(islice(filter(str.strip, lines), HEADER_SEARCH_LINES))
    if "\t" in top[0]:
        return Layout("\t", [""] * (top[0].count("\t") + 1), skip=0)
    widths = {mark: [len(cells) for cells in _csv_reader(top, mark)] for mark in ";|,"}
    delimiter = max(widths, key=lambda mark: (widths[mark][0] > 1) * widths[mark].count(widths[mark][0]))
    return Layout(delimiter, [""] * widths[delimiter][0], skip=0)


def read_rows(lines: list[str], layout: Layout, source: str) -> Iterator[tuple[int, list[str]]]:
    """Each row of data, with the number of the line that it starts on."""
    if layout.delimiter == "\t" and not _tsv_is_quoted(lines, layout, source):
        rows, remedy = _literal_rows(lines, layout), "Give every row one tab between each two cells."
    else:
        rows = _quoted_rows(lines, layout, source)
        remedy = (
            f"Give every row all its cells, and put text that holds {layout.delimiter!r} in double quotes."
        )
    width = len(layout.header)
    for number, cells in rows:
        if _is_blank(cells) or cells == layout.header:  # files joined end to end repeat the header
            continue
        if len(cells) != width and not layout.fits(cells):
            raise InputError(
                f"{source}, row {number}: expected {width} cells but found {len(cells)}. {remedy}"
            )
        yield number, cells


def _csv_reader(lines: list[str], delimiter: str, **options: bool) -> Iterator[list[str]]:
    csv.field_size_limit(2**31 - 1)
    return csv.reader(lines, delimiter=delimiter, **options)  # type: ignore[arg-type]


def _literal_rows(lines: list[str], layout: Layout) -> Iterator[tuple[int, list[str]]]:
    for number, line in enumerate(lines[layout.skip :], start=layout.skip + 1):
        yield number, line.rstrip("\r\n").split("\t")


def _quoted_rows(lines: list[str], layout: Layout, source: str) -> Iterator[tuple[int, list[str]]]:
    # Someone who types ", " between all the names does so between the cells too.
    header_line = lines[max(layout.skip - 1, 0)].rstrip()
    spaced = layout.delimiter != "\t" and not re.search(rf"\{layout.delimiter}\S", header_line)
    reader = _csv_reader(lines[layout.skip :], layout.delimiter, strict=True, skipinitialspace=spaced)
    number = layout.skip + 1
    try:
        for cells in reader:
            last = layout.skip + reader.line_num  # type: ignore[attr-defined]
            if last > number and sum(map(len, cells)) > MAX_LINE_BYTES:
                raise too_long(source, number)
            yield number, cells
            number = last + 1
    except csv.Error as error:
        raise InputError(
            f"{source}, row {number}: a cell opens a double quote that does not close at its end. "
            'Put the whole cell in quotes and double those inside it (""), or save the file as TSV.'
        ) from error


def _tsv_is_quoted(lines: list[str], layout: Layout, source: str) -> bool:
    """Whether quotes in a TSV are a writer's wrapping (pandas, R, spreadsheets) and not the corpus's text.

    They are text unless the whole file is validly quoted and shows a reason for the quoting.
    """
    if layout.quoted_header:
        return True
    body = lines[layout.skip :]
    if not any(line.startswith('"') or '\t"' in line for line in body):
        return False
    count, swallows = 0, False
    try:
        for _, cells in _quoted_rows(lines, layout, source):
            count += 1
            swallows = swallows or any("\t" in cell and ("\n" in cell or "\r" in cell) for cell in cells)
    except InputError:
        return False
    escapes = any(map(_ESCAPED_QUOTE.search, body))
    if not all(layout.fits(cells) or _is_blank(cells) for _, cells in _literal_rows(lines, layout)):
        # Cells hold tabs or line breaks. One with both may be whole rows between two stray quotes, unless
        # the file shows its writer: by doubled quotes, or by the nameless index that pandas puts first.
        return not swallows or escapes or (layout.skip > 0 and not layout.header[0])
    if count != len(body):
        return False  # a stray quote would swallow whole rows, up to another stray quote
    if escapes:
        return True
    # Excel wraps exactly the cells that hold a comma.
    return all(
        cell.startswith('"') == ("," in cell) for _, cells in _literal_rows(lines, layout) for cell in cells
    )
