"""Entity mentions: a text, a span of characters in it, and the entity that the span names."""

import re
import unicodedata
from collections import Counter
from functools import cache

import pandas as pd

from lmgeom.files import StrPath
from lmgeom.readers.columns import ColumnSpec
from lmgeom.readers.kinds import reads
from lmgeom.readers.offsets import is_inside_word, miscounted
from lmgeom.readers.tables import TextTable, is_missing, one_spelling, read_table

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

Mention = tuple[int, str, int, int, str, str]


@reads("mentions")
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


def _occurrences(text: str, mention: str) -> list[int]:
    """Where `mention` starts as a whole word or, if it never does, inside longer words."""
    starts = []
    start = text.find(mention) if mention else -1
    while start >= 0:
        starts.append(start)
        start = text.find(mention, start + 1)
    if len(starts) < 2:
        return starts
    whole = [at for at in starts if not (is_inside_word(text, at) or is_inside_word(text, at + len(mention)))]
    return whole or starts


def _own_mentions(table: TextTable) -> list[Mention]:
    texts, words = table.column("text"), [cell.strip() for cell in table.column("mention")]
    given = list(zip(texts, _offsets(table, "start"), _offsets(table, "end"), words, strict=True))
    # A row that lacks an offset gets an empty text, which has no say.
    spans = [
        ("", 0, 0, "") if start is None or end is None else (text, start, end, word)
        for text, start, end, word in given
    ]
    if wrong := miscounted(spans):
        raise table.error(*wrong)
    entities = one_spelling(table.column("entity"), str)
    kinds = one_spelling(table.column("type"), str.casefold)
    mentions = []
    for index, (row, span, entity, kind) in enumerate(zip(table.rows, given, entities, kinds, strict=True)):
        if not entity:
            raise table.error(index, "entity is blank. Name the entity, or remove the row.")
        try:
            mentions.append((row, span[0], *_span(*span), entity, kind))
        except ValueError as problem:
            raise table.error(index, str(problem)) from None
    return mentions


def _offsets(table: TextTable, name: str) -> list[int | None]:
    offsets: list[int | None] = []
    for index, cell in enumerate(table.column(name)):
        if cell.isdecimal() and len(cell) < 20:
            offsets.append(int(cell))
        elif not cell or is_missing(cell):
            offsets.append(None)
        elif _OFFSET.fullmatch(cell) and (number := float(cell.replace(",", "."))).is_integer():
            offsets.append(int(number))
        else:
            problem = f"{name} is {cell[:80]!r}. Give a count of characters from 0, in plain digits."
            raise table.error(index, problem)
    return offsets


def _span(text: str, start: int | None, end: int | None, mention: str) -> tuple[int, int]:
    if mention not in text:  # the two columns may store accents differently
        spellings = (unicodedata.normalize(form, mention) for form in ("NFC", "NFD"))
        mention = next((spelling for spelling in spellings if spelling in text), mention)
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
