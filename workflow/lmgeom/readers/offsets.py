"""Where words end, and noticing offsets that count something other than characters."""

import unicodedata
from collections.abc import Iterable
from contextlib import suppress
from functools import cache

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
_UNITS = {
    "UTF-16 units, in which an emoji counts as two, as JavaScript and web annotation tools do": (
        "utf-16-le",
        2,
    ),
    "UTF-8 bytes": ("utf-8", 1),
}
_NO_SPAN = 3  # worse than two bad ends

Span = tuple[str, int, int, str]  # text, start, end, and the mention's own text or ""


def is_inside_word(text: str, cut: int) -> bool:
    return 0 < cut < len(text) and _continues_word(text[cut - 1]) and _continues_word(text[cut])


def other_unit(spans: Iterable[Span]) -> tuple[int, str] | None:
    """If a file's offsets fit another unit better than characters: the first span to show it, and a message.

    All spans have a say, since one that ends inside a word, such as a name before its case ending, may fit
    another unit by chance.
    """
    telling = [(index, span, _flaws(*span)) for index, span in enumerate(spans) if not span[0].isascii()]
    votes = []
    for unit in _UNITS:
        better = [
            (index, span)
            for index, span, flaws in telling
            if flaws and _flaws(*_recounted(span, unit)) < flaws
        ]
        if better:
            worse = sum(_flaws(*_recounted(span, unit)) > flaws for _, span, flaws in telling)
            votes.append((len(better) - worse, unit, better[0]))
    if not votes or max(votes)[0] <= 0:
        return None
    _, unit, (index, span) = max(votes, key=lambda vote: vote[0])
    (text, start, end, _), (_, begin, stop, _) = span, _recounted(span, unit)
    return index, (
        f"start {start} and end {end} select {text[start:end][:80]!r}, but {text[begin:stop][:80]!r} "
        f"if they count {unit}. Count characters instead: here, {begin} and {stop}."
    )


def in_characters(span: Span) -> Span:
    """A span that quotes its mention shows which unit it counts. Any other stays as it is."""
    if not span[3] or not _flaws(*span):
        return span
    return next((other for unit in _UNITS if not _flaws(*(other := _recounted(span, unit)))), span)


@cache
def _continues_word(character: str) -> bool:
    is_letter = unicodedata.category(character)[0] in "LMN"
    return is_letter and not unicodedata.name(character, "").startswith(_UNSPACED_SCRIPTS)


def _recounted(span: Span, unit: str) -> Span:
    """The span in characters, if it counts `unit`; empty if an offset splits one or is past the text."""
    (text, start, end, mention), (encoding, size) = span, _UNITS[unit]
    units = text.encode(encoding, errors="surrogatepass")
    with suppress(UnicodeDecodeError):
        if end * size <= len(units):
            return (
                text,
                len(units[: start * size].decode(encoding)),
                len(units[: end * size].decode(encoding)),
                mention,
            )
    return text, 0, 0, mention


def _flaws(text: str, start: int, end: int, mention: str) -> int:
    """How many of a span's ends fall on a space or inside a word."""
    if not 0 <= start < end <= len(text):
        return _NO_SPAN
    if mention:
        return 0 if text[start:end].strip() == mention else _NO_SPAN
    return (text[start].isspace() or is_inside_word(text, start)) + (
        text[end - 1].isspace() or is_inside_word(text, end)
    )
