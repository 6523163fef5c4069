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
    blank = texts == ""  # two pairs that each lack a sentence share nothing
    nodes[blank] = len(distinct) + np.arange(blank.sum())
    first, ends, size = nodes[: len(nodes) // 2], [nodes.reshape(2, -1)], len(distinct) + blank.sum()
    if "group" in pairs:
        named = np.asarray(pairs["group"], object)
        groups, names = pd.factorize(named)
        ends.append(np.array([first, size + groups])[:, (groups >= 0) & (named != "")])
        size += len(names)
    links = np.hstack(ends)
    graph = coo_array((np.ones(links.shape[1]), tuple(links)), shape=(size, size))
    return np.unique(connected_components(graph, directed=False)[1][first], return_inverse=True)[1]


def sample_by_group(pairs: pd.DataFrame, size: int, seed: int) -> np.ndarray:
    """Which pairs to keep: whole linked groups in a random order, as many as fit in `size`.

    A group that could not be drawn fairly, being larger than the sample or than half of the pairs, is
    drawn by its `group` cells, and failing that pair by pair.
    """
    count = len(pairs)
    units = linked_groups(pairs)
    finer = [np.arange(count)]
    if "group" in pairs:
        finer.insert(
            0, np.where(pairs["group"] == "", np.arange(count), count + pd.factorize(pairs["group"])[0])
        )
    for parts in finer:
        too_large = np.bincount(units)[units] > min(size, count / 2)
        units = pd.factorize(np.where(too_large, count + parts, units))[0]
    sizes, drawn = np.bincount(units).tolist(), []
    for unit in np.random.default_rng(seed).permutation(len(sizes)).tolist():
        if sizes[unit] <= size:
            drawn.append(unit)
            size -= sizes[unit]
    return np.isin(units, drawn)
