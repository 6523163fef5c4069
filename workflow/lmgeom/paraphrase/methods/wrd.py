from lmgeom.paraphrase.methods.wmd import WMD
from lmgeom.paraphrase.options import Cost, Weights


class WRD(WMD):
    """Word Rotator's Distance (Yokoi et al. 2020): WMD with the cosine cost, and weights by vector length."""

    baseline = 5

    weights: Weights = "norm"
    cost: Cost = "cosine"
