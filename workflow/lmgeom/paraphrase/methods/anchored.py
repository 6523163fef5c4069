from __future__ import annotations

from typing import TYPE_CHECKING, Annotated, Any

from lmgeom.paraphrase.method import HeadMethod, Method, WordMethod
from lmgeom.paraphrase.options import Context, Cost, Skip, Weights, Within

if TYPE_CHECKING:
    import numpy as np

    from lmgeom.paraphrase.batch import Batch

Threshold = Annotated[float, Within(0), "Tokens count as well matched below this cost."]


class Anchored(HeadMethod, WordMethod):
    """Matches the words of two sentences, then adds how much the matched words differ in attention.

    The plan is solved for the words alone, and the difference in attention is read off at it.
    """

    context: Context = "late"
    weights: Weights = "idf"
    cost: Cost = "cosine"
    skip: Skip = ("special", "punctuation")
    threshold: Threshold = 0.4

    @classmethod
    def without_fit(cls, **options: Any) -> Method:
        from lmgeom.paraphrase.methods.default import Default

        return (Default if cls is Anchored else cls).define(**options)

    def terms(self, batch: Batch) -> dict:
        return {"word": batch.plans.totals(), "structure": self._structure(batch)}

    def links(self, batch: Batch) -> dict:
        import numpy as np

        plan, alphas = batch.plans, np.array(batch.recipe.alphas or [0.5] * len(batch.recipe.heads))
        matched, by_head = plan.costs < self.threshold, np.zeros((len(plan.costs), len(alphas)))
        if matched.any():
            cells = batch.by_candidate(self._structure(batch, by_cell=True))
            cells = cells.reshape(matched.sum(), matched.sum(), -1)
            by_head[matched] = (cells.sum(axis=0) + cells.sum(axis=1)) / 2
        share = (1 - alphas.mean()) * plan.mass * plan.costs + (by_head * alphas).mean(axis=1)
        links = {"a": plan.rows, "b": plan.columns, "mass": plan.mass, "cost": plan.costs}
        return links | {"matched": matched, "structure": by_head.mean(axis=1), "share": share}

    def _structure(self, batch: Batch, by_cell: bool = False) -> np.ndarray:
        from lmgeom.transport.anchored import disagreement

        attention = [batch.attention(text, anywhere=True) for text in range(len(batch.texts))]
        return disagreement(attention, batch.pairs, batch.plans, self.threshold, by_cell)
