"""Agreement between models and layers: do they put the same entities close together?

It is Spearman's correlation between two lists of the distances among the entities' centroids.
"""

from collections.abc import Mapping, Sequence
from itertools import product

import numpy as np
import pandas as pd
from scipy.spatial.distance import pdist
from scipy.special import stdtrit
from scipy.stats import rankdata

from lmgeom.entities.measures.uncertainty import LEVEL, with_interval
from lmgeom.entities.sample.tables import WRITTEN, Sample
from lmgeom.entities.vectors.centroids import Layers
from lmgeom.entities.vectors.spaces import Space

MOST_ENTITIES = 500
_LEAST_ENTITIES = 5


def agreements(
    models: Mapping[str, tuple[Sample, Layers]], metrics: Sequence[str], seed: int
) -> pd.DataFrame:
    """A row for each metric and ordered pair of hidden states, on entities that every model has."""
    names = {model: pd.Index(s.clusters["cluster"][: s.entity_count]) for model, (s, _) in models.items()}
    common = sorted(set.intersection(*map(set, names.values())))
    chosen = np.random.default_rng(seed).permutation(np.array(common, object))[:MOST_ENTITIES]
    states, distances = [], {metric: list[np.ndarray]() for metric in metrics}
    for model, (sample, layers) in models.items():
        for layer, read, centroids in layers:
            states.append((model, layer))
            for metric, found in distances.items():
                space = Space(sample, read, metric)
                points = space.centroids(centroids)[WRITTEN][names[model].get_indexer(chosen)]
                found.append(_distances(points, space.distance))
    pairs = [(*one, metric, *other) for metric, one, other in product(metrics, states, states)]
    table = pd.DataFrame(pairs, columns=["model", "layer", "metric", "other_model", "other_layer"])
    table["entities"], table[with_interval("agreement")] = len(chosen), np.nan
    if len(chosen) < _LEAST_ENTITIES:
        return table[:0]
    figures = [correlations(found).reshape(3, -1) for found in distances.values()]
    table[with_interval("agreement")] = np.hstack(figures).T
    return table


def _distances(points: np.ndarray, distance: str) -> np.ndarray:
    return np.nan_to_num(pdist(points, distance), nan=1.0)  # a zero vector has no direction


def correlations(distances: Sequence[np.ndarray]) -> np.ndarray:
    """Spearman's ρ for every two lists from `pdist`, and its interval's ends: (3, lists, lists).

    Distances that share an entity are not independent, so the jackknife leaves out an entity at a time.
    It keeps the ranks, and works on Fisher's z.
    """
    pairs = len(distances[0])
    n = round((1 + np.sqrt(1 + 8 * pairs)) / 2)
    ranks = np.array([rankdata(each) - (pairs + 1) / 2 for each in distances])
    products, ends = ranks @ ranks.T, np.triu_indices(n, 1)

    def correlation(products: np.ndarray) -> np.ndarray:
        spread = np.sqrt(products.diagonal())
        return np.clip(products / np.outer(spread, spread), -1, 1)

    def fisher(rho: np.ndarray) -> np.ndarray:
        return np.arctanh(rho * (1 - 1e-12))

    with np.errstate(invalid="ignore", divide="ignore"):  # equal distances correlate with nothing
        rho = correlation(products)
        total, squares = np.zeros((2, *rho.shape))
        for entity in range(n):
            own = ranks[:, (ends[0] == entity) | (ends[1] == entity)]
            sums = own.sum(axis=1)
            rest = products - own @ own.T - np.outer(sums, sums) / (pairs - n + 1)
            shift = fisher(correlation(rest)) - fisher(rho)
            total, squares = total + shift, squares + shift**2
        margin = stdtrit(n - 1, LEVEL) * np.sqrt(np.maximum(squares - total**2 / n, 0) * (n - 1) / n)
    low, high = np.tanh(fisher(rho) - margin), np.tanh(fisher(rho) + margin)
    return np.stack([rho, np.minimum(low, rho), np.maximum(high, rho)])
