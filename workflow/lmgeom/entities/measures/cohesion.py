"""Cohesion: the share of a cluster's members whose nearest centroid is its own (Sakata et al., NLP 2023)."""

import pandas as pd

from lmgeom.entities.vectors.assignment import Assignment


def cohesion(found: Assignment) -> pd.DataFrame:
    shares = found.nearest.eq(found.sample.codes, axis=0).groupby(found.sample.codes).mean()
    return shares.unstack().rename_axis(["condition", "measure", "cluster"]).reset_index(name="cohesion")
