"""Where words end, and noticing offsets that are not counted as Python counts."""

import unicodedata
from collections.abc import Sequence
from contextlib import suppress
from functools import cache
from itertools import islice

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
_SHIFTS = {
    "end is the mention's last character": (0, 1),
    "they count from 1": (-1, -1),
    "they count from 1, and end is the mention's last character": (-1, 0),
}
_FEWEST_SHIFTED, _MOST_TRIED = 3, 1000
_NO_SPAN = 3  # worse than two bad ends

Span = tuple[str, int, int, str]  # text, start, end, and the mention's own text or ""


def is_inside_word(text: str, cut: int) -> bool:
    return 0 < cut < len(text) and _continues_word(text[cut - 1]) and _continues_word(text[cut])


def miscounted(spans: Sequence[Span]) -> tuple[int, str] | None:
    """If a file's offsets fit another way of counting better: the first span to show it, and a message.

    Many spans have a say, since one that ends inside a word, such as a name before its case ending, may fit
    another way by chance.
    """
    return _shifted(spans) or _other_unit(spans)


def _shifted(spans: Sequence[Span]) -> tuple[int, str] | None:
    """Spans that quote their mention are checked against it anyway."""
    bare = list(islice(((at, span) for at, span in enumerate(spans) if span[0] and not span[3]), _MOST_TRIED))
    for way, (left, right) in _SHIFTS.items():
        mended = [
            (at, text, start, end)
            for at, (text, start, end, _) in bare
            if _flaws(text, start, end, "") and not _flaws(text, start + left, end + right, "")
        ]
        if len(mended) >= max(_FEWEST_SHIFTED, 0.8 * len(bare)):
            at, text, start, end = mended[0]
            return at, (
                f"start {start} and end {end} select {text[start:end][:80]!r}, but "
                f"{text[start + left : end + right][:80]!r} if {way}, and most spans are like it. "
                "Count from 0, with end just past the mention. "
                "If the spans are right, give each one's text as `mention`."
            )
    return None


def _other_unit(spans: Sequence[Span]) -> tuple[int, str] | None:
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
