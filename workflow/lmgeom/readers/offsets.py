"""Where words end, and noticing offsets that count something other than characters."""

import unicodedata
from collections.abc import Iterable
from functools import cache
from itertools import starmap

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
    telling = [(index, span) for index, span in enumerate(spans) if not span[0].isascii()]
    flaws = [_flaws(*span) for _, span in telling]
    if not any(flaws):
        return None
    votes = []
    for unit, (encoding, size) in _UNITS.items():
        others = [
            (text, *_in_characters(text, start, end, encoding, size), word)
            for _, (text, start, end, word) in telling
        ]
        gains = [
            (before > after) - (before < after)
            for before, after in zip(flaws, starmap(_flaws, others), strict=True)
        ]
        votes.append((sum(gains), unit, gains, others))
    lead, unit, gains, others = max(votes, key=lambda vote: vote[0])
    if lead <= 0:
        return None
    index, (text, start, end, _) = telling[gains.index(1)]
    _, begin, stop, _ = others[gains.index(1)]
    return index, (
        f"start {start} and end {end} select {text[start:end][:80]!r}, but {text[begin:stop][:80]!r} "
        f"if they count {unit}. Count characters instead: here, {begin} and {stop}."
    )


@cache
def _continues_word(character: str) -> bool:
    is_letter = unicodedata.category(character)[0] in "LMN"
    return is_letter and not unicodedata.name(character, "").startswith(_UNSPACED_SCRIPTS)


def _in_characters(text: str, start: int, end: int, encoding: str, size: int) -> tuple[int, int]:
    """An empty span if an offset falls inside a character or past the text."""
    units = text.encode(encoding, errors="surrogatepass")
    try:
        begin, stop = (len(units[: offset * size].decode(encoding)) for offset in (start, end))
    except UnicodeDecodeError:
        return 0, 0
    return (begin, stop) if end * size <= len(units) else (0, 0)


def _flaws(text: str, start: int, end: int, mention: str) -> int:
    """How many of a span's ends fall on a space or inside a word."""
    if not 0 <= start < end <= len(text):
        return _NO_SPAN
    if mention:
        return 0 if text[start:end].strip() == mention else _NO_SPAN
    return (text[start].isspace() or is_inside_word(text, start)) + (
        text[end - 1].isspace() or is_inside_word(text, end)
    )
