"""What a table shows, whoever prints it."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field

import pandas as pd


@dataclass(frozen=True)
class Table:
    """Every cell, heading and caption is plain text. A missing value is printed as a dash."""

    cells: pd.DataFrame
    caption: str
    formats: Mapping[str, str] = field(default_factory=dict)  # column -> format, such as ".4f"
    bold: Collection[tuple[int, str]] = ()  # (row position, column)
    rules: Collection[int] = ()  # row positions with a line above them
    wrap: Mapping[str, float] = field(default_factory=dict)  # column -> its share of the line's width
    grouped: Sequence[str] = ()  # leading columns whose value LaTeX prints once for a run of rows
    spanning: Sequence[str] = ()  # columns that LaTeX prints as a line above each run of rows
    subheadings: Sequence[Mapping[str, str]] = ()  # further lines of headings, each for some columns
    notes: str = ""  # small print under the table

    @property
    def row_names(self) -> list[str]:
        """The columns before the first with figures; none, if no column has figures."""
        columns = list(self.cells)
        return columns[: next((place for place, name in enumerate(columns) if name in self.formats), 0)]

    def texts(self) -> dict[str, list[str]]:
        """Each column as it is printed."""
        return {
            column: [text(value, self.formats.get(column, "")) for value in self.cells[column]]
            for column in self.cells
        }


def text(value: object, spec: str) -> str:
    if pd.isna(value):
        return "–"
    return value if isinstance(value, str) else format(value, spec).replace("-", "−")


def best(cells: pd.DataFrame, columns: Collection[str], digits: int = 4) -> set[tuple[int, str]]:
    """The cells to bold: the highest of each column, as printed. `cells` may be some rows of a table."""
    shown = cells[list(columns)].round(digits)
    return {(row, column) for column in shown for row in shown.index[shown[column] == shown[column].max()]}
