"""One pair taken apart: which tokens were matched, and where their attention disagrees."""

from dataclasses import replace
from typing import NamedTuple

import pandas as pd

from lmgeom.errors import InputError
from lmgeom.paraphrase.batch import Batch
from lmgeom.paraphrase.recipe import Recipe
from lmgeom.paraphrase.sentences import Sentences
from lmgeom.paraphrase.terms import needs


class Alignment(NamedTuple):
    """`links` has a row for each entry of the plan.

    Its columns are `a` and `b` (positions in the token lists), `mass`, `cost`, `matched` (whether
    the cost is under the threshold), `structure` (its part of the mean structure term) and `share` (how
    much of the distance is put down to it). A position of -1 stands for no partner.
    """

    tokens_a: list[str]
    tokens_b: list[str]
    links: pd.DataFrame
    distance: float


def align(recipe: Recipe, sentences: Sentences, row: int) -> Alignment:
    one = replace(sentences, pairs=sentences.pairs[[row]])
    if one.live and recipe.method.uses_model:
        one = replace(one, encodings=dict(one.live.encode(one, one.in_use(), *needs(recipe, one))), live=None)
    scored = recipe.table(one).iloc[0]
    if scored["reason"]:
        raise InputError(f"this pair has no distance: {scored['reason']}")
    batch = Batch(recipe, one, one.pairs)
    links: dict = {"matched": True, "structure": 0.0, **recipe.method.links(batch)}
    # A fitted distance is no sum, so it is shared out in proportion.
    links["share"] = links["share"] * scored["distance"] / (links["share"].sum() or 1)
    if batch.swapped[0]:
        links["a"], links["b"] = links["b"], links["a"]
    table = pd.DataFrame(links)[["a", "b", "mass", "cost", "matched", "structure", "share"]]
    tokens_a, tokens_b = (one.pieces(text, lower=False) for text in one.pairs[0])
    return Alignment(tokens_a, tokens_b, table.sort_values(["a", "b"], ignore_index=True), scored["distance"])
