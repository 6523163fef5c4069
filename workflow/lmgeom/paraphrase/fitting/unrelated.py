"""Keeping unrelated sentences apart under a fit whose data held none.

Such a fit knows nothing of pairs that share far less wording than its own did, and may put them anywhere.
"""

from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from lmgeom.paraphrase.sentences import Sentences

if TYPE_CHECKING:
    from lmgeom.paraphrase.evaluation.ranking import Gold

_RANDOM_PAIRS = 500
_ENOUGH_UNRELATED = 0.1  # of the unlike pairs, for a fit to have learnt where such pairs belong
_MARGINS = np.array([0.1, 0.25])  # how far above the overlap of unrelated sentences the floor may start


@dataclass(frozen=True)
class Floor:
    """A least distance, which rises from nothing at an overlap of `start` to over `height` at `full`."""

    start: float
    full: float
    height: float

    @classmethod
    def fit(
        cls, dev: Sentences, scored: np.ndarray, gold: "Gold", distance: np.ndarray, seed: int, no_from: float
    ) -> "Floor | None":
        """None if dev itself shows that the fit puts unrelated sentences far apart.

        `no_from` is where the method's answer turns to no. A weak fit may say yes to every pair of dev.
        """
        pairs = dev.pairs[scored]
        seen = shared_wording(dev, pairs)
        strangers = shared_wording(dev, np.random.default_rng(seed).choice(pairs.ravel(), (_RANDOM_PAIRS, 2)))
        unrelated = float(np.quantile(strangers[strangers < 0.5], 0.95)) if strangers.min() < 0.5 else 0.25
        unlike = gold.values < gold.values.mean()
        far = distance[unlike & (seen <= unrelated)]
        near = max(np.median(distance[~unlike]), no_from)
        if len(far) >= _ENOUGH_UNRELATED * unlike.sum() and np.quantile(far, 0.1) > near:
            return None
        start = float(np.clip(np.quantile(seen[~unlike], 0.002), *(unrelated + _MARGINS)))
        return cls(start, (start + unrelated) / 2, max(float(distance.max()), 2 * no_from))

    def applied(self, distance: np.ndarray, sentences: Sentences) -> np.ndarray:
        shared = shared_wording(sentences, sentences.pairs)
        ramp = np.clip((self.start - shared) / (self.start - self.full), 0, 1)
        # Past `full` it goes on rising, so that such pairs are not all tied.
        floor = self.height * (ramp**4 + np.maximum(self.full - shared, 0))
        return np.where(ramp > 0, np.maximum(distance, floor), distance)


def shared_wording(sentences: Sentences, pairs: np.ndarray) -> np.ndarray:
    """Dice's coefficient of the two texts' character trigrams, which needs no model and no spaces."""

    def trigrams(text: int) -> set:
        padded = f" {sentences.texts[text].lower()} "
        return set(zip(padded, padded[1:], padded[2:], strict=False))

    sides = (map(trigrams, pair) for pair in pairs.tolist())
    return np.array([2 * len(a & b) / max(len(a) + len(b), 1) for a, b in sides])
