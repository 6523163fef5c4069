"""Static word vectors, and which of them a sentence uses."""

import json
import unicodedata
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass

import numpy as np
import regex

from lmgeom.encode.reading import NO_KNOWN_WORD, Unread
from lmgeom.encode.tokens import SPECIAL, Tokens
from lmgeom.files import StrPath, atomic

# Ever finer ways to cut what has no vector: the marks around it, a clitic such as n't, then the parts of a
# compound. What joins those is no word, and a number is not its digits.
_CUTS = (
    regex.compile(r"\w(?:\S*\w)?|[^\w\s]+"),
    regex.compile(r"(?i).+(?=n['’]t$)|.+(?=['’](?:s|d|m|re|ve|ll)$)|.+"),
    regex.compile(r"\d+(?:[.,:]\d+)+|\w+|(?!\p{P})\X"),
)
_SAMPLE = 16
_CONTENT = regex.compile(r"\P{P}")


@dataclass(frozen=True)
class StaticVectors:
    """Text `i` holds the vectors `matrix[rows[part]]`, each `counts[part]` times.

    `part` is `bounds[i]:bounds[i + 1]`. Rows ascend, so that texts with the same words tie exactly.
    """

    matrix: np.ndarray
    rows: np.ndarray
    counts: np.ndarray
    bounds: np.ndarray
    unread: np.ndarray  # how many of each text's words have no vector of their own
    words: list[str]  # what each row of `matrix` stands for
    reasons: dict[int, str]  # why a text cannot be scored at all

    @classmethod
    def from_words(
        cls, texts: Sequence[str], words: Sequence[str], matrix: np.ndarray, lowercase: bool
    ) -> "StaticVectors":
        """A word with no vector is dropped, as published."""
        row_of, chunks = {word: row for row, word in enumerate(words)}, [text.split() for text in texts]
        rows_of, missing, has_content = {}, {}, {}
        for chunk in set().union(*chunks):
            found, absent = look_up(chunk, row_of.__contains__, lowercase)
            rows_of[chunk], has_content[chunk] = (
                [row_of[word] for word in found],
                any(map(_CONTENT.search, found)),
            )
            if count := sum(map(bool, map(_CONTENT.search, absent))):
                missing[chunk] = count
        unread = np.array([sum(filter(None, map(missing.get, text))) for text in chunks], np.int32)
        reasons = {
            text: NO_KNOWN_WORD  # its punctuation alone would make it equal to any other such text
            for text in np.flatnonzero(unread).tolist()
            if not any(map(has_content.get, chunks[text]))
        }
        rows = [[row for chunk in text for row in rows_of[chunk]] for text in chunks]
        return cls._counted(matrix, rows, unread, list(words), reasons)

    @classmethod
    def from_tokens(
        cls, tokens: Tokens, word_table: np.ndarray, unread: Unread, name_of: Callable[[int], str]
    ) -> "StaticVectors":
        """A model's own input embeddings, without its special tokens."""
        keys = [
            [(id, unread.tokens.get(text, {}).get(place, "")) for place, id in _word_ids(tokens, text)]
            for text in range(len(tokens))
        ]
        row_of = {key: row for row, key in enumerate(sorted(set().union(*keys)))}
        table = Unread({0: {row: characters for (_, characters), row in row_of.items() if characters}})
        matrix = table.tell_apart(0, word_table[[id for id, _ in row_of]])
        counts = np.array([len(unread.tokens.get(text, ())) for text in range(len(tokens))], np.int32)
        words = [characters or name_of(id) for id, characters in row_of]
        return cls._counted(
            matrix, [list(map(row_of.__getitem__, x)) for x in keys], counts, words, unread.reasons
        )

    @classmethod
    def _counted(
        cls, matrix: np.ndarray, rows: list[list[int]], unread: np.ndarray, words: list[str], reasons: dict
    ) -> "StaticVectors":
        size, owners = max(1, len(matrix)), np.repeat(np.arange(len(rows)), list(map(len, rows)))
        flat = np.array([row for text in rows for row in text], np.intp)
        keys, counts = np.unique(owners * size + flat, return_counts=True)
        bounds = np.searchsorted(keys, np.arange(len(rows) + 1) * size)
        matrix = np.ascontiguousarray(matrix, np.float32)
        return cls(matrix, keys % size, counts.astype(np.float64), bounds, unread, words, reasons)

    def tally(self, text: int) -> list[tuple[str, float]]:
        """How often each word stands in a text, in the order of its rows."""
        part = slice(self.bounds[text], self.bounds[text + 1])
        return list(
            zip(map(self.words.__getitem__, self.rows[part]), self.counts[part].tolist(), strict=True)
        )

    def sample(self) -> dict[str, list[float]]:
        """A few words, each with its vector's width and first values, to know these vectors by."""
        rows = range(0, len(self.words), max(1, len(self.words) // _SAMPLE))
        return {self.words[row]: fingerprint(self.matrix[row]) for row in rows}

    def save(self, path: StrPath) -> None:
        arrays: dict = {name: values for name, values in vars(self).items() if isinstance(values, np.ndarray)}
        with atomic(path) as draft:
            np.savez(draft, rest=json.dumps([self.words, list(self.reasons.items())]), **arrays)

    @classmethod
    def load(cls, path: StrPath) -> "StaticVectors":
        with np.load(path) as stored:
            arrays = dict(stored)
        words, reasons = json.loads(arrays.pop("rest").item())
        return cls(**arrays, words=words, reasons=dict(reasons))


def fingerprint(vector: np.ndarray) -> list[float]:
    return [len(vector), *(float(f"{value:.6g}") for value in vector[:4])]


def look_up(
    chunk: str, is_known: Callable[[str], object], lowercase: bool, cuts: Sequence = _CUTS
) -> tuple[list[str], list[str]]:
    """The known words that stand for what lies between two spaces, and its pieces that have none."""
    spellings = [chunk.lower(), chunk, chunk.capitalize(), chunk.upper()] if lowercase else [chunk]
    if not chunk.isascii():
        spellings += [y for x in spellings for y in (x.replace("’", "'"), unicodedata.normalize("NFD", x))]
    if word := next(filter(is_known, spellings), None):
        return [word], []
    if not cuts or chunk.isalnum():
        return [], [chunk]
    pieces = [look_up(piece, is_known, lowercase, cuts[1:]) for piece in cuts[0].findall(chunk)]
    return [word for found, _ in pieces for word in found], [word for _, absent in pieces for word in absent]


def lookups(texts: Iterable[str], lowercase: bool) -> set[str]:
    """Every word that `StaticVectors.from_words` could ask for."""
    asked: set[str] = set()
    for chunk in set().union(*(text.split() for text in texts)):
        look_up(chunk, asked.add, lowercase)
    return asked


def _word_ids(tokens: Tokens, text: int) -> list[tuple[int, int]]:
    places = np.flatnonzero(tokens.words[tokens.of(text)] != SPECIAL)
    return list(zip(places.tolist(), tokens.ids[tokens.of(text)][places].tolist(), strict=True))
