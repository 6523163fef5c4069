from __future__ import annotations

from typing import TYPE_CHECKING, Annotated, Literal

from lmgeom.paraphrase.method import WordMethod
from lmgeom.paraphrase.options import State, Unit

if TYPE_CHECKING:
    import numpy as np

    from lmgeom.encode.model import Model
    from lmgeom.paraphrase.batch import Batch
    from lmgeom.paraphrase.recipe import Recipe

Pooling = Annotated[
    Literal["declared", "mean"], "Whether to follow the pooling that a sentence-transformers model declares."
]


class Cosine(WordMethod):
    """One minus the cosine of the two sentences' vectors, each pooled from its tokens."""

    title = "Sentence cosine"
    baseline = 2
    takes_static = True

    state: State = "last"
    unit: Unit = False
    pooling: Pooling = "declared"

    @property
    def _as_declared(self) -> bool:
        return self == type(self)()  # any other option asks for a mean of the user's own design

    def describe(self, model: Model | None) -> str:
        from lmgeom.paraphrase.batch import pooling_of

        pooled = f" ({pooling_of(model).description})" if model and self._as_declared else ""
        return super().describe(model) + pooled

    def terms(self, batch: Batch) -> dict:
        return {"word": batch.cosine_distances(*self.points(batch)[batch.pairs.T])}

    def points(self, batch: Batch) -> np.ndarray:
        from lmgeom.paraphrase.batch import unit_rows

        return unit_rows(batch.sentence_vectors() if self._as_declared else batch.words.bags.means())

    def lower_bound(self, gaps: np.ndarray, recipe: Recipe) -> np.ndarray:
        return gaps**2 / 2
