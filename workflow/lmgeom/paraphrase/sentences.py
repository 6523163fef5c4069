"""The distinct sentences of some pairs, and what is known about each."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import TypeAlias

import numpy as np
import pandas as pd

from lmgeom.arrays import bounds_of
from lmgeom.encode.model import Model
from lmgeom.encode.store import Encoding
from lmgeom.encode.tokens import SPECIAL, Tokenizer, Tokens
from lmgeom.errors import InputError
from lmgeom.paraphrase.static import StaticVectors
from lmgeom.readers.pair_groups import linked_groups

MAX_TOKENS = 1024  # all of BERT-base's attention for one such text is 600 MB
_SURROGATE = re.compile("[\ud800-\udfff]")
# The columns of `read_pairs`. Building a DataFrame takes longer than scoring one pair.
Columns: TypeAlias = pd.DataFrame | Mapping[str, np.ndarray]


@dataclass
class Sentences:
    """`pairs[i]` holds two positions in `texts`. The later fields are filled as a method needs them.

    The texts are sorted and each pair's lower position comes first, so a distance cannot depend on
    which sentence the user gave first, even where several plans are optimal.
    """

    table: Columns
    texts: list[str]
    pairs: np.ndarray
    model: Model | None = None
    tokens: Tokens | None = None
    unreadable: Sequence[int] = ()  # texts in which the model knows no token
    encodings: Mapping[int, Encoding] = field(default_factory=dict)
    static: StaticVectors | None = None

    @classmethod
    def of(cls, table: Columns) -> "Sentences":
        # Spaces around a cell are a token to some models, and never what its writer meant.
        sides = [[text.strip() for text in table[side].tolist()] for side in ("sentence1", "sentence2")]
        texts = sorted({*sides[0], *sides[1]})
        place = {text: i for i, text in enumerate(texts)}
        pairs = np.array([[place[text] for text in side] for side in sides], np.intp).T
        return cls(table, texts, np.sort(pairs, axis=1))

    def tokenize(self, tokenizer: Tokenizer, place: str) -> None:
        """`place`, such as "pairs.tsv, row", starts the message about a text that is too long."""
        self.tokens = tokens = tokenizer(self.texts)
        limit, lengths = min(tokenizer.limit, MAX_TOKENS), tokens.lengths[self.pairs].max(axis=1)
        if len(too_long := np.flatnonzero(lengths > limit)):
            others = f" (as do {len(too_long) - 1} more)" if len(too_long) > 1 else ""
            row = np.asarray(self.table["row"])[too_long[0]]
            raise InputError(
                f"{place} {row} has a text of {lengths[too_long[0]]} tokens, over the limit of "
                f"{limit}{others}. Shorten or split it; texts are never cut silently."
            )
        known = bounds_of((tokens.words != SPECIAL) & (tokens.ids != tokenizer.unknown_id))
        self.unreadable = np.flatnonzero(np.diff(known[tokens.bounds]) == 0).tolist()

    def pieces(self, text: int, lower: bool = True) -> list[str]:
        """The text that each token stands for; a special token stands for ""."""
        assert self.tokens is not None
        whole, spans = self.texts[text], self.tokens.spans[self.tokens.of(text)].tolist()
        pieces = [whole[start:end].strip() for start, end in spans]
        return list(map(str.lower, pieces)) if lower else pieces

    def groups(self) -> np.ndarray:
        return linked_groups(self.table)


def checked_texts(texts: object, name: str) -> list[str]:
    """A user's sequence of sentences as a list."""
    if isinstance(texts, str | bytes | Mapping | set | frozenset) or not hasattr(texts, "__iter__"):
        raise InputError(f"{name} must be a list of sentences, not a {type(texts).__name__}")
    listed = list(texts)
    for place, text in enumerate(listed):
        if not isinstance(text, str) or _SURROGATE.search(text):
            raise InputError(f"{name}[{place}] is {text!r}, not text. Write a missing sentence as ''.")
    return listed
