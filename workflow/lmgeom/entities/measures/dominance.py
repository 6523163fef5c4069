"""Whether a few dimensions rule a hidden state's distances, as the standardised metric would prevent."""

import numpy as np
import pandas as pd

from lmgeom.entities.measures.uncertainty import ratio, with_interval
from lmgeom.entities.sample.tables import WRITTEN, Sample
from lmgeom.entities.vectors.centroids import ReadVectors
from lmgeom.entities.vectors.spaces import TYPICAL_MEMBERS

FEW = 3
_RULING = 0.25  # of the variance, and at least ten times their fair part
_COLUMNS = {"width": int, "largest": str, **dict.fromkeys(with_interval("share"), float)}
_COLUMNS |= {"effective_dimensions": float, "ruled": bool}


def dominance(sample: Sample, read: ReadVectors) -> pd.DataFrame:
    """The `share` of the variance, and so of the mean squared distance, in the three `largest` dimensions;
    and `effective_dimensions`, (Σ variance)² / Σ variance², which is the width if all vary alike."""
    members = sample.members[:TYPICAL_MEMBERS]
    vectors = read(members[WRITTEN].to_numpy())
    squares = np.square(vectors - vectors.mean(axis=0, dtype=np.float64))
    variances, rows = squares.mean(axis=0), []
    if variances.any():
        largest = np.argsort(-variances, kind="stable")[:FEW]
        found = ratio("share", squares[:, largest].sum(axis=1), squares.sum(axis=1), members["cluster"])
        figures = np.maximum(list(found.values()), 0)
        effective = variances.sum() ** 2 / (variances**2).sum()
        ruled = found["share"] >= max(_RULING, 10 * FEW / len(variances))
        rows = [(len(variances), ", ".join(map(str, largest)), *figures, effective, ruled)]
    return pd.DataFrame(rows, columns=list(_COLUMNS)).astype(_COLUMNS)
