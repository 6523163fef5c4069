"""What the readers of annotated corpora yield: sentences with their mentions."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from typing import Any, NamedTuple

from lmgeom.errors import InputError
from lmgeom.readers.expressions import NAME
from lmgeom.readers.offsets import in_characters, miscounted
from lmgeom.readers.sentences import split_sentences

# What corpora write for no entity. Case counts: Nil is the Nile in French.
NO_ENTITY = {"NIL", "nil", "<NIL>", "--NME--", "NotInLexico"}
_PARAGRAPH = re.compile(r"\S(?:[^\n]++|\n(?![^\S\n]*\n))*+")
_BLANK = re.compile(r"[\s\x00-\x1f]")
_SURROGATE = re.compile("[\ud800-\udfff]")


class Mention(NamedTuple):
    start: int
    end: int
    entity: str | None  # None if the source marks the span but links it to nothing
    types: tuple[str, ...] = ()
    expression: str = NAME


class Annotated(NamedTuple):
    text: str
    mentions: list[Mention]


class Span(NamedTuple):
    """A mention as its file gives it, before its offsets are trusted."""

    place: str  # for a message: the file, and the row or name
    text: str
    start: Any
    end: Any
    quoted: str  # the mention's own text, if the file repeats it


def checked(spans: Sequence[Span]) -> list[tuple[int, int]]:
    """Each span's start and end in characters. Real corpora count bytes too, as their quotes can show."""
    for place, _, start, end, _ in spans:
        if type(start) is not int or type(end) is not int:
            raise InputError(f"{place}: a span runs from {start!r} to {end!r}. Give two whole numbers.")
    counted = [in_characters(span[1:]) for span in spans]
    if wrong := miscounted(counted):
        raise InputError(f"{spans[wrong[0]].place}: {wrong[1]}")
    for span, (text, start, end, quoted) in zip(spans, counted, strict=True):
        found = text[start:end].strip() if 0 <= start < end <= len(text) else ""
        if not found or (quoted and found != quoted):
            expected = repr(quoted) if quoted else "a word"
            raise InputError(
                f"{span.place}: start {start} and end {end} do not select {expected} in a text of "
                f"{len(text)} characters. Count from 0, with end just past the mention."
            )
    return [(start, end) for _, start, end, _ in counted]


def in_sentences(documents: Iterable[Annotated], dropped: Counter[str]) -> Iterator[Annotated]:
    """Each document cut into sentences, never inside a mention. Spaces at a mention's ends are left out."""
    for text, mentions in documents:
        # Half of an emoji, as web tools leave it, can't be stored.
        text = _SURROGATE.sub("\ufffd", text)
        waiting = sorted((_trimmed(text, mention) for mention in mentions), key=lambda m: m[:2], reverse=True)
        dropped["mention: linked to no entity"] += sum(mention.entity is None for mention in mentions)
        first, reach, inside = None, 0, []
        for start, end in _sentence_bounds(text):
            first = start if first is None else first
            while waiting and waiting[-1].start < end:
                inside.append(waiting.pop())
                first, reach = min(first, inside[-1].start), max(reach, inside[-1].end)
            if reach <= end:
                moved = [m._replace(start=m.start - first, end=m.end - first) for m in inside]
                yield Annotated(text[first:end], moved)
                first, inside = None, []


def _trimmed(text: str, mention: Mention) -> Mention:
    written = text[mention.start : mention.end]
    start = mention.end - len(written.lstrip())
    return mention._replace(start=start, end=start + len(written.strip()))


def _sentence_bounds(text: str) -> Iterator[tuple[int, int]]:
    for paragraph in _PARAGRAPH.finditer(text):
        plain, end = _BLANK.sub(" ", paragraph[0]), 0
        for sentence in filter(None, map(str.strip, split_sentences(plain, ""))):
            start = plain.index(sentence, end)
            end = start + len(sentence)
            yield paragraph.start() + start, paragraph.start() + end
