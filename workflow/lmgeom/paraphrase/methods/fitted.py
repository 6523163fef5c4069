from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import asdict, replace
from typing import TYPE_CHECKING

from lmgeom.errors import InputError
from lmgeom.paraphrase.method import Method, verdict
from lmgeom.paraphrase.methods.anchored import Anchored
from lmgeom.paraphrase.names import Block

if TYPE_CHECKING:
    import numpy as np

    from lmgeom.encode.model import Model
    from lmgeom.paraphrase.fitting.dev import Dev
    from lmgeom.paraphrase.recipe import Recipe
    from lmgeom.paraphrase.terms import Terms


class Fitted(Anchored):
    """A linear model, trained on labels, over the anchored distance's word term and every head's term.

    It is regularised, and its distance is -log(probability).
    """

    title = "Fitted (supervised)"
    block = Block.FITTED
    section = "anchored"

    @property
    def parts(self) -> Sequence[Method]:
        same_terms = type(self).terms is Anchored.terms and self.options.keys() == Anchored().options.keys()
        return Anchored(**self.options).parts if same_terms else super().parts

    def preset(self, draft: Recipe, model: Model | None) -> Recipe:
        raise InputError(
            "the fitted method learns from labelled pairs: run `lmgeom fit`, then pass its file as --scorer"
        )

    def check(self, recipe: Recipe) -> None:
        numbers = [*recipe.learnt["weights"], recipe.learnt["intercept"], recipe.learnt["binary"]]
        if len(numbers) != len(recipe.heads) + 4 or not all(map(math.isfinite, numbers)):
            raise ValueError("it needs one weight for each head")

    def fit(self, draft: Recipe, dev_sets: Sequence[Dev]) -> Recipe:
        from lmgeom.paraphrase.fitting.regression import fit_linear

        [dev] = dev_sets
        linear, held_out = fit_linear(_features(dev.terms), dev.gold, dev.folds)
        recipe = replace(draft, learnt=asdict(linear))
        return dev.judged(
            recipe, self.distance(dev.terms, recipe), held_out, math.log(2) if linear.binary else 0
        )

    def distance(self, terms: Terms, recipe: Recipe) -> np.ndarray:
        import numpy as np

        log_odds = _features(terms) @ recipe.learnt["weights"] + recipe.learnt["intercept"]
        return np.logaddexp(0, -np.nan_to_num(log_odds))

    def columns(self, terms: Terms, distance: np.ndarray, recipe: Recipe) -> dict[str, np.ndarray]:
        import numpy as np

        return verdict(np.exp(-distance)) if recipe.learnt["binary"] else {}


def _features(terms: Terms) -> np.ndarray:
    """The word term, its square root, and the square root of each head's structure term."""
    import numpy as np

    return np.column_stack([terms["word"], np.sqrt(terms["word"]), np.sqrt(terms["structure"])])
