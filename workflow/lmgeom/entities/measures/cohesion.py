"""Cohesion: the share of a cluster's members whose nearest centroid is its own (Sakata et al., NLP 2023)."""

import numpy as np
import pandas as pd


def cohesion(codes: np.ndarray, nearest: pd.DataFrame) -> pd.DataFrame:
    """By `condition`, `measure` and `cluster`, from each member's own cluster and its nearest."""
    shares = nearest.eq(codes, axis=0).groupby(codes).mean()
    return shares.unstack().rename_axis(["condition", "measure", "cluster"]).reset_index(name="cohesion")
