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
    the cost is under the threshold) and `structure`, the link's share of the mean structure term.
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
    if batch.swapped[0]:
        links["a"], links["b"] = links["b"], links["a"]
    table = pd.DataFrame(links)[["a", "b", "mass", "cost", "matched", "structure"]]
    tokens_a, tokens_b = (one.pieces(text, lower=False) for text in one.pairs[0])
    return Alignment(tokens_a, tokens_b, table.sort_values(["a", "b"], ignore_index=True), scored["distance"])
