"""The fused Gromov-Wasserstein sweep against a loop over POT."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy as np

from benchmarks.inputs import BERT, ROBERTA, paws
from benchmarks.row import Row

ALPHAS, STEPS = (0.9, 0.95, 0.97, 0.99), 200


def problems(
    data: Path, size: int, model: str = BERT, words: int | None = None, every: int = 1
) -> list[tuple]:
    """The cost and both attentions of `size` unrelated pairs, at each `every`-th head."""
    from scipy.spatial.distance import cdist

    from lmgeom.encode.forward import Encoder
    from lmgeom.encode.model import Model
    from lmgeom.encode.store import unpad
    from lmgeom.encode.tokens import Tokenizer

    first, second = paws(data, words=words)
    chosen = np.random.default_rng(0).choice(len(first), size, replace=False)
    fetched = Model.fetch(model)
    tokens = Tokenizer(fetched)([side[i] for i in chosen for side in (first, second)])
    encoded = dict(unpad(Encoder(fetched, "cpu").run(tokens, [0], fetched.layers), tokens))
    found = []
    for a, b in ((encoded[i], encoded[i + 1]) for i in range(0, 2 * size, 2)):
        x, y = (e.states[0] / np.linalg.norm(e.states[0], axis=1, keepdims=True) for e in (a, b))
        found.append((cdist(x, y), a.attention[::every].astype(float), b.attention[::every].astype(float)))
    return found


def ours(data: Path, loss: str = "squared", threads: int = 1, **sample: int | str) -> Callable:
    from concurrent.futures import ThreadPoolExecutor

    from lmgeom import fused_gw

    def solve(problem: tuple) -> np.ndarray:
        return fused_gw(*problem, alphas=ALPHAS, loss=loss, max_steps=STEPS).distance

    pairs = problems(data, **sample)
    solve(pairs[0])
    return lambda: np.ravel(list(ThreadPoolExecutor(threads).map(solve, pairs)))


def pot(data: Path, **sample: int | str) -> Callable:
    from ot.gromov import fused_gromov_wasserstein2

    pairs = problems(data, **sample)
    return lambda: [
        fused_gromov_wasserstein2(cost, a, b, alpha=alpha, max_iter=STEPS)
        for cost, heads_a, heads_b in pairs
        for a, b in zip(heads_a, heads_b, strict=True)
        for alpha in ALPHAS
    ]


def against_pot(target: float, loss: str = "squared", **sample: int | str) -> Row:
    # POT has no absolute loss; the tests and the audit rule check that one's answers.
    tolerance = 1e-6 if loss == "squared" else None
    return Row(partial(ours, loss=loss, **sample), partial(pot, **sample), target, tolerance, 0.97, threads=1)


ROWS = {
    "sweep-squared": against_pot(100, size=60),
    "sweep-absolute": against_pot(50, "absolute", size=60),
    "sweep-roberta": against_pot(1, size=20, model=ROBERTA),
    "sweep-5-tokens": against_pot(1, size=20, words=3),
    "sweep-200-tokens": against_pot(1, size=3, words=160, every=12),
    "sweep-two-cores": Row(partial(ours, threads=2, size=200), partial(ours, size=200), 1.8, threads=2),
}
