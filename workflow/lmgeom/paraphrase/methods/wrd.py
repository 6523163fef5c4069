from lmgeom.paraphrase.methods.wmd import WMD
from lmgeom.paraphrase.options import Cost, Weights


class WRD(WMD):
    """Word Rotator's Distance (Yokoi et al. 2020): WMD by angles, where longer word vectors weigh more."""

    baseline = 5
    takes_static = True

    weights: Weights = "norm"
    cost: Cost = "cosine"
