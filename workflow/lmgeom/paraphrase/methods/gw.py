from __future__ import annotations

from typing import TYPE_CHECKING

from lmgeom.paraphrase.method import HeadMethod
from lmgeom.paraphrase.options import Alphas, Loss

if TYPE_CHECKING:
    from lmgeom.encode.model import Model
    from lmgeom.paraphrase.batch import Pair


class GW(HeadMethod):
    """Gromov-Wasserstein: matches words so that their attention agrees, whatever the words are.

    It is the second term of equation 6.
    """

    alphas: Alphas = (1.0,)
    loss: Loss = "absolute"

    @property
    def variant(self) -> str:
        return f"{self.loss} loss"

    def usual_choice(self, model: Model) -> tuple[tuple[str, ...], float, str]:
        return (), 1.0, ""

    def problem(self, pair: Pair) -> dict:
        """The arrays that `fused_gw` gets."""
        import numpy as np

        a, b = pair.attention
        return {"cost": np.zeros((a.shape[1], b.shape[1])), "structure_a": a, "structure_b": b}

    def pair_terms(self, pair: Pair) -> dict:
        from lmgeom.transport.fused import fused_gw

        solved = fused_gw(**self.problem(pair), alphas=1, loss=self.loss)
        return {"word": 0.0, "structure": solved.distance[:, 0], "capped": (~solved.converged).sum()}
