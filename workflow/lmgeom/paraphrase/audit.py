"""Checking the compiled solver against POT, on a run's own problems."""

import numpy as np
import pandas as pd

from lmgeom.paraphrase.terms import Group, PairTerms, Terms
from lmgeom.transport.reference import reference_fused_gw

AGREEMENT = 1e-6
_MOST_ENTRIES = 2500  # the absolute loss's reference holds the square of this many numbers


def audit(solver: PairTerms, swept: Terms, size: int, seed: int) -> pd.DataFrame:
    """Re-solve a seeded sample of a sweep's (pair, head, α), and set the two values side by side."""
    sentences, measure = solver.space.sentences, solver.space.measure
    assert sentences.tokens is not None and sentences.model is not None
    small = sentences.tokens.lengths[sentences.pairs].prod(axis=1) <= _MOST_ENTRIES
    eligible = np.flatnonzero(
        (swept["reason"] == "") & small & (sentences.pairs[:, 0] != sentences.pairs[:, 1])
    )
    values = swept["fused"] if "fused" in swept else swept["structure"][:, :, None]
    alphas, labels = solver.alphas or [1.0], sentences.model.head_labels()
    random, rows = np.random.default_rng(seed), []
    for pair in random.choice(eligible, size) if len(eligible) else ():
        head, alpha = random.integers(values.shape[1:])
        group = Group(solver.space, sentences.pairs[[pair]])
        problem = solver.problem(group, *group.pairs[0])
        cost, a, b = problem["cost"], problem["structure_a"][head], problem["structure_b"][head]
        p, q = (
            problem.get(name, np.full(n, 1 / n)) for name, n in (("weights_a", len(a)), ("weights_b", len(b)))
        )
        reference = reference_fused_gw(cost, a, b, p, q, alphas[alpha], measure.loss)
        rows.append(
            (pair + 1, labels[solver.heads[head]], alphas[alpha], values[pair, head, alpha], reference)
        )
    return pd.DataFrame(rows, columns=["pair", "head", "alpha", "lmgeom", "pot"])


def agreement(problems: pd.DataFrame) -> pd.DataFrame:
    """For each sweep: problems re-solved, the share that agree, and the largest gap."""
    gaps = (problems["lmgeom"] - problems["pot"]).abs().astype(float).groupby(problems["sweep"], sort=False)
    return gaps.agg(
        problems="size", agree=lambda gap: (gap < AGREEMENT).mean(), largest_gap="max"
    ).reset_index()
