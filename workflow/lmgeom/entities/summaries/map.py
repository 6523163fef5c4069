"""A few clusters laid out in the plane of their two principal components."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
from sklearn.decomposition import PCA

from lmgeom.entities.sample.tables import WRITTEN, Sample
from lmgeom.entities.vectors.assignment import LEAVE_ONE_OUT, Assignment
from lmgeom.errors import InputError
from lmgeom.readers.corpus import composed

_CLUSTERS, _POINTS_EACH = 6, 100


def project(found: Assignment, names: Sequence[str]) -> pd.DataFrame:
    """A row for each member drawn, of the named clusters or of those that mix most."""
    sample, codes, nearest = (
        found.sample,
        found.sample.codes,
        found.nearest[WRITTEN, LEAVE_ONE_OUT].to_numpy(),
    )
    chosen = _named(sample, list(map(composed, names))) if names else _most_mixed(sample, codes, nearest)
    # Members are in the random order of their sentences.
    members = np.concatenate([np.flatnonzero(codes == cluster)[:_POINTS_EACH] for cluster in chosen])
    spans = sample.members[WRITTEN].to_numpy()[members]
    vectors = found.space.read(spans).astype(np.float64)
    varies = np.ptp(vectors, axis=0).any()
    x, y = PCA(2, svd_solver="full").fit_transform(vectors).T if varies else (0.0, 0.0)
    points = sample.clusters.iloc[codes[members]].reset_index(drop=True)
    return points.assign(x=x, y=y, stray=nearest[members] != codes[members]).join(sample.quote(spans))


def _named(sample: Sample, names: Sequence[str]) -> list[int]:
    known = sample.clusters["cluster"]
    if missing := sorted(set(names) - set(known)):
        raise InputError(f"entities.map: no cluster is named {missing[0]!r}. Name one in clusters.tsv.")
    return [cluster for name in names for cluster in known.index[known == name]]


def _most_mixed(sample: Sample, codes: np.ndarray, nearest: np.ndarray) -> list[int]:
    """The pairs with most strays, and those of two entities first: a word would fill the plane."""
    lost = sample.is_mention & (nearest != codes)
    pairs, counts = np.unique(np.column_stack([codes[lost], nearest[lost]]), axis=0, return_counts=True)
    mixed = pairs[np.lexsort((-counts, pairs[:, 1] >= sample.entity_count))].ravel().tolist()
    return list(dict.fromkeys([*mixed, *range(sample.entity_count)]))[:_CLUSTERS]
