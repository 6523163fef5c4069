"""Scoring a text against several references, as for translation output."""

import numpy as np
import pandas as pd


def nearest_reference(scores: pd.DataFrame, references: int) -> pd.DataFrame:
    """From every text against the first reference, then the second and so on: a row a text."""
    distances = scores["distance"].fillna(np.inf).to_numpy().reshape(references, -1)
    nearest, texts = distances.argmin(axis=0), distances.shape[1]
    return (
        scores.iloc[nearest * texts + np.arange(texts)].assign(reference=nearest + 1).reset_index(drop=True)
    )
