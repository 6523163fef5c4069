"""From a method's terms on dev to a finished recipe. Nothing here ever sees test data."""

from dataclasses import replace

import numpy as np
import pandas as pd

from lmgeom.errors import InputError
from lmgeom.paraphrase.evaluation.ranking import Gold
from lmgeom.paraphrase.recipe import Recipe
from lmgeom.paraphrase.regression import fit_linear
from lmgeom.paraphrase.selection import candidates, folds, rate, select
from lmgeom.paraphrase.sentences import Sentences
from lmgeom.paraphrase.terms import Terms


def tune(draft: Recipe, terms: Terms, dev: Sentences, gold: Gold, seed: int) -> Recipe:
    """`draft.heads` are the candidates, and `terms` hold them all. Unscorable pairs are left out."""
    capped = int(terms["capped"].sum())
    terms, gold, scored = scored_part(terms, gold)
    held_out = folds(dev.groups()[scored], seed)
    recipe, validated = draft, np.nan
    if draft.method.name == "fitted":
        linear, validated = fit_linear(terms, gold, held_out)
        recipe, distance = replace(draft, linear=linear), -linear.score(terms)
    elif draft.heads:
        grid = candidates(terms, draft.method.alphas)
        chosen, validated = select(grid, gold, held_out, draft.method.max_heads)
        recipe, distance = with_choices(draft, chosen), np.mean([grid[choice] for choice in chosen], axis=0)
    else:
        distance = terms["word"]
    record = {
        "pairs": len(gold.values),
        "unscored": int((~scored).sum()),
        "capped": capped,
        "metric": gold.metric,
        "value": gold.judge(distance).item(),
        "cross_validated": None if np.isnan(validated) else validated,
    }
    return replace(recipe, dev=record, origin=f"tuned on {len(gold.values):,} labelled pairs")


def with_choices(draft: Recipe, chosen: list[tuple[int, int]]) -> Recipe:
    heads = tuple(draft.heads[head] for head, _ in chosen)
    return replace(draft, heads=heads, alphas=tuple(draft.method.alphas[alpha] for _, alpha in chosen))


def summary(recipe: Recipe) -> pd.DataFrame:
    """One row: what was chosen, and how it did on dev."""
    return pd.DataFrame([{"choice": recipe.choices(), **recipe.dev}]).astype({"cross_validated": float})


def single_heads(draft: Recipe, terms: Terms, gold: Gold) -> pd.DataFrame:
    """The dev metric of each head alone at each α: columns `layer`, `head`, `alpha`, `metric`, `value`."""
    terms, gold, _ = scored_part(terms, gold)
    ratings = rate(candidates(terms, draft.method.alphas), gold)
    rows = [
        (*map(int, draft.heads[head].split("/")), draft.method.alphas[alpha], gold.metric, value)
        for (head, alpha), value in np.ndenumerate(ratings)
    ]
    return pd.DataFrame(rows, columns=["layer", "head", "alpha", "metric", "value"])


def scored_part(terms: Terms, gold: Gold) -> tuple[Terms, Gold, np.ndarray]:
    scored = terms["reason"] == ""
    if len(np.unique(gold.values[scored])) < 2:
        reasons = ", ".join(sorted(set(terms["reason"][~scored])))
        raise InputError(
            f"only {scored.sum()} dev pairs have a score, too few to choose on (the rest: {reasons})"
        )
    return {name: values[scored] for name, values in terms.items()}, gold[scored], scored
