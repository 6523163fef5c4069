"""What is learnt from dev's text alone, without its labels: token frequencies and whitening."""

import base64
import math
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain, islice
from typing import TYPE_CHECKING

import numpy as np

from lmgeom.paraphrase.sentences import Sentences
from lmgeom.paraphrase.shipped import shipped_default

if TYPE_CHECKING:
    from lmgeom.paraphrase.method import WordMethod

_MOST_TOKENS = 5000  # rarer ones hardly differ from unseen ones, and would fill the scorer's file
_ROUND_OFF_VARIANCE = 1e-6  # relative to the median


@dataclass(frozen=True)
class Frequencies:
    """In how many of `texts` sentences each token occurs. Keyed by its text, to serve any model."""

    texts: int
    counts: dict[str, int]

    @classmethod
    def fit(cls, *corpora: Sentences) -> "Frequencies":
        pieces = (set(corpus.pieces(text)) for corpus in corpora for text in corpus.in_use())
        counts = Counter(piece for found in pieces for piece in found)
        ranked = sorted(counts.items(), key=lambda item: (-item[1], item[0]))[:_MOST_TOKENS]
        return cls(sum(len(corpus.in_use()) for corpus in corpora), dict(ranked))

    def idf(self, pieces: list[str]) -> np.ndarray:
        return np.array([self._idf.get(piece, self._unseen) for piece in pieces])

    @cached_property
    def _idf(self) -> dict[str, float]:
        # Half a count keeps the weight of a token in every sentence above zero.
        return {piece: math.log((self.texts + 1) / (count + 0.5)) for piece, count in self.counts.items()}

    @cached_property
    def _unseen(self) -> float:
        return math.log((self.texts + 1) / (min(self.counts.values(), default=0) + 0.5))


@dataclass(frozen=True)
class Whitening:
    mean: np.ndarray
    projection: np.ndarray

    @classmethod
    def fit(cls, sentences: Iterator[np.ndarray]) -> "Whitening":
        count, total, products = 0, np.zeros(1), np.zeros(1)
        while block := list(islice(sentences, 256)):
            vectors = np.concatenate(block, dtype=np.float64)
            count, total, products = (
                count + len(vectors),
                total + vectors.sum(axis=0),
                products + vectors.T @ vectors,
            )
        mean = total / count
        variances, directions = np.linalg.eigh(products / count - np.outer(mean, mean))
        # LayerNorm leaves one direction holding nothing but round-off, and a small dev set leaves more.
        real = variances > max(_ROUND_OFF_VARIANCE * np.median(variances), 1e-10 * variances[-1])
        projection = directions[:, real] / np.sqrt(variances[real])
        return cls(mean.astype(np.float32), np.ascontiguousarray(projection, np.float32))

    def __call__(self, vectors: np.ndarray) -> np.ndarray:
        return (vectors - self.mean) @ self.projection


@dataclass(frozen=True)
class Statistics:
    frequencies: Frequencies | None = None
    whitening: Whitening | None = None

    @classmethod
    def fit(cls, method: "WordMethod", corpora: Sequence[Sentences]) -> "Statistics":
        """Just those that `method` uses."""
        frequencies = Frequencies.fit(*corpora) if method.weights == "idf" else None
        if not method.whiten:
            return cls(frequencies)
        return cls(frequencies, Whitening.fit(chain(*(_vectors(x, method.state) for x in corpora))))

    def to_dict(self) -> dict:
        fields: dict = {}
        if self.frequencies:
            fields["frequencies"] = {"texts": self.frequencies.texts, "counts": self.frequencies.counts}
        if self.whitening:
            arrays = vars(self.whitening).items()
            fields["whitening"] = {
                name: base64.b64encode(x.astype("<f4").tobytes()).decode() for name, x in arrays
            }
        return fields

    @classmethod
    def from_dict(cls, fields: dict) -> "Statistics":
        frequencies = Frequencies(**fields["frequencies"]) if "frequencies" in fields else None
        if "whitening" not in fields:
            return cls(frequencies)
        mean, flat = (
            np.frombuffer(base64.b64decode(fields["whitening"][k]), "<f4") for k in ("mean", "projection")
        )
        return cls(frequencies, Whitening(mean, flat.reshape(len(mean), -1)))


def english_frequencies() -> Frequencies:
    return Frequencies(**shipped_default()["statistics"]["frequencies"])


def _vectors(corpus: Sentences, state: int | str) -> Iterator[np.ndarray]:
    assert corpus.model is not None
    number, texts = corpus.model.hidden_state(state), corpus.in_use()
    if corpus.live:
        return (encoding.states[number] for _, encoding in corpus.live.encode(corpus, texts, [number], 0))
    return (corpus.encodings[text].states[number] for text in texts.tolist() if text in corpus.encodings)
