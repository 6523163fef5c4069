"""Which pairs depend on one another, and so must be sampled, held out and resampled together."""

from collections.abc import Mapping

import numpy as np
import pandas as pd


def linked_groups(pairs: pd.DataFrame | Mapping[str, np.ndarray]) -> np.ndarray:
    """A number for each pair, shared by those that a chain of common sentences or `group` cells links."""
    from scipy.sparse import coo_array
    from scipy.sparse.csgraph import connected_components

    texts = np.array([text.strip() for side in ("sentence1", "sentence2") for text in pairs[side]], object)
    nodes, distinct = pd.factorize(texts, sort=True)
    first, ends, size = nodes[: len(nodes) // 2], [nodes.reshape(2, -1)], len(distinct)
    if "group" in pairs:
        named = np.asarray(pairs["group"], object)
        groups, names = pd.factorize(np.where(named == "", None, named))
        ends.append(np.array([first, size + groups])[:, groups >= 0])
        size += len(names)
    links = np.hstack(ends)
    graph = coo_array((np.ones(links.shape[1]), tuple(links)), shape=(size, size))
    return np.unique(connected_components(graph, directed=False)[1][first], return_inverse=True)[1]
