"""Entity mentions: a text, a span of characters in it, and the entity that the span names."""

import re
import unicodedata
from collections import Counter
from collections.abc import Callable
from functools import cache

import pandas as pd

from lmgeom.files import StrPath
from lmgeom.readers.columns import ColumnSpec
from lmgeom.readers.tables import TextTable, is_missing, read_table

_COLUMNS = ColumnSpec(
    required=[
        ["text", "entity", "start", "end"],
        ["text", "entity", "mention"],
        ["sentence", "target_word", "word_type"],  # the sample released by Sakata et al.
    ],
    optional=["type", "wiki_id", "notable_figer_types"],
    lists=["notable_figer_types"],
)
# 12, 12.0 or 1.2E+01 (numpy's default), but not 1.000, which may be a thousand.
_OFFSET = re.compile(r"\s*\+?\d+([.,]00?|([.,]\d+)?[eE]\+?\d\d?)?\s*")
_TOP_FIGER_TYPE = re.compile(r"(?<![\w/])/(\w+)")
# Where words or their particles run together, a neighbouring letter says nothing about where a word ends.
_UNSPACED_SCRIPTS = (
    "CJK",
    "IDEOGRAPHIC",
    "HIRAGANA",
    "KATAKANA",
    "HANGUL",
    "THAI",
    "LAO",
    "KHMER",
    "MYANMAR",
)

Mention = tuple[int, str, int, int, str, str]


def read_mentions(path: StrPath) -> pd.DataFrame:
    """Read `row`, `text`, `start`, `end`, `entity` and `type`, where `text[start:end]` is the mention.

    In the sample of Sakata et al., ordinary words have the entity "", and unusable rows are dropped and
    counted by reason in `attrs["dropped"]`. In any other file, an unusable row is an error.
    """
    table = read_table(path, _COLUMNS)
    dropped: Counter[str] = Counter()
    is_own_file = {"text", "entity"} <= table.cells.keys()
    mentions = _own_mentions(table) if is_own_file else _sample_mentions(table, dropped)
    frame = pd.DataFrame(mentions, columns=["row", "text", "start", "end", "entity", "type"])
    frame = frame.astype(dict.fromkeys(["row", "start", "end"], "int64"))
    frame.attrs["dropped"] = dict(dropped)
    return frame


@cache
def _continues_word(character: str) -> bool:
    is_letter = unicodedata.category(character)[0] in "LMN"
    return is_letter and not unicodedata.name(character, "").startswith(_UNSPACED_SCRIPTS)


def _is_inside_word(text: str, cut: int) -> bool:
    return 0 < cut < len(text) and _continues_word(text[cut - 1]) and _continues_word(text[cut])


def _occurrences(text: str, mention: str) -> list[int]:
    """Where `mention` starts as a whole word or, if it never does, inside longer words."""
    starts = []
    start = text.find(mention) if mention else -1
    while start >= 0:
        starts.append(start)
        start = text.find(mention, start + 1)
    if len(starts) < 2:
        return starts
    whole = [
        at for at in starts if not (_is_inside_word(text, at) or _is_inside_word(text, at + len(mention)))
    ]
    return whole or starts


def _own_mentions(table: TextTable) -> list[Mention]:
    mentions = []
    columns = [table.column(name) for name in ("text", "start", "end", "mention")]
    columns.append(_one_spelling(table.column("entity"), str))
    columns.append(_one_spelling(table.column("type"), str.casefold))
    for index, (row, text, start, end, mention, entity, kind) in enumerate(
        zip(table.rows, *columns, strict=True)
    ):
        try:
            if not entity:
                raise ValueError("entity is blank. Name the entity, or remove the row.")
            first, last = _span(text, _offset(start, "start"), _offset(end, "end"), mention.strip())
        except ValueError as problem:
            raise table.error(index, str(problem)) from None
        mentions.append((row, text, first, last, entity, kind))
    return mentions


def _one_spelling(names: list[str], fold: Callable[[str], str]) -> list[str]:
    """Give names that differ only invisibly, or by `fold`, their first spelling, so that no group splits."""
    first: dict[str, str] = {}
    spelling = {
        name: first.setdefault(fold(" ".join(unicodedata.normalize("NFC", name).split())), name.strip())
        for name in dict.fromkeys(names)
    }
    return [spelling[name] for name in names]


def _offset(cell: str, name: str) -> int | None:
    if cell.isdecimal():
        return int(cell)
    if not cell or is_missing(cell):
        return None
    if _OFFSET.fullmatch(cell) and (number := float(cell.replace(",", "."))).is_integer():
        return int(number)
    raise ValueError(f"{name} is {cell!r}. Give a count of characters from 0, in plain digits.")


def _span(text: str, start: int | None, end: int | None, mention: str) -> tuple[int, int]:
    if start is None or end is None:
        if not mention:
            raise ValueError("the span is missing. Give both start and end, or mention.")
        if end is not None:
            start = end - len(mention)
        elif start is None:
            start = _only_occurrence(text, mention)
        end = start + len(mention)
    if not 0 <= start < end <= len(text):
        raise ValueError(
            f"start {start} and end {end} are not a span in a text of {len(text)} characters. "
            "Count characters from 0, with end just past the mention."
        )
    found = text[start:end].strip()
    if not found or (mention and found != mention):
        expected = repr(mention) if mention else "a word"
        raise ValueError(
            f"start {start} and end {end} select {text[start:end]!r}, not {expected}. "
            "Count characters (not bytes) from 0, with end just past the mention."
        )
    return start, end


def _only_occurrence(text: str, mention: str) -> int:
    starts = _occurrences(text, mention)
    if not starts:
        raise ValueError(f"mention {mention!r} is not in the text. Spell it as the text does, case included.")
    if len(starts) > 1:
        raise ValueError(
            f"mention {mention!r} is in the text {len(starts)} times, first at {starts[0]} and {starts[1]}. "
            "Give start and end to say which is meant."
        )
    return starts[0]


def _sample_mentions(table: TextTable, dropped: Counter[str]) -> list[Mention]:
    mentions = []
    columns = map(table.column, ["sentence", "target_word", "word_type", "wiki_id", "notable_figer_types"])
    for row, text, target, word_type, entity, figer_types in zip(table.rows, *columns, strict=True):
        target, entity = target.strip(), entity.strip()
        starts = _occurrences(text, target)
        if word_type not in ("ne", "non_ne"):
            dropped["unknown word type"] += 1
        elif len(starts) != 1:
            dropped["target found more than once" if starts else "target not found"] += 1
        elif word_type == "non_ne":
            mentions.append((row, text, starts[0], starts[0] + len(target), "", ""))
        elif not entity:
            dropped["no entity"] += 1
        else:
            mentions.append((row, text, starts[0], starts[0] + len(target), entity, _top_type(figer_types)))
    return mentions


@cache
def _top_type(figer_types: str) -> str:
    """The study's category if one of the types is under it, else the top level of the first type."""
    tops = _TOP_FIGER_TYPE.findall(figer_types)
    if "person" in tops:
        return "person"
    return "place" if "location" in tops else next(iter(tops), "")
