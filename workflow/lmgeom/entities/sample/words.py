"""Ordinary words, found without a tokenizer so that every model is measured on the same ones."""

from collections.abc import Iterator, Sequence

import regex

_KANA = regex.compile(r"[\p{Hiragana}\p{Katakana}]")
_LETTER = r"[[\p{L}\p{M}\p{N}]--[\p{Han}\p{Hiragana}\p{Katakana}ー]]"
_SPACED = rf"\d+(?:[.,]\d+)+|{_LETTER}+(?:['’]{_LETTER}+)*"
# Japanese changes script at most word boundaries. Chinese does not, so there each character is a word.
_JAPANESE_WORD = regex.compile(
    rf"(?V1){_SPACED}|\p{{Han}}+|[\p{{Katakana}}ー\p{{M}}]+|[\p{{Hiragana}}ー\p{{M}}]+"
)
_WORD = regex.compile(rf"(?V1){_SPACED}|\p{{Han}}")


def ordinary_words(text: str, links: Sequence[tuple[int, int]]) -> Iterator[tuple[int, int, str]]:
    """Start, end and spelling of the first occurrence of each word that has no capital and is in no link."""
    linked = bytearray(len(text))
    for start, end in links:
        linked[start:end] = b"\1" * (end - start)
    seen = set()
    for match in (_JAPANESE_WORD if _KANA.search(text) else _WORD).finditer(text):
        word, (start, end) = match[0], match.span()
        if word not in seen and word == word.lower() and linked.find(1, start, end) < 0:
            seen.add(word)
            yield start, end, word
