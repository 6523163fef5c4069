"""Linking the tokens of two texts, and what the links and the tokens left over say about the pair."""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike
from scipy.optimize import linear_sum_assignment

from lmgeom.paraphrase.general.kernels import attention_gaps, order_terms
from lmgeom.paraphrase.general.summary import AXES, EARLY, FIRST, LAST, LATE, UNIT, Summary, product

_NO_LINK, _FULL_LINK = 0.25, 0.65  # the similarities between which a link's strength goes from 0 to 1
_OTHER_WORD, _SAME_WORD = 0.4, 0.8  # likewise, the first state's cosine and how far a link explains a token
COORDINATES = 3 * AXES  # the last terms of a link or token, which say what word it is
_NEIGHBOURS = 0.1  # like neighbours decide among repeated words


class Evidence(NamedTuple):
    """No term changes when the two texts change places, but for the sign of `sides`."""

    links: np.ndarray  # (links, terms)
    strength: np.ndarray  # (links,), from 0 to 1
    tokens: np.ndarray  # (tokens that no link fully explains, terms)
    unexplained: np.ndarray  # (those tokens,), from 0 to 1
    sides: np.ndarray  # (those tokens,): 1 in the first text, -1 in the second
    whole: np.ndarray  # (1, terms) of the pair as a whole
    sentence: np.ndarray  # (1,): the distance between the sentence vectors
    lexical: np.ndarray  # (1,): the share of the words that the other text lacks
    differs: np.ndarray  # (1,): 0 for equal texts, and near 1 once a single token differs or moves


class Links(NamedTuple):
    """A one-to-one matching, in which token `a[p]` of one text goes with token `b[p]` of the other."""

    a: np.ndarray
    b: np.ndarray
    strength: np.ndarray
    cosines: np.ndarray  # (states, tokens of a, tokens of b)
    gaps: np.ndarray  # (links, states): √(1 - cosine), exactly 0 for equal vectors

    @classmethod
    def between(cls, first: Summary, second: Summary) -> "Links":
        x, y = (summary.states * np.float32(1 / UNIT) for summary in (first, second))
        cosines = product(x, y.transpose(0, 2, 1))
        similarity = (cosines[FIRST] + cosines[LATE]) / 2
        gain = similarity - _NO_LINK
        gain[1:, 1:] += _NEIGHBOURS * cosines[FIRST, :-1, :-1]
        gain[:-1, :-1] += _NEIGHBOURS * cosines[FIRST, 1:, 1:]
        # Squared, so that one good link outweighs two poor ones.
        a, b = linear_sum_assignment(np.maximum(gain, 0) ** 2, maximize=True)
        a, b = a[kept := similarity[a, b] > _NO_LINK], b[kept]
        change = x[:, a] - y[:, b]
        gaps = np.sqrt(np.vecdot(change, change).T / 2)
        return cls(a, b, _ramp(similarity[a, b], _NO_LINK, _FULL_LINK), cosines, gaps)

    def unexplained(self) -> list[np.ndarray]:
        """For each text, how far each of its tokens is without the same word in the other."""
        explained = self.strength * _ramp(self.cosines[FIRST, self.a, self.b], _OTHER_WORD, _SAME_WORD)
        return [1 - spread for spread in self.by_token(explained)]

    def by_token(self, values: np.ndarray) -> list[np.ndarray]:
        """For each text, the value of each token's link, or 0."""
        first, second = (np.zeros(length, np.float32) for length in self.cosines.shape[1:])
        first[self.a] = second[self.b] = values
        return [first, second]


def gather(first: Summary, second: Summary, links: Links) -> Evidence:
    best = [links.cosines.max(axis=2), links.cosines.max(axis=1)]
    unexplained, linked = links.unexplained(), links.by_token(links.strength)
    tokens = np.concatenate(
        [
            _token_terms(own, other, best[side], unexplained[side], linked[side])
            for side, (own, other) in enumerate([(first, second), (second, first)])
        ]
    )
    (n, m), total = links.cosines.shape[1:], links.strength.sum()
    cover = np.array([best[0] @ first.salience / n, best[1] @ second.salience / m])  # as in BERTScore
    share, least = 2 * total / (n + m), cover.min(axis=0)
    sentence = np.sum((first.point - second.point) ** 2)
    whole = [abs(np.log(n / m)), share, total / min(n, m), *cover.mean(0), *least, sentence, sentence**0.5]
    return Evidence(
        links=_link_terms(first, second, links),
        strength=links.strength,
        tokens=tokens,
        unexplained=tokens[:, 0].copy(),
        sides=np.repeat(np.array([1, -1], np.float32), list(map(np.count_nonzero, unexplained))),
        whole=_row(whole),
        sentence=_row(sentence),
        lexical=_row(max(0, 1 - (share + least[FIRST] + least[LATE]) / 3)),
        differs=_row(np.tanh(links.gaps.sum() + tokens[:, 0].sum())),
    )


def _link_terms(first: Summary, second: Summary, links: Links) -> np.ndarray:
    a, b, strength = links.a, links.b, links.strength
    x, y = first.coordinates[a], second.coordinates[b]
    word, change = (x + y) / 2, np.abs(x - y)
    return np.column_stack(
        [
            strength,
            links.gaps,
            order_terms(a, b, strength, links.cosines[FIRST]),
            (first.salience[a] + second.salience[b]) / 2,
            np.abs(first.salience[a] - second.salience[b]),
            attention_gaps(first.roots, second.roots, a, b, strength).reshape(len(a), 2 * first.heads) / UNIT,
            *(word[:, FIRST, :16], word[:, EARLY, :32], word[:, LATE, :16]),
            *(change[:, LATE], change[:, LAST]),  # a word may be linked to its opposite
        ]
    )


def _token_terms(
    own: Summary, other: Summary, best: np.ndarray, unexplained: np.ndarray, linked: np.ndarray
) -> np.ndarray:
    rows = np.flatnonzero(unexplained)
    padded, word = np.concatenate([[0], unexplained, [0]], dtype=np.float32), own.coordinates[rows]
    points = np.array([own.point, other.point])
    return np.column_stack(
        [
            *(unexplained[rows], padded[rows], padded[rows + 2], linked[rows], own.salience[rows]),
            best[:, rows].T,
            own.states[LAST, rows] @ points.T / UNIT,
            *(word[:, FIRST], word[:, LATE], word[:, LAST]),
        ]
    )


def _row(values: ArrayLike) -> np.ndarray:
    return np.array([values], np.float32)


def _ramp(values: np.ndarray, low: float, high: float) -> np.ndarray:
    return np.minimum(np.maximum((values - low) / (high - low), 0), 1)
