"""Labelled pairs to fit on, and `fit` itself, which the workflow and `PairScorer` share."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property

import numpy as np

from lmgeom.errors import InputError
from lmgeom.paraphrase.evaluation.ranking import Gold
from lmgeom.paraphrase.fitting.unrelated import Floor
from lmgeom.paraphrase.names import Block
from lmgeom.paraphrase.recipe import Recipe
from lmgeom.paraphrase.sentences import Sentences
from lmgeom.paraphrase.terms import Terms, compute
from lmgeom.readers.pair_groups import linked_groups

FOLDS = 5


class Dev:
    """One data set. `terms`, `gold` and `folds` leave out the pairs that the draft cannot score.

    The workflow computes a draft's terms in shards, and hands them over as `swept`.
    """

    draft: Recipe

    def __init__(self, name: str, sentences: Sentences, seed: int, swept: Terms | None = None) -> None:
        self.name, self.sentences, self.seed, self._swept = name, sentences, seed, swept
        self.all_gold = Gold.of(sentences.table, name)

    @cached_property
    def all_terms(self) -> Terms:
        return self._swept or compute(self.draft, self.sentences)

    @cached_property
    def scored(self) -> np.ndarray:
        reasons = self.all_terms["reason"]
        require_variety(self.name, self.all_gold.values[reasons == ""], reasons)
        return reasons == ""

    @cached_property
    def terms(self) -> Terms:
        whole = self.scored.all()
        return {name: values if whole else values[self.scored] for name, values in self.all_terms.items()}

    @cached_property
    def gold(self) -> Gold:
        return self.all_gold[self.scored]

    @cached_property
    def folds(self) -> list[np.ndarray]:
        return folds(linked_groups(self.sentences.table)[self.scored], self.seed)

    def judged(
        self, recipe: Recipe, distance: np.ndarray, held_out: float = np.nan, no_from: float = 0
    ) -> Recipe:
        """`recipe` with the record of how its `distance` did here and on held-out folds, and a `Floor`."""
        record = {
            "pairs": len(distance),
            "unscored": int((~self.scored).sum()),
            "capped": int(self.all_terms["capped"].sum()),
            "metric": self.gold.metric,
            "value": self.gold.judge(distance).item(),
            "cross_validated": None if np.isnan(held_out) else held_out,
        }
        if recipe.method.block == Block.UNSUPERVISED:
            return replace(
                recipe, dev=record, origin=f"set up on {len(distance):,} pairs, without their labels"
            )
        if np.isnan(held_out):
            record["not_held_out"] = self._why_not_held_out()
        floor = Floor.fit(self.sentences, self.scored, self.gold, distance, self.seed, no_from)
        return replace(recipe, dev=record, floor=floor, origin=f"tuned on {len(distance):,} labelled pairs")

    def _why_not_held_out(self) -> str:
        sizes = np.bincount(linked_groups(self.sentences.table))
        if sizes.max() > max(sizes.sum() / 2, FOLDS):
            return f"shared sentences link {sizes.max():,} of them into one group, which cannot be split"
        return "they are too few"


def fit(draft: Recipe, dev_sets: Sequence[Dev], observed: bool = False) -> Recipe:
    """A finished recipe. The workflow has `observed` dev's text already where its sweeps needed that."""
    method = draft.method
    if len(dev_sets) > 1 and not method.fits_several:
        raise InputError(
            f"{method.name} is fitted on one data set; join the files, or use the method general"
        )
    draft = draft if observed else method.observe(draft, [dev.sentences for dev in dev_sets])
    if method.static and (static := dev_sets[0].sentences.static):
        draft = replace(draft, vector_sample=static.sample())
    for dev in dev_sets:
        dev.draft = draft
    return method.fit(draft, dev_sets)


def require_variety(name: str, gold: np.ndarray, reasons: np.ndarray) -> None:
    """`gold` is that of the pairs which have a distance, and `reasons` says why the others have none."""
    if len(np.unique(gold)) < 2:
        raise InputError(
            f"only {len(gold)} pairs of {name} have a distance, too few to choose on "
            f"(the rest: {', '.join(sorted(set(reasons) - {''}))})"
        )


def folds(groups: np.ndarray, seed: int) -> list[np.ndarray]:
    """Masks of held-out pairs. A group stays whole, so no sentence is on both sides."""
    names, members = np.unique(groups, return_inverse=True)
    fold = np.random.default_rng(seed).permutation(len(names))[members] % FOLDS
    return [fold == number for number in np.unique(fold)] if len(names) > 1 else []
