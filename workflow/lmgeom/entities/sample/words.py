"""Ordinary words, found without a tokenizer so that every model is measured on the same ones."""

from collections.abc import Iterator, Sequence

import regex

from lmgeom.entities.sample.segmenters import UNSPACED, Segmenter

_LETTER = rf"[[\p{{L}}\p{{M}}\p{{N}}]--[{UNSPACED}]]"
_SPACED_WORD = regex.compile(rf"(?V1)\d+(?:[.,]\d+)+|{_LETTER}+(?:['’]{_LETTER}+)*")
_HAS_LETTER = regex.compile(r"[\p{L}\p{N}]")


def ordinary_words(
    text: str, links: Sequence[tuple[int, int]], segmenter: Segmenter | None = None
) -> Iterator[tuple[int, int, str]]:
    """Start, end and spelling of the first occurrence of each word that has no capital and is in no link."""
    linked = bytearray(len(text))
    for start, end in links:
        linked[start:end] = b"\1" * (end - start)
    if segmenter:
        spans = [span for span in segmenter(text) if _HAS_LETTER.search(text, *span)]
    else:
        spans = [match.span() for match in _SPACED_WORD.finditer(text)]
    seen = set()
    for start, end in spans:
        word = text[start:end]
        if word not in seen and word == word.lower() and linked.find(1, start, end) < 0:
            seen.add(word)
            yield start, end, word
