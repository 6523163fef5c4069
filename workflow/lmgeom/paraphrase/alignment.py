"""One pair taken apart: which tokens were matched, and where their attention disagrees."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from lmgeom.errors import InputError
from lmgeom.paraphrase.recipe import Recipe
from lmgeom.paraphrase.sentences import Sentences
from lmgeom.paraphrase.terms import Group


class Alignment(NamedTuple):
    """`links` has a row for each entry of the plan.

    Its columns are `a` and `b` (positions in the token lists), `mass`, `cost`, `matched` (whether
    the cost is under the threshold) and `structure`, the link's share of the mean structure term.
    """

    tokens_a: list[str]
    tokens_b: list[str]
    links: pd.DataFrame
    distance: float


def align(recipe: Recipe, sentences: Sentences, a: int, b: int) -> Alignment:
    measure = recipe.method.measures[0]
    if measure.static or measure.kind not in ("anchored", "transport"):
        raise InputError(
            f"only anchored, fitted, wmd and wrd on hidden states can be drawn, not {recipe.method.name}"
        )
    terms, pair = recipe.pair_terms(measure, sentences), np.array([sorted((a, b))])
    scored = recipe.distances(terms.over(pair), pair).iloc[0]
    if scored["reason"]:
        raise InputError(f"this pair has no distance: {scored['reason']}")
    group = Group(terms.space, pair)
    plan = terms.space.match(group.points, group.pairs)
    close = plan.costs < measure.threshold if recipe.heads else np.ones(len(plan.costs), bool)
    structure = np.zeros(len(close))
    if recipe.heads and close.any():
        entries = terms.structure(group, plan, by_cell=True).mean(axis=1).reshape(close.sum(), -1)
        structure[close] = (entries.sum(axis=0) + entries.sum(axis=1)) / 2
    ends = dict(zip("ab" if a <= b else "ba", (plan.rows, plan.columns), strict=True))
    links = pd.DataFrame(
        {
            "a": ends["a"],
            "b": ends["b"],
            "mass": plan.mass,
            "cost": plan.costs,
            "matched": close,
            "structure": structure,
        }
    )
    return Alignment(
        sentences.pieces(a, lower=False),
        sentences.pieces(b, lower=False),
        links.sort_values(["a", "b"], ignore_index=True),
        scored["distance"],
    )
