"""Cutting a table into parts that each fit a page, by estimates on the generous side.

The page is that of LaTeX's `article`, which is smaller than any journal's.
"""

import math
import textwrap
from dataclasses import dataclass
from functools import cached_property

from lmgeom.report.latex.text import escape
from lmgeom.report.views.table import Table

COLUMN_POINTS, PAGE_POINTS = 219, 345  # the first is a column of a two-column paper
PAGE_LINES, MOST_LINES = 30, 68  # under a caption: in the usual type, and in the smallest
_NOTE_LETTERS = 75  # for each of those smallest lines
_USUAL, _SMALLEST = (4.9, 10), (3.4, 2)  # points for a letter, and between columns
# Ever narrower headings, as (letters in a line, whether a word may be cut)
_FOLDS = ((1000, False), (14, False), (6, False), (8, True), (6, True))


def _letters(text: str) -> float:
    """A width in small letters. A script that pdflatex lacks is printed as code points."""
    return sum(
        9
        if not char.isascii() and "U+" in escape(char)
        else 1.45
        if char.isupper() or char in "+±−&%mw"
        else 1
        for char in text
    )


@dataclass(frozen=True)
class Layout:
    table: Table

    @cached_property
    def texts(self) -> dict[str, list[str]]:
        return self.table.texts()

    @cached_property
    def columns(self) -> list[str]:
        return [column for column in self.texts if column not in self.table.spanning]

    @cached_property
    def titles(self) -> list[str]:
        """For each row, the line that stands above its run."""
        rows = range(len(self.table.cells))
        return [
            ": ".join(filter(None, (self.texts[name][row] for name in self.table.spanning))) for row in rows
        ]

    @cached_property
    def headings(self) -> dict[str, list[str]]:
        """Each heading's lines. Words are cut only if the table would not otherwise fit in any type."""
        for letters, cut in _FOLDS:
            lines = {name: textwrap.wrap(name, letters, break_long_words=cut) for name in self.columns}
            if self._points(lines, *(_USUAL if letters > 8 else _SMALLEST)) <= PAGE_POINTS:
                return lines
        return {name: textwrap.wrap(name, 14) for name in self.columns}

    def points(self, columns: list[str]) -> float:
        """The width of some columns in the usual type."""
        return self._points({name: self.headings[name] for name in columns}, *_USUAL)

    def lines(self, rows: range) -> float:
        wrapped = [
            (self.texts[name], share * PAGE_POINTS / _USUAL[0]) for name, share in self.table.wrap.items()
        ]
        heights = (
            max([1, *(math.ceil(_letters(texts[row]) / room) for texts, room in wrapped)]) for row in rows
        )
        titles = {self.titles[row] for row in rows} - {""}
        return sum(heights) + len(titles) + sum(row in self.table.rules for row in rows) / 2

    def parts(self) -> list[tuple[range, list[str]]]:
        """The rows and columns of each float."""
        return [(rows, columns) for columns in self._column_parts() for rows in self._row_parts()]

    def _points(self, headings: dict[str, list[str]], letter: float, gap: float) -> float:
        fixed = (
            [*lines, *(line.get(name, "") for line in self.table.subheadings), *self.texts[name]]
            for name, lines in headings.items()
            if name not in self.table.wrap
        )
        letters = sum(max(map(_letters, texts), default=0) for texts in fixed)
        return letter * letters + PAGE_POINTS * sum(self.table.wrap.values()) + gap * (len(headings) - 1)

    def _column_parts(self) -> list[list[str]]:
        """Every part repeats the columns that name the rows."""
        figures = [name for name in self.columns if name in self.table.formats]
        for size in (math.ceil(len(figures) / count) for count in range(1, len(figures) + 1)):
            parts = [
                [
                    name
                    for name in self.columns
                    if name not in figures or name in figures[start : start + size]
                ]
                for start in range(0, len(figures), size)
            ]
            widths = (
                self._points({name: self.headings[name] for name in part}, *_SMALLEST) for part in parts
            )
            if self.table.wrap or max(widths) <= PAGE_POINTS:
                return parts
        return [self.columns]

    def _row_parts(self) -> list[range]:
        """A part ends where a group does, if it can."""
        rest = range(len(self.table.cells))
        parts: list[range] = []
        groups = self.texts[self.table.grouped[0]] if self.table.grouped else self.titles
        most = MOST_LINES - len(self.table.subheadings) - len(self.table.notes) / _NOTE_LETTERS
        while self.lines(rest) > (PAGE_LINES if parts else max(most, PAGE_LINES)) and len(rest) > 1:
            sizes = [size for size in range(1, PAGE_LINES + 1) if self.lines(rest[:size]) <= PAGE_LINES]
            ends = [size for size in sizes if groups[rest[size]] != groups[rest[size - 1]]]
            size = max(ends or sizes or [1])
            parts.append(rest[:size])
            rest = rest[size:]
        return [*parts, rest]
