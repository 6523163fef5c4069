from __future__ import annotations

from typing import TYPE_CHECKING

from lmgeom.paraphrase.method import WordMethod

if TYPE_CHECKING:
    import numpy as np

    from lmgeom.paraphrase.batch import Batch
    from lmgeom.paraphrase.recipe import Recipe


class WMD(WordMethod):
    """Word Mover's Distance (Kusner et al. 2015): the least cost of moving words onto words, in any order."""

    baseline = 4
    takes_static = True

    def terms(self, batch: Batch) -> dict:
        return {"word": batch.words.transport(batch.pairs)}

    def points(self, batch: Batch) -> np.ndarray:
        return batch.words.bags.means()

    def lower_bound(self, gaps: np.ndarray, recipe: Recipe) -> np.ndarray:
        """Either cost is convex, so moving the mean is never dearer than moving the words."""
        return gaps**2 / 2 if self.cost == "cosine" else gaps

    def links(self, batch: Batch) -> dict:
        if self.static:
            return super().links(batch)
        plan = batch.plans
        return {
            "a": plan.rows,
            "b": plan.columns,
            "mass": plan.mass,
            "cost": plan.costs,
            "share": plan.mass * plan.costs,
        }
