"""From spans of characters to runs of subwords, in inputs that fit the model."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from lmgeom.arrays import bounds_of
from lmgeom.encode.tokens import SPECIAL, Tokenizer, Tokens
from lmgeom.files import StrPath, atomic

MAX_WINDOW = 1024  # attention's memory grows with the square
MOST_FILLERS = 3  # tokens that may be put before a decoder's text once its network has been tried


@dataclass(frozen=True)
class Inputs:
    """What the model reads. Span `i` is the tokens `first[i]:last[i]` of input `source[i]`."""

    tokens: Tokens
    source: np.ndarray
    first: np.ndarray
    last: np.ndarray

    def save(self, folder: StrPath) -> None:
        with atomic(folder) as draft:
            self.tokens.save(draft)
            np.save(draft / "places.npy", np.stack([self.source, self.first, self.last]))

    @classmethod
    def load(cls, folder: StrPath) -> "Inputs":
        return cls(Tokens.load(folder), *np.load(Path(folder, "places.npy")))

    def with_fillers(self, token: int, count: int, place: int) -> "Inputs":
        """With `count` copies of a token at a place in every input, which is before all of its spans."""
        tokens, places = self.tokens, np.repeat(self.tokens.bounds[:-1] + place, count)
        filled = Tokens(
            np.insert(tokens.ids, places, token),
            np.insert(tokens.spans, places, 0, axis=0),
            np.insert(tokens.words, places, SPECIAL),
            tokens.bounds + count * np.arange(len(tokens.bounds)),
        )
        return Inputs(filled, self.source, self.first + count, self.last + count)


class SpanSubwords:
    """The subwords whose characters overlap those of each span, a row of (text, start, end).

    With `twice`, each text is given twice over and its spans are read in the second copy, so that a
    decoder has seen what follows them.
    """

    def __init__(
        self, tokenizer: Tokenizer, texts: Sequence[str], spans: np.ndarray, twice: bool = False
    ) -> None:
        self._copies, self._text = 1 + twice, spans[:, 0]
        self._tokens = tokens = tokenizer([f"{text} {text}" for text in texts] if twice else texts)
        # Lay the texts end to end, so that one binary search serves all spans.
        sizes = np.array([len(text) + 1 for text in texts])
        origins = np.cumsum(self._copies * sizes) - self._copies * sizes
        real = np.flatnonzero(tokens.words != SPECIAL)
        places = tokens.spans[real] + np.repeat(origins, tokens.lengths)[real, None]
        starts, ends = np.maximum.accumulate(places).T
        after, before = np.append(real, len(tokens.ids)), np.append(0, real + 1)

        def overlapping(start: np.ndarray, end: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
            return after[np.searchsorted(ends, start, "right")], before[np.searchsorted(starts, end)]

        copy = origins + twice * sizes
        self._first, self._last = overlapping(*(copy[self._text] + spans[:, 1:].T))
        self._body = overlapping(copy, copy + sizes - 1)
        frame = tokenizer(["a"]).words == SPECIAL
        self._opening, self._closing = int(frame.argmin()), int(frame[::-1].argmin())
        # A decoder's first position holds an outlying vector whatever its token; let no span stand there.
        self._start = [] if self._opening or tokenizer.start_id is None else [tokenizer.start_id]
        # GPT-2 needs no filler after that, and its window is short enough for the room to matter.
        spare = MOST_FILLERS * (tokenizer.model.is_decoder and tokenizer.model.architecture != "gpt2")
        limit = min(tokenizer.limit - spare, MAX_WINDOW) - len(self._start)
        self._room = (limit - self._opening - self._closing) // self._copies

        self.subwords = np.maximum(self._last - self._first, 0)
        self.windowed = tokens.lengths[self._text] > limit
        self.too_long = self.windowed & (self.subwords > self._room)
        unknowns = bounds_of(tokens.ids == tokenizer.unknown_id)
        self.unknown = unknowns[self._last] > unknowns[self._first]

    def inputs(self, chosen: np.ndarray) -> Inputs:
        """An input for each text with a chosen span or, if it is too long, for each window in use."""
        tokens, text = self._tokens, self._text[chosen]
        first, last, windowed = self._first[chosen], self._last[chosen], self.windowed[chosen]
        low, high = (edge[text] for edge in self._body)
        width = np.minimum(self._room, high - low)
        # Windows start on a grid, so that neighbouring spans share one and each is near its middle.
        step = max(1, self._room // 4)
        start = low + ((first + last - width + step) // 2 - low) // step * step
        start = np.clip(start, np.maximum(low, last - width), np.minimum(first, high - width))
        start = np.where(windowed, start, tokens.bounds[text])
        _, leaders, source = np.unique(start, return_index=True, return_inverse=True)

        lead = len(tokens.ids) + np.arange(len(self._start))
        runs = []
        for span in leaders:
            run = np.arange(tokens.bounds[text[span]], tokens.bounds[text[span] + 1])
            if windowed[span]:
                window = np.tile(start[span] + np.arange(width[span]), self._copies)
                run = np.concatenate([run[: self._opening], window, run[len(run) - self._closing :]])
            runs.append(np.concatenate([lead, run]))
        take = np.concatenate(runs)
        gathered = Tokens(
            np.append(tokens.ids, np.array(self._start, np.int32))[take],
            np.append(tokens.spans, np.zeros((1, 2), np.int32), axis=0)[take],
            np.append(tokens.words, np.int32(SPECIAL))[take],
            np.cumsum([0, *map(len, runs)]),
        )
        shift = len(lead) + windowed * (self._opening + (self._copies - 1) * width) - start
        return Inputs(gathered, source, first + shift, last + shift)


def is_one_subword(tokenizer: Tokenizer, words: Sequence[str]) -> np.ndarray:
    """Whether the vocabulary holds each word whole, as it stands after a space."""
    spans = np.array([(place, 2, 2 + len(word)) for place, word in enumerate(words)])
    found = SpanSubwords(tokenizer, [f"a {word}" for word in words], spans)
    return (found.subwords == 1) & ~found.unknown
