"""Checking the compiled solver against POT, on a run's own problems."""

from dataclasses import replace

import numpy as np
import pandas as pd

from lmgeom.paraphrase.batch import Batch
from lmgeom.paraphrase.methods.gw import GW
from lmgeom.paraphrase.recipe import Recipe
from lmgeom.paraphrase.sentences import Sentences
from lmgeom.paraphrase.terms import Terms
from lmgeom.transport.reference import reference_fused_gw

AGREEMENT = 1e-6
_MOST_ENTRIES = 2500  # the absolute loss's reference holds the square of this many numbers


def audit(draft: Recipe, dev: Sentences, swept: Terms, size: int, seed: int) -> pd.DataFrame:
    """Re-solve a seeded sample of a sweep's (pair, head, α), and set the two values side by side."""
    method, rows, solved = draft.method, [], 0
    assert isinstance(method, GW) and dev.tokens is not None
    small = dev.tokens.lengths[dev.pairs].prod(axis=1) <= _MOST_ENTRIES
    eligible = np.flatnonzero((swept["reason"] == "") & small & (dev.pairs[:, 0] != dev.pairs[:, 1]))
    random = np.random.default_rng(seed)
    for row in random.choice(eligible, size) if len(eligible) else ():
        values = swept["fused"] if "fused" in swept else swept["structure"][:, :, None]
        head, alpha = random.integers(values.shape[1:])
        [pair] = Batch(replace(draft, heads=(draft.heads[head],)), dev, dev.pairs[[row]])
        problem, mix = method.problem(pair), method.alphas[alpha]
        cost, heads = problem["cost"], list(zip(problem["structure_a"], problem["structure_b"], strict=True))
        p, q = (problem.get(f"weights_{x}", np.full(n, 1 / n)) for x, n in zip("ab", cost.shape, strict=True))
        reference = np.mean([reference_fused_gw(cost, a, b, p, q, mix, method.loss) for a, b in heads])
        rows.append((row + 1, draft.heads[head], mix, values[row, head, alpha], reference))
        if (solved := solved + len(heads)) >= size:
            break
    return pd.DataFrame(rows, columns=["pair", "head", "alpha", "lmgeom", "pot"])


def agreement(problems: pd.DataFrame) -> pd.DataFrame:
    """For each sweep: problems re-solved, the share that agree, and the largest gap."""
    gaps = (problems["lmgeom"] - problems["pot"]).abs().astype(float).groupby(problems["sweep"], sort=False)
    return gaps.agg(
        problems="size", agree=lambda gap: (gap < AGREEMENT).mean(), largest_gap="max"
    ).reset_index()
