"""Result tables on disk: Parquet between rules, TSV where people read them."""

import csv
import re
from collections.abc import Collection

import pandas as pd

from lmgeom.files import StrPath, atomic, write_text

# Apostrophes before a formula count as part of it, so that adding one can be undone.
_FORMULA = re.compile(r"'*+\s*+(?:[=@]|[+-](?![\d.,]++(?:[eE][+-]?\d+)?$).)", re.DOTALL)


def to_tsv(table: pd.DataFrame) -> str:
    """Text that a spreadsheet would run as a formula gets a leading apostrophe.

    If any text holds a tab or a line break, every cell is quoted: no reader then takes the quotes for text,
    and a lone CR, which Python's writer leaves bare, is covered too.
    """
    safe = table.rename(columns=_as_text)
    texts = list(safe.columns)
    for column in safe.select_dtypes(exclude=["number", "bool"]):
        safe[column] = safe[column].astype(object).map(_as_text)
        texts += safe[column].tolist()
    joined = "".join(map(str, texts))
    quoting = csv.QUOTE_ALL if any(mark in joined for mark in "\t\r\n") else csv.QUOTE_MINIMAL
    return safe.to_csv(sep="\t", index=False, lineterminator="\n", float_format="%.10g", quoting=quoting)


def restore_formulas(columns: Collection[list[str]]) -> None:
    """Take off the apostrophes of `to_tsv`, in place, unless a bare formula shows another writer."""
    if not any(cell[:1] == "'" and _FORMULA.match(cell) for column in columns for cell in column):
        return
    found = [(column, at) for column in columns for at, cell in enumerate(column) if _FORMULA.match(cell)]
    if all(column[at][0] == "'" for column, at in found):
        for column, at in found:
            column[at] = column[at][1:]


def write_tsv(table: pd.DataFrame, target: StrPath) -> None:
    write_text(to_tsv(table), target)


def write_parquet(table: pd.DataFrame, target: StrPath) -> None:
    with atomic(target) as draft:
        table.to_parquet(draft, index=False)


def _as_text(cell: object) -> object:
    return f"'{cell}" if isinstance(cell, str) and _FORMULA.match(cell) else cell
