"""Sentence pairs, with a paraphrase label or a similarity score if the file has one."""

import math
import re
import unicodedata

import pandas as pd

from lmgeom.files import StrPath
from lmgeom.readers.tables import ColumnSpec, TextTable, is_missing, read_table

_TRUTH = {"true": 1.0, "t": 1.0, "yes": 1.0, "y": 1.0, "false": 0.0, "f": 0.0, "no": 0.0, "n": 0.0}
_NUMBER = re.compile(r"[-+]?(\d+[.,]?\d*|[.,]\d+)(e[-+]?\d{1,2})?")
_STSB_ROW = re.compile(r"([^\t]*\t){3}\d+\t\d([.,]\d+)?\t[^\t]*\t")


def _stsb_names(first_line: str) -> list[str] | None:
    # The benchmark's own numbers start again in each source file, so they don't identify a pair.
    names = ["genre", "file", "year", "number", "score", "sentence1", "sentence2"]
    return names if _STSB_ROW.match(first_line) else None


def read_pairs(path: StrPath, *, labels: bool = True) -> pd.DataFrame:
    """Read `row`, `id`, `sentence1` and `sentence2`, and `label` (Int8) or `score` (float) if present.

    `row` is the line or record number in the file; `id` counts the pairs from 1 if the file has none.
    With `labels=False`, label and score columns are ignored, whatever they hold.
    """
    optional = ["id", "label", "score"] if labels else ["id"]
    table = read_table(path, ColumnSpec([["sentence1", "sentence2"]], optional, headerless=_stsb_names))
    pairs = pd.DataFrame(
        {
            "row": table.rows,
            "id": [cell.strip() for cell in table.cells.get("id", map(str, range(1, len(table.rows) + 1)))],
            "sentence1": table.cells["sentence1"],
            "sentence2": table.cells["sentence2"],
        }
    )
    if "label" in table.cells:
        values = _numbers(table, "label", _TRUTH, "Use 1 or 0, true or false, yes or no")
        if _is_graded(values):
            pairs["score"] = values
        else:
            pairs["label"] = _binary(table, values)
    if "score" in table.cells:
        pairs["score"] = _numbers(table, "score", {}, "Use a number such as 3.8")
    return pairs


def _numbers(table: TextTable, name: str, words: dict[str, float], remedy: str) -> pd.Series:
    cells = table.cells[name]
    distinct = dict.fromkeys(cells, math.nan)
    has_point = any("." in cell for cell in distinct)
    for cell in distinct:
        text = unicodedata.normalize("NFKC", cell).strip().lower().replace("−", "-")
        if text in words:
            distinct[cell] = words[text]
        elif has_point and re.fullmatch(r"[-+]?[1-9]\d{0,2},\d{3}", text):
            problem = f"the comma in {name} {cell!r} may mark decimals or thousands. Write it without one."
            raise table.error(cells.index(cell), problem)
        elif _NUMBER.fullmatch(text):
            distinct[cell] = float(text.replace(",", "."))
        elif not is_missing(cell):
            raise table.error(cells.index(cell), f"cannot read {name} {cell!r}. {remedy}, or leave it blank.")
    return pd.Series([distinct[cell] for cell in cells], dtype=float)


def _is_graded(values: pd.Series) -> bool:
    """Fractions, or a scale of four steps or more. Fewer whole numbers may be classes, or a slip."""
    known = values.dropna()
    return bool((known % 1 != 0).any() or known.nunique() >= 4)


def _binary(table: TextTable, values: pd.Series) -> pd.Series:
    odd = values.notna() & ~values.isin([0, 1])
    if odd.any():
        index = int(odd.argmax())
        raise table.error(
            index,
            f"label {table.cells['label'][index]!r} is neither 0 nor 1. Use 1 for a paraphrase, 0 for none "
            "and a blank for unknown; if the values are graded, name the column score.",
        )
    return values.astype("Int8")
