"""Choosing the shipped default: one set of heads and one α that suit several dev sets at once."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

import numpy as np

from lmgeom.paraphrase.evaluation.ranking import Gold
from lmgeom.paraphrase.methods import define
from lmgeom.paraphrase.recipe import Recipe, draft
from lmgeom.paraphrase.selection import add_heads, candidates, rate, total
from lmgeom.paraphrase.sentences import Sentences
from lmgeom.paraphrase.statistics import Frequencies, Statistics
from lmgeom.paraphrase.tuning import scored_part, with_choices

_ALPHAS = np.arange(1, 20) / 20
_HEADS = 3


def choose_default(dev_sets: dict[str, Sentences]) -> Recipe:
    """The heads of layer 1 and the α with the best mean metric. One layer keeps scoring fast."""
    corpora = list(dev_sets.values())
    model = corpora[0].model
    assert model is not None
    recipe = draft(define("default", alphas=_ALPHAS, max_heads=_HEADS), model, model.head_labels(layers=1))
    recipe = replace(recipe, statistics=Statistics(Frequencies.fit(*corpora)))
    grids = []
    for name, dev in dev_sets.items():
        terms, gold, _ = scored_part(recipe.terms(dev, dev.pairs), Gold.of(dev.table, name))
        grids.append((candidates(terms, recipe.method.alphas), gold))

    def merit(alpha: int, chosen: Sequence[tuple[int, int]]) -> np.ndarray:
        return np.mean([rate(grid[:, [alpha]], gold, chosen) for grid, gold in grids], axis=0)

    options = []
    for alpha in range(len(_ALPHAS)):
        chosen = [(head, alpha) for head, _ in add_heads((model.heads, 1), _HEADS, partial(merit, alpha))]
        options.append(([gold.judge(total(grid, chosen)).item() for grid, gold in grids], chosen))
    metrics, chosen = max(options, key=lambda option: sum(option[0]))
    figures = {name: round(value, 4) for name, value in zip(dev_sets, metrics, strict=True)}
    return replace(
        with_choices(recipe, chosen),
        dev=figures,
        origin=f"chosen on the dev sets of {' and '.join(dev_sets)}",
    )
