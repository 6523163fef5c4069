from __future__ import annotations

from typing import TYPE_CHECKING

from lmgeom.paraphrase.method import WordMethod

if TYPE_CHECKING:
    from lmgeom.paraphrase.batch import Batch


class WMD(WordMethod):
    """Word Mover's Distance (Kusner et al. 2015): the least cost of moving words onto words."""

    baseline = 4
    takes_static = True

    def terms(self, batch: Batch) -> dict:
        return {"word": batch.words.transport(batch.pairs)}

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
