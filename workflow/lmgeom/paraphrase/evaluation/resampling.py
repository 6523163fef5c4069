"""Bootstrap resamples that keep dependent pairs together."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import pandas as pd

from lmgeom.readers.pair_groups import linked_groups

# With fewer independent units than these, a 95% interval misses too often.
FEWEST, FEWEST_OF_A_CLASS = 20, 10
_COUNTS_AT_ONCE = 1_000_000


@dataclass(frozen=True)
class Resampling:
    """Units are drawn with replacement, and a pair counts as often as the product of its units' draws."""

    units: np.ndarray  # (units of a pair, pairs), with -1 for none
    resamples: int
    seed: int

    @classmethod
    def of(cls, pairs: pd.DataFrame, resamples: int, seed: int) -> "Resampling":
        """The unit is a linked group or, where chains join most pairs into a few, a sentence or `group`."""
        every = np.ones(len(pairs), bool)
        by_group = cls(linked_groups(pairs)[None], resamples, seed)
        if by_group.independent(every) >= FEWEST:
            return by_group
        kinds = {"sentence1": "s", "sentence2": "s", "group": "g"}
        names = pd.concat([kinds[name] + pairs[name].str.strip() for name in kinds if name in pairs])
        units = pd.factorize(names.where(names.str.len() > 1))[0].reshape(-1, len(pairs))  # a blank is -1
        alone = (units < 0).all(axis=0)
        units[0, alone] = units.max() + 1 + np.arange(alone.sum())
        by_sentence = cls(units, resamples, seed)
        return max(by_group, by_sentence, key=lambda resampling: resampling.independent(every))

    @property
    def by_sentence(self) -> bool:
        return len(self.units) > 1

    def independent(self, chosen: np.ndarray) -> float:
        """How many equal, unlinked groups the `chosen` pairs are worth: Kish's effective size."""
        units = self.units[:, chosen]
        return units.shape[1] ** 2 / max((np.bincount(units[units >= 0]) ** 2).sum(), 1)

    def counts(self, chosen: np.ndarray) -> Iterator[np.ndarray]:
        """(some resamples, chosen pairs), a batch at a time. Every call draws the same resamples."""
        random, size = np.random.default_rng(self.seed), self.units.max() + 1
        units, batch = self.units[:, chosen], max(1, _COUNTS_AT_ONCE // self.units.size)
        for done in range(0, self.resamples, batch):
            draws = random.integers(size, size=(min(batch, self.resamples - done), size))
            drawn = np.ones((len(draws), size + 1))  # the last stands for no unit
            drawn[:, :size] = [np.bincount(draw, minlength=size) for draw in draws]
            yield drawn.take(units, axis=1).prod(axis=1)
