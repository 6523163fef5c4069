"""Sentences as weighted word vectors, and the costs and plans between them."""

import unicodedata

import numpy as np

from lmgeom.arrays import bounds_of, ranges
from lmgeom.encode.reading import NO_KNOWN_WORD
from lmgeom.encode.tokens import SPECIAL
from lmgeom.errors import InputError
from lmgeom.paraphrase.fitting.statistics import Statistics
from lmgeom.paraphrase.method import WordMethod
from lmgeom.paraphrase.sentences import Sentences
from lmgeom.transport.bags import Bags, Plans, bag_distances, bag_plans
from lmgeom.transport.costs import lay_out_vectors, pairwise_costs
from lmgeom.transport.simplex import MAX_POINTS


class Words:
    """Some `texts`, each a bag with a point for every token. A skipped token has no weight."""

    def __init__(self, method: WordMethod, statistics: Statistics, sentences: Sentences, texts: np.ndarray):
        self._method, self._statistics, self._sentences, self._texts = method, statistics, sentences, texts
        self._cosine = method.cost == "cosine"
        unit = method.unit or self._cosine
        self._context = np.empty((0, 0))
        if method.static:
            vectors, rows, weights, sizes = self._static()
        else:
            own = self._vectors(method.state, method.whiten)
            vectors, sizes = np.concatenate(own), np.array(list(map(len, own)))
            rows, weights = np.arange(len(vectors)), np.concatenate(list(map(self._weigh, texts.tolist())))
            if method.context is not None:
                self._context = lay_out_vectors(np.concatenate(self._vectors(method.context)), unit)[0]
        table, norms = lay_out_vectors(vectors, unit)
        if method.weights == "norm":
            weights = weights * norms[rows]
        totals = np.bincount(np.repeat(np.arange(len(texts)), sizes), weights, len(texts))
        weights = weights / np.repeat(np.where(totals > 0, totals, 1), sizes)
        self.bags = Bags(table, rows, weights, bounds_of(sizes))
        # Why a text has nothing to measure, or ""
        self.reasons = np.where(totals > 0, "", np.where(sizes > 0, "only removed words", NO_KNOWN_WORD))

    def cost(self, a: int, b: int) -> np.ndarray:
        bags = self.bags
        return pairwise_costs(bags.table, bags.rows[bags.of(a)], bags.rows[bags.of(b)], self._cosine)

    def match(self, pairs: np.ndarray) -> Plans:
        """The optimal plan between the words of each pair of bags."""
        return Plans(*bag_plans(*self.bags, self._context, pairs, self._cosine))

    def transport(self, pairs: np.ndarray) -> np.ndarray:
        """The total cost of each plan of `match`."""
        if self._method.static:
            return bag_distances(*self.bags, pairs, self._cosine)
        return self.match(pairs).totals()

    def names(self) -> list[str]:
        """The word that each point stands for, bag after bag."""
        words = (self._sentences.words(text, self._method.static) for text in self._texts.tolist())
        return [word for own in words for word, _ in own]

    def _vectors(self, state: int | str, whiten: bool = False) -> list[np.ndarray]:
        whitening = self._statistics.whitening if whiten else None
        return [self._sentences.state(text, state, whitening) for text in self._texts.tolist()]

    def _static(self) -> tuple[np.ndarray, ...]:
        static, texts = self._sentences.static, self._texts
        assert static is not None
        sizes = static.bounds[texts + 1] - static.bounds[texts]
        if sizes.max() > MAX_POINTS:
            start = self._sentences.texts[texts[sizes.argmax()]][:40]
            raise InputError(f"the text that starts {start!r} has over {MAX_POINTS} distinct words; split it")
        places = ranges(static.bounds[texts], sizes)
        used, rows = np.unique(static.rows[places], return_inverse=True)
        return static.matrix[used], rows, static.counts[places], sizes

    def _weigh(self, text: int) -> np.ndarray:
        tokens, skip = self._sentences.tokens, self._method.skip
        assert tokens is not None
        words = tokens.words[tokens.of(text)]
        by_idf = self._method.weights == "idf" and self._statistics.frequencies
        pieces = self._sentences.pieces(text) if skip or by_idf else []
        weights = by_idf.idf(pieces) if by_idf else np.ones(len(words))
        if "special" in skip:
            weights[words == SPECIAL] = 0
        if "continuations" in skip:
            weights[1:][(words[1:] == words[:-1]) & (words[1:] != SPECIAL)] = 0
        if "punctuation" in skip:
            weights[list(map(_is_punctuation, pieces))] = 0
        if "stop words" in skip:
            from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS

            alone = (np.diff(words, prepend=-2) != 0) & (np.diff(words, append=-2) != 0)
            weights[alone & [piece in ENGLISH_STOP_WORDS for piece in pieces]] = 0
        # Special tokens alone would make any two such texts equal.
        return weights if not skip or weights[words != SPECIAL].any() else 0 * weights


def _is_punctuation(piece: str) -> bool:
    return bool(piece) and not piece.isalnum() and all(unicodedata.category(c)[0] == "P" for c in piece)
