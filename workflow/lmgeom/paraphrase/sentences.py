"""The distinct sentences of some pairs, and what is known about each, in memory or on disk."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, TypeAlias

import numpy as np
import pandas as pd

from lmgeom.encode.model import Model
from lmgeom.encode.reading import Unread
from lmgeom.encode.store import Encoding
from lmgeom.encode.tokens import Tokenizer, Tokens
from lmgeom.errors import InputError
from lmgeom.paraphrase.texts import canonical, in_plain_typography

if TYPE_CHECKING:
    from lmgeom.paraphrase.live import LiveModel
    from lmgeom.paraphrase.static import StaticVectors

MAX_TOKENS = 1024  # all of BERT-base's attention for one such text is 600 MB
MAX_CHARACTERS = 100_000  # checked first, since tokenizing takes far more memory than its text
# The columns of `read_pairs`. Building a DataFrame takes longer than scoring one pair.
PairTable: TypeAlias = pd.DataFrame | Mapping[str, np.ndarray]


@dataclass
class Sentences:
    """`pairs[i]` holds two positions in `texts`. The later fields are filled as a method needs them.

    The texts are sorted, and methods get the lower position first. So a distance cannot depend on which
    sentence the user gave first, even where several plans are optimal.
    """

    table: PairTable
    texts: list[str]
    pairs: np.ndarray
    place: str = "pair"  # such as "pairs.tsv, row": it goes before a row's number in messages
    model: Model | None = None
    tokens: Tokens | None = None
    unread: Unread = field(default_factory=Unread)
    static: "StaticVectors | None" = None
    encodings: Mapping[int, Encoding] = field(default_factory=dict)
    summaries: Mapping[int, Any] = field(default_factory=dict)  # a method's own, in place of `encodings`
    live: "LiveModel | None" = None  # encodes them when they are wanted, unless one of those two is filled

    @classmethod
    def of(
        cls, table: PairTable, place: str = "pair", plain: bool = False, both: bool = False
    ) -> "Sentences":
        """`plain` pairs the texts in plain typography. With `both`, one encoding serves either way."""
        given = [list(map(canonical, table[side].tolist())) for side in ("sentence1", "sentence2")]
        distinct = {*given[0], *given[1]}
        if max(map(len, distinct), default=0) > MAX_CHARACTERS:
            _refuse_long(
                table, place, np.array([list(map(len, x)) for x in given]).T, MAX_CHARACTERS, "characters"
            )
        plainer = {text: in_plain_typography(text) for text in distinct} if plain or both else {}
        texts = sorted({*plainer.values(), *(distinct if both or not plain else ())})
        number = {text: i for i, text in enumerate(texts)}
        sides = [[number[plainer[text] if plain else text] for text in side] for side in given]
        return cls(table, texts, np.array(sides, np.intp).T, place)

    def tokenize(self, tokenizer: Tokenizer) -> None:
        self.tokens, limit = tokenizer(self.texts), min(tokenizer.limit, MAX_TOKENS)
        _refuse_long(self.table, self.place, self.tokens.lengths[self.pairs], limit, "tokens")
        self.unread = Unread.find(tokenizer, self.texts, self.tokens)

    def in_use(self) -> np.ndarray:
        """The positions of the texts that some pair holds."""
        return np.unique(self.pairs)

    def each_alone(self) -> np.ndarray:
        """Every text in use, paired with itself, for what is computed once a text."""
        return self.in_use()[:, None].repeat(2, axis=1)

    def state(self, text: int, state: int | str, whitening: Callable | None = None) -> np.ndarray:
        """(tokens, width). A token that the model cannot read is near only to one of the same characters."""
        assert self.model is not None
        vectors = self.encodings[text].states[self.model.hidden_state(state)]
        return self.unread.tell_apart(text, whitening(vectors) if whitening else vectors)

    def words(self, text: int, static: bool) -> list[tuple[str, float]]:
        """What each of a text's vectors stands for, and how often."""
        if static and self.static:
            return self.static.tally(text)
        return [(piece, 1) for piece in self.pieces(text)]

    def pieces(self, text: int, lower: bool = True) -> list[str]:
        """The text that each token stands for; a special token stands for ""."""
        assert self.tokens is not None
        whole, spans = self.texts[text], self.tokens.spans[self.tokens.of(text)].tolist()
        pieces = [whole[start:end].strip() for start, end in spans]
        return list(map(str.lower, pieces)) if lower else pieces


def _refuse_long(table: PairTable, place: str, lengths: np.ndarray, limit: int, unit: str) -> None:
    if len(too_long := np.flatnonzero(lengths.max(axis=1, initial=0) > limit)):
        others = f" (as do {len(too_long) - 1} more)" if len(too_long) > 1 else ""
        raise InputError(
            f"{place} {np.asarray(table['row'])[too_long[0]]} has a text of {lengths[too_long[0]].max():,} "
            f"{unit}, over the limit of {limit:,}{others}. Shorten or split it; texts are never cut silently."
        )
