from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from lmgeom.errors import InputError
from lmgeom.paraphrase.method import Method, verdict
from lmgeom.paraphrase.names import Block

if TYPE_CHECKING:
    import numpy as np

    from lmgeom.encode.model import Model
    from lmgeom.paraphrase.batch import Batch
    from lmgeom.paraphrase.fitting.dev import Dev
    from lmgeom.paraphrase.recipe import Recipe
    from lmgeom.paraphrase.terms import Terms

SHIPPED = Path(__file__).with_name("general.json")


class General(Method):
    """The model's own sentence distance, raised for missing words, swapped roles and negations.

    It is 0 for equal texts and about 1 for unrelated ones. A small fitted network reads the linked words.
    """

    title = "General (supervised)"
    block = Block.FITTED
    plain_typography = True
    fits_several = True
    encodes_itself = True
    usual_model = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
    usual_revision = "e8f8c211226b894fcb81acc59f3b34ba3efd5f42"

    @property
    def states(self) -> list[int | str]:
        return [0, "early", "late", "last"]

    def summarise(self, batch: Batch) -> list:
        from lmgeom.paraphrase.general.batches import summarise

        fitted, found = batch.recipe.learnt["pooling"], _pooling(batch.model)
        if found != fitted:
            raise InputError(
                f"this scorer was fitted on vectors pooled by {fitted}, but {batch.model.name} gives "
                f"{found}. Copy the model's whole folder, with its pooling files, or fit again."
            )
        return summarise(batch)

    def terms(self, batch: Batch) -> dict:
        import numpy as np

        from lmgeom.paraphrase.general.batches import evidence_of, learnt_of

        return {
            "word": np.maximum(learnt_of(batch).distances(list(evidence_of(batch))), batch.hidden_share())
        }

    def columns(self, terms: Terms, distance: np.ndarray, recipe: Recipe) -> dict[str, np.ndarray]:
        from lmgeom.paraphrase.general.calibration import probability

        ends = recipe.learnt["log_odds"]
        return verdict(probability(distance, ends)) if ends else {}

    def links(self, batch: Batch) -> dict[str, np.ndarray]:
        from lmgeom.paraphrase.general.batches import learnt_of
        from lmgeom.paraphrase.general.explaining import explain

        return explain(learnt_of(batch), *(batch.summaries()[text] for text in batch.pairs[0]))

    def points(self, batch: Batch) -> np.ndarray:
        import numpy as np

        return np.array([summary.point for summary in batch.summaries()])

    def lower_bound(self, gaps: np.ndarray, recipe: Recipe) -> np.ndarray:
        from lmgeom.paraphrase.general.network import least_distance

        return least_distance(gaps**2)

    def preset(self, draft: Recipe, model: Model | None) -> Recipe:
        from lmgeom.paraphrase import scorer_file

        shipped = scorer_file.load(SHIPPED)
        assert model is not None and shipped.identity is not None
        try:
            shipped.identity.check(model.identity, model.name, "it")
        except InputError as error:
            raise InputError(
                f"general ships fitted for {self.usual_model} only, not for {model.name}. Run `lmgeom fit "
                "--method general` on labelled pairs, or use a method that needs no fit, such as anchored."
            ) from error
        return replace(draft, heads=shipped.heads, learnt=shipped.learnt, origin=shipped.origin)

    def check(self, recipe: Recipe) -> None:
        from lmgeom.paraphrase.general.learnt import decoded

        ends = recipe.learnt["log_odds"]
        if recipe.identity is None or "pooling" not in recipe.learnt:
            raise ValueError("it needs its model's identity and pooling")
        if not (ends is None or (len(ends) == 2 and all(map(math.isfinite, ends)))):
            raise ValueError("it needs two log-odds or none")
        decoded(recipe.learnt["arrays"]).check(recipe.identity.width, len(recipe.heads))

    def fit(self, draft: Recipe, dev_sets: Sequence[Dev]) -> Recipe:
        from lmgeom.paraphrase.general.fitting import fit_general

        model = dev_sets[0].sentences.model
        assert model is not None
        heads = tuple(model.head_labels(model.hidden_state("late")))
        return fit_general(replace(draft, heads=heads, learnt={"pooling": _pooling(model)}), dev_sets)


def _pooling(model: Model) -> str:
    """It is no part of a model's identity, and `save_pretrained` loses it. Lengths are never read."""
    from lmgeom.paraphrase.batch import pooling_of

    return pooling_of(model).description.removesuffix(", normalize")
