"""Purity and inverse purity, which weigh each vector alike (Sakata et al., Findings of ACL 2025)."""

import pandas as pd

from lmgeom.clusters.cohesion import purity
from lmgeom.entities.vectors.assignment import Assignment


def purities(found: Assignment) -> pd.DataFrame:
    codes, is_mention = found.sample.codes, found.sample.is_mention
    rows = [
        (condition, measure, kind, *purity(codes[among], nearest[among]))
        for (condition, measure), nearest in found.nearest.items()
        for kind, among in {"entity": is_mention, "word": ~is_mention, "all": codes >= 0}.items()
        if among.any()
    ]
    return pd.DataFrame(rows, columns=["condition", "measure", "kind", "purity", "inverse_purity", "f1"])
