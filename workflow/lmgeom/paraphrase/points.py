"""Sentences as weighted points, and the costs and plans between them: shared by every method."""

import unicodedata
from functools import cache
from typing import NamedTuple

import numpy as np

from lmgeom.arrays import bounds_of, ranges
from lmgeom.encode.tokens import SPECIAL
from lmgeom.errors import InputError
from lmgeom.paraphrase.methods import Measure
from lmgeom.paraphrase.sentences import Sentences
from lmgeom.paraphrase.statistics import Statistics
from lmgeom.transport.bags import Bags, Plans, bag_distances, bag_plans
from lmgeom.transport.costs import lay_out_vectors, pairwise_costs
from lmgeom.transport.simplex import MAX_POINTS


class Points(NamedTuple):
    """Some sentences, each a bag with a point for every token. A skipped token has no weight."""

    bags: Bags
    context: np.ndarray  # a second table like that of `bags`, or an empty one
    reasons: np.ndarray  # why a sentence has nothing to measure, or ""


class Space:
    """One measure's view of some sentences."""

    def __init__(self, measure: Measure, sentences: Sentences, statistics: Statistics) -> None:
        self.measure, self.sentences, self._statistics = measure, sentences, statistics
        self._unit, self._cosine = measure.unit or measure.cost == "cosine", measure.cost == "cosine"
        model = sentences.model
        self._states = [model.hidden_state(state) for state in measure.states] if model else []
        self._token_weights = cache(self._weigh_tokens)

    def reasons(self, texts: np.ndarray) -> np.ndarray:
        """Why each of these texts cannot even be turned into points, or ""."""
        empty = [not self.sentences.texts[text] for text in texts.tolist()]
        unreadable = np.isin(texts, self.sentences.unreadable) & self.measure.uses_model
        return np.where(empty, "empty sentence", np.where(unreadable, "no known word", ""))

    def points(self, texts: np.ndarray) -> Points:
        context = np.empty((0, 0))
        if self.measure.static:
            vectors, rows, weights, sizes = self._static(texts)
        else:
            states = [self.sentences.encodings[text].states for text in texts.tolist()]
            own = [state[self._states[0]] for state in states]
            if self._statistics.whitening and self.measure.whiten:
                own = list(map(self._statistics.whitening, own))
            vectors, sizes = np.concatenate(own), np.array(list(map(len, own)))
            rows = np.arange(len(vectors))
            weights = np.concatenate(list(map(self._token_weights, texts.tolist())))
            if self.measure.context is not None:
                later = np.concatenate([state[self._states[1]] for state in states])
                context = lay_out_vectors(later, self._unit)[0]
        table, norms = lay_out_vectors(vectors, self._unit)
        if self.measure.weights == "norm":
            weights = weights * norms[rows]
        totals = np.bincount(np.repeat(np.arange(len(texts)), sizes), weights, len(texts))
        weights = weights / np.repeat(np.where(totals > 0, totals, 1), sizes)
        reasons = np.where(totals > 0, "", np.where(sizes > 0, "only removed words", "no known word"))
        return Points(Bags(table, rows, weights, bounds_of(sizes)), context, reasons)

    def cost(self, bags: Bags, a: int, b: int) -> np.ndarray:
        return pairwise_costs(bags.table, bags.rows[bags.of(a)], bags.rows[bags.of(b)], self._cosine)

    def match(self, points: Points, pairs: np.ndarray) -> Plans:
        """The optimal plan between the words of each pair, which numbers two of `points`' sentences."""
        return Plans(*bag_plans(*points.bags, points.context, pairs, self._cosine))

    def transport(self, points: Points, pairs: np.ndarray) -> np.ndarray:
        """The total cost of each plan of `match`."""
        if self.measure.static:
            return bag_distances(*points.bags, pairs, self._cosine)
        return self.match(points, pairs).totals()

    def is_word(self, text: int) -> np.ndarray:
        assert self.sentences.tokens is not None
        return self.sentences.tokens.words[self.sentences.tokens.of(text)] != SPECIAL

    def _static(self, texts: np.ndarray) -> tuple[np.ndarray, ...]:
        static = self.sentences.static
        assert static is not None
        sizes = static.bounds[texts + 1] - static.bounds[texts]
        if sizes.max() > MAX_POINTS:
            start = self.sentences.texts[texts[sizes.argmax()]][:40]
            raise InputError(f"the text that starts {start!r} has over {MAX_POINTS} distinct words; split it")
        places = ranges(static.bounds[texts], sizes)
        used, rows = np.unique(static.rows[places], return_inverse=True)
        return static.matrix[used], rows, static.counts[places], sizes

    def _weigh_tokens(self, text: int) -> np.ndarray:
        tokens, skip, frequencies = self.sentences.tokens, self.measure.skip, self._statistics.frequencies
        assert tokens is not None
        words = tokens.words[tokens.of(text)]
        by_idf = self.measure.weights == "idf" and frequencies
        pieces = self.sentences.pieces(text) if skip or by_idf else []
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
        return weights


def _is_punctuation(piece: str) -> bool:
    return bool(piece) and not piece.isalnum() and all(unicodedata.category(c)[0] == "P" for c in piece)
