"""The words of Japanese and Chinese, which have no spaces, by dictionaries that come as an extra."""

import re
from collections.abc import Callable, Iterator, Sequence
from functools import cache
from importlib import import_module
from types import ModuleType

import regex

from lmgeom.errors import InputError

Segmenter = Callable[[str], Iterator[tuple[int, int]]]  # a text -> the spans of its words, less proper nouns

UNSPACED = r"\p{Han}\p{Hiragana}\p{Katakana}ー"
_UNSPACED, _KANA = regex.compile(f"[{UNSPACED}]"), regex.compile(r"[\p{Hiragana}\p{Katakana}]")
_LEAST_SHARE = 0.05  # of a sample's sentences; fewer are quotations, and no reason to need the extra
_CLAUSE = re.compile(r"[^。]{1,4000}")  # Sudachi takes 49,149 bytes at once
_INFLECTING = ("動詞", "形容詞", "助動詞")
_CHINESE_NAMES = ("nr", "ns", "nt", "nz")


def segmenters(texts: Sequence[str]) -> list[Segmenter | None]:
    """For each text that is largely Japanese or Chinese, what cuts it into words."""
    unspaced = [not text.isascii() and 4 * len(_UNSPACED.findall(text)) > len(text) for text in texts]
    if sum(unspaced) < _LEAST_SHARE * len(texts):
        return [None] * len(texts)
    has_kana = [is_so and bool(_KANA.search(text)) for is_so, text in zip(unspaced, texts, strict=True)]
    mostly_japanese = sum(has_kana) > 0.8 * sum(unspaced)
    return [
        None if not is_so else _japanese if kana or mostly_japanese else _chinese
        for is_so, kana in zip(unspaced, has_kana, strict=True)
    ]


def _japanese(text: str) -> Iterator[tuple[int, int]]:
    """A verb or adjective keeps its endings, as an English one does: 行われた is one word."""
    for clause in _CLAUSE.finditer(text):
        words: list[tuple[int, int]] = []
        inflects = False
        for piece in _sudachi()(clause[0]):
            part, detail = piece.part_of_speech()[:2]
            start, end = clause.start() + piece.begin(), clause.start() + piece.end()
            if inflects and (part == "助動詞" or (detail == "接続助詞" and piece.surface() in "てでば")):
                start = words.pop()[0]
            if detail != "固有名詞":
                words.append((start, end))
            inflects = part in _INFLECTING
        yield from words


def _chinese(text: str) -> Iterator[tuple[int, int]]:
    end = 0
    for word, part in _extra("rjieba", "Chinese").tag(text):
        end += len(word)
        if not part.startswith(_CHINESE_NAMES):
            yield end - len(word), end


@cache
def _sudachi() -> Callable:
    _extra("sudachidict_core", "Japanese")
    return _extra("sudachipy", "Japanese").Dictionary().tokenizer().tokenize


def _extra(module: str, language: str) -> ModuleType:
    try:
        return import_module(module)
    except ImportError as error:
        raise InputError(
            f"The corpus is in {language}, and finding its ordinary words needs a segmenter. Install "
            "lmgeom's extra `cjk`, or its packages: pip install sudachipy sudachidict-core rjieba"
        ) from error
