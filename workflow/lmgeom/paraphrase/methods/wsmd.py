from __future__ import annotations

from typing import TYPE_CHECKING, Any

from lmgeom.paraphrase.method import Method
from lmgeom.paraphrase.methods.fgw import FGW
from lmgeom.paraphrase.options import Alphas, Loss, Skip, Unit, Weights, Whiten

if TYPE_CHECKING:
    from lmgeom.encode.model import Model
    from lmgeom.paraphrase.batch import Pair


class WSMD(FGW):
    """Word and sentence structure mover's distance: FGW with its two terms scaled alike (its 2023 form)."""

    weights: Weights = "idf"
    unit: Unit = False
    skip: Skip = ("special", "punctuation", "stop words", "continuations")
    whiten: Whiten = True
    loss: Loss = "squared"
    alphas: Alphas = (0.5,)

    @classmethod
    def without_fit(cls, **options: Any) -> Method:
        return cls.define(**{"whiten": False} | options)

    @classmethod
    def variants(cls, study: dict) -> list[dict]:
        return [{}]

    @property
    def variant(self) -> str:
        return ""

    def usual_choice(self, model: Model) -> tuple[tuple[str, ...], float, str]:
        return (), 0.5, ""

    def problem(self, pair: Pair) -> dict:
        """Each head is scaled so that its squared loss gains `k = mean(cost) / mean((A - B)²)`."""
        import numpy as np

        problem, cells = super().problem(pair), (1, 2)
        a, b = (side.astype(np.float64) for side in pair.attention)
        loss = a.var(cells) + b.var(cells) + (a.mean(cells) - b.mean(cells)) ** 2
        scale = np.sqrt(np.divide(problem["cost"].mean(), loss, out=np.zeros_like(loss), where=loss > 0))
        return problem | {"structure_a": a * scale[:, None, None], "structure_b": b * scale[:, None, None]}
