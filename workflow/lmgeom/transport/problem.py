"""A checked fused Gromov-Wasserstein problem, and its way into compiled code."""

from typing import Any, NamedTuple

import numpy as np

from lmgeom.threads import run_stoppably
from lmgeom.transport.frank_wolfe import sweep
from lmgeom.transport.structure import sort_keys

_ENTRIES_AT_ONCE = 2**16  # heads are copied and sorted in groups that fit the cache
_BRIEF = 2**16  # pairs of points, times alphas, that are solved before anyone would interrupt


class Problem(NamedTuple):
    """As the arguments of `fused_gw`. The weights `p` and `q` are positive and sum to 1."""

    cost: np.ndarray
    a: np.ndarray
    b: np.ndarray
    p: np.ndarray
    q: np.ndarray
    alphas: np.ndarray
    squared: bool
    max_steps: int

    def loss(self, difference: Any) -> Any:
        return difference**2 if self.squared else abs(difference)

    def solve(self) -> tuple[np.ndarray, np.ndarray]:
        """The distance, and whether it converged, for each head and α."""
        return run_stoppably(self._solve, brief=self.cost.size * len(self.alphas) <= _BRIEF)

    def _solve(self, stop: bytearray) -> tuple[np.ndarray, np.ndarray]:
        (n, m), shape = self.cost.shape, (len(self.a), len(self.alphas))
        distance, converged = np.empty(shape), np.empty(shape, bool)
        group, flag = max(1, _ENTRIES_AT_ONCE // (n * n + m * m)), np.frombuffer(stop, np.uint8)
        for heads in (slice(start, start + group) for start in range(0, len(self.a), group)):
            a, b = (np.require(side[heads], np.float64, ["C", "A", "W"]) for side in (self.a, self.b))
            keys = np.empty((0, 0)) if self.squared else sort_keys(a, b)
            keys.sort()
            rest = self.p, self.q, self.alphas, self.squared, self.max_steps, flag
            distance[heads], converged[heads] = sweep(self.cost, a, b, keys.view(np.int64), *rest)
            if stop[0]:
                break
        return distance, converged
