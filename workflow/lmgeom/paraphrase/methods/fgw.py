from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from lmgeom.paraphrase.method import ALPHAS, Method, WordMethod
from lmgeom.paraphrase.methods.gw import GW
from lmgeom.paraphrase.methods.wmd import WMD
from lmgeom.paraphrase.names import is_published_model
from lmgeom.paraphrase.options import Alphas, schemas

if TYPE_CHECKING:
    from lmgeom.encode.model import Model
    from lmgeom.paraphrase.batch import Pair


class FGW(GW, WordMethod):
    """Fused Gromov-Wasserstein (Yamagiwa et al. 2021): matches words by their vectors and attention at once.

    Equation 5 has one plan for both terms. Static vectors have tokens of their own, so equation 6 adds
    WMD to Gromov-Wasserstein, each with its plan.
    """

    takes_static = True
    solves_each_alpha = True

    alphas: Alphas = ALPHAS

    @classmethod
    def variants(cls, study: dict) -> list[dict]:
        return [{"loss": loss} for loss in study["losses"]]

    @property
    def parts(self) -> Sequence[Method]:
        if not self.static:
            return super().parts
        words = WMD(static=True, **{option: getattr(self, option) for option in schemas(WMD)})
        return [words, *GW(loss=self.loss).parts]

    def usual_choice(self, model: Model) -> tuple[tuple[str, ...], float, str]:
        # The slides' Table 2: with GloVe, and with BERT's vectors
        heads, alpha = (("2/8",), 0.96) if self.static else (("1/4", "1/9", "1/11"), 0.99)
        return heads if is_published_model(model.name) else (), alpha, "the published heads and α"

    def problem(self, pair: Pair) -> dict:
        (a, b), (p, q) = pair.attention, pair.weights
        return {"cost": pair.cost, "structure_a": a, "structure_b": b, "weights_a": p, "weights_b": q}

    def pair_terms(self, pair: Pair) -> dict:
        from lmgeom.transport.fused import fused_gw

        solved = fused_gw(**self.problem(pair), alphas=pair.batch.alphas, loss=self.loss)
        return {"fused": solved.distance, "capped": (~solved.converged).sum()}
