"""Sentence pairs, with a paraphrase label or a similarity score if the file has one."""

import ast
import math
import re
import unicodedata
from collections.abc import Mapping

import numpy as np
import pandas as pd

from lmgeom.errors import InputError
from lmgeom.files import StrPath
from lmgeom.readers.columns import find_column, free_name
from lmgeom.readers.kinds import reads
from lmgeom.readers.lines import source_name
from lmgeom.readers.pair_columns import NAMES, pair_spec
from lmgeom.readers.pair_groups import sample_by_group
from lmgeom.readers.tables import TextTable, is_missing, one_spelling, read_table

_SIDES = ("sentence1", "sentence2")
_TRUTH = {"true": 1.0, "t": 1.0, "yes": 1.0, "y": 1.0, "false": 0.0, "f": 0.0, "no": 0.0, "n": 0.0}
_NUMBER = re.compile(r"[-+]?(\d++([.,]\d*+)?|[.,]\d++)(e[-+]?\d++)?")
_THOUSANDS = re.compile(r"[-+]?[1-9]\d{0,2},\d{3}")
_BYTES_LITERAL = re.compile(r"""b'(?:[^'\\]|\\.)*+'|b"(?:[^"\\]|\\.)*+\"""")


@reads("pairs")
def read_pairs(
    path: StrPath,
    *,
    labels: bool = True,
    sentences: bool = True,
    columns: Mapping[str, str | int] | None = None,
    sample: int | None = None,
    seed: int = 0,
) -> pd.DataFrame:
    """Read sentence pairs from a table; "-" is standard input.

    The result has `row`, `id`, `sentence1` and `sentence2`; then those of `label` (Int8), `score` (float),
    `group` and `category` that the file has; then its other columns, as text. `row` is the line or record
    number in the file; `id` counts the pairs from 1 if the file has none.

    With `labels=False`, label and score stay text, whatever they hold. `columns` maps our names to the
    file's, or to positions counted from 1. `sample` keeps about that many pairs, drawn by `seed`.
    With `sentences=False`, a file with a label or score may lack the sentences, which are then blank.
    """
    if sample is not None and not (isinstance(sample, int | np.integer) and sample >= 1):
        raise InputError(f"sample must be a whole number of pairs, at least 1, not {sample!r}")
    spec = pair_spec(columns, sentences)
    table = read_table(path, spec)
    table.cells.update({side: table.column(side) for side in _SIDES})
    ids = table.cells.get("id", map(str, range(1, len(table.rows) + 1)))
    found: dict = table.cells | {"row": table.rows, "id": [cell.strip() for cell in ids]}
    for name, fold in (("group", str), ("category", str.casefold)):
        if name in found:
            found[name] = one_spelling(found[name], fold)
    found |= _unwrapped(table)
    if {"id", "label"} <= table.cells.keys() and "sentence1" not in spec.chosen:
        # PAWS-X, whose columns these are, has NS where a sentence was not translated.
        found |= {side: ["" if text.strip() == "NS" else text for text in found[side]] for side in _SIDES}
    if labels:
        _parse_gold(table, found)
    pairs = pd.DataFrame({name: found[name] for name in ("row", *NAMES) if name in found} | found)
    return pairs if sample is None else pairs[sample_by_group(pairs, sample, seed)].reset_index(drop=True)


def column_numbers(pairs: pd.DataFrame, name: str, source: StrPath) -> np.ndarray:
    """A column of what `read_pairs` read from `source`, as finite numbers, with NaN for a blank."""
    places = find_column(name, list(pairs))
    if len(places) != 1:
        raise InputError(
            f"{source_name(source)} has no column {name!r}. It has {', '.join(pairs.columns[1:])[:300]}."
        )
    column = pairs.iloc[:, places[0]]
    if pd.api.types.is_numeric_dtype(column):
        return column.to_numpy(np.float64, na_value=np.nan)
    table = TextTable(source_name(source), pairs["row"].tolist(), {name: column.tolist()})
    return _numbers(table, name, {}, "Use a finite number such as 0.25")


def _unwrapped(table: TextTable) -> dict[str, list[str]]:
    """The sentences, less the b'...' of printed bytes where a whole row or column is written so."""
    sides = {side: list(table.cells[side]) for side in _SIDES}
    wrapped = {
        side: {
            at for at, text in enumerate(texts) if text[:1] == "b" and _BYTES_LITERAL.fullmatch(text.strip())
        }
        for side, texts in sides.items()
    }
    in_both = set.intersection(*wrapped.values())
    for side, texts in sides.items():
        is_whole = wrapped[side] and len(wrapped[side]) == sum(map(bool, texts))
        for at in sorted(wrapped[side] if is_whole else in_both):
            try:
                texts[at] = ast.literal_eval(texts[at].strip()).decode()
            except (SyntaxError, ValueError) as error:
                problem = f"{side} is written as Python's bytes, b'...', but not of UTF-8. Save it as text."
                raise table.error(at, problem) from error
    return sides


def _parse_gold(table: TextTable, found: dict) -> None:
    if "score" in table.cells:
        found["score"] = _numbers(table, "score", {}, "Use a number such as 3.8")
    if "label" in table.cells:
        values = _numbers(table, "label", _TRUTH, "Use 1 or 0, true or false, yes or no")
        if (values == -1).all():  # withheld, as in GLUE's test sets
            values[:] = np.nan
        if not _is_graded(values):
            found["label"] = _binary(table, values)
        elif "score" in table.cells:
            found[free_name("label", table.cells)] = found.pop("label")
        else:
            found["score"] = values
            del found["label"]


def _numbers(table: TextTable, name: str, words: dict[str, float], remedy: str) -> np.ndarray:
    cells = table.cells[name]
    distinct = dict.fromkeys(cells, math.nan)
    # Commas that could all mark thousands are ambiguous beside numbers without one, as any are beside points.
    commas = [cell.strip() for cell in distinct if "," in cell]
    bare = any(cell.strip().lstrip("+-").isdecimal() for cell in distinct)
    ambiguous = any("." in cell for cell in distinct) or (bare and all(map(_THOUSANDS.fullmatch, commas)))
    for cell in distinct:
        text = unicodedata.normalize("NFKC", cell).strip().lower().replace("−", "-")
        if text in words:
            distinct[cell] = words[text]
        elif ambiguous and _THOUSANDS.fullmatch(text):
            problem = f"the comma in {name} {cell!r} may mark decimals or thousands. Write it without one."
            raise table.error(cells.index(cell), problem)
        elif _NUMBER.fullmatch(text) and math.isfinite(number := float(text.replace(",", "."))):
            distinct[cell] = number
        elif not is_missing(cell):
            problem = f"cannot read {name} {cell[:80]!r}. {remedy}, or leave it blank."
            raise table.error(cells.index(cell), problem)
    return np.array([distinct[cell] for cell in cells], np.float64)


def _is_graded(values: np.ndarray) -> bool:
    """Fractions, or a scale of four steps or more. Fewer whole numbers may be classes, or a slip."""
    known = np.unique(values[~np.isnan(values)])
    return bool((known % 1 != 0).any() or len(known) >= 4)


def _binary(table: TextTable, values: np.ndarray) -> pd.Series:
    odd = ~np.isnan(values) & ~np.isin(values, [0, 1])
    if odd.any():
        index = int(odd.argmax())
        raise table.error(
            index,
            f"label {table.cells['label'][index]!r} is neither 0 nor 1. Use 1 for a paraphrase, 0 for none "
            "and a blank for unknown; if the values are graded, name the column score.",
        )
    return pd.Series(values).astype("Int8")
