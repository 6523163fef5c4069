"""What the spelling of a sample's mentions gives away, before any model has read them."""

import numpy as np
import pandas as pd
from scipy.sparse import csr_array
from sklearn.feature_extraction.text import CountVectorizer, TfidfVectorizer

from lmgeom.entities.sample.tables import WRITTEN, Sample, name_of
from lmgeom.readers.expressions import NAME

GRADES = ("contained", "similar", "distant", "unlike")
MOST_MENTIONS = 50_000  # the first of a sample, whose order is random; their vectors are held at once
_SIMILARITIES_AT_ONCE = 1 << 22


def named_mentions(sample: Sample) -> pd.DataFrame:
    """The mentions of the entities that are ever called by a name.

    `span` finds the vector, `entity` and `name` are codes, and `is_name` is false for a pronoun or a
    description. `group` is that expression, or a name's grade; `ngrams` is the baseline's score.
    """
    mentions = sample.mentions[:MOST_MENTIONS]
    expressions = mentions["expression"].to_numpy(object)
    table = mentions.assign(span=mentions[WRITTEN], group=expressions, is_name=expressions == NAME)
    table = table[table["cluster"].isin(table.loc[table["is_name"], "cluster"])]
    codes, names = pd.factorize(table["mention"].map(name_of))
    table = table.assign(entity=pd.factorize(table["cluster"], sort=True)[0], name=codes, ngrams=np.nan)
    if len(table):
        groups = table.groupby(["entity", "name"], as_index=False)
        forms, form = groups["is_name"].sum().to_numpy().T, groups.ngroup().to_numpy()
        table["ngrams"] = _baseline(names.tolist(), *forms)[form]
        table["group"] = np.where(table["is_name"], _grades(names.tolist(), *forms)[form], table["group"])
    return table[["span", "entity", "name", "is_name", "group", "ngrams"]]


def _grades(names: list[str], entity: np.ndarray, name: np.ndarray, count: np.ndarray) -> np.ndarray:
    """By the most character trigrams that a name shares with another of its entity's, as a part of the
    fewer: all, half or more, some, or none."""
    trigrams = CountVectorizer(analyzer="char_wb", ngram_range=(3, 3)).fit_transform(names)[name].tocoo()
    # Each entity gets columns of its own, so that one product pairs only its own names.
    columns = pd.factorize(entity[trigrams.row] * trigrams.shape[1] + trigrams.col)[0]
    held = csr_array((np.ones(trigrams.nnz), (trigrams.row, columns)))
    shared, sizes, overlap = (held @ held.T).tocoo(), held.sum(axis=1), np.zeros(len(name))
    is_other_name = (shared.row != shared.col) & (count[shared.col] > 0)
    np.maximum.at(
        overlap, shared.row, is_other_name * shared.data / np.minimum(sizes[shared.row], sizes[shared.col])
    )
    return np.select([overlap == 1, overlap >= 0.5, overlap > 0], GRADES[:3], GRADES[3])


def _baseline(names: list[str], entity: np.ndarray, name: np.ndarray, count: np.ndarray) -> np.ndarray:
    """The unseen-name test by the cosine of TF-IDF vectors of 1 to 4 characters. A tie of k scores 1 / k."""
    vectors = TfidfVectorizer(analyzer="char_wb", ngram_range=(1, 4)).fit_transform(names)
    sums = csr_array((count, (entity, name)), (entity.max() + 1, len(names))) @ vectors
    squares, scores = sums.multiply(sums).sum(axis=1), np.empty(len(name))
    for rows in np.array_split(np.arange(len(name)), 1 + len(name) * len(squares) // _SIMILARITIES_AT_ONCE):
        products, own = (vectors[name[rows]] @ sums.T).toarray(), (np.arange(len(rows)), entity[rows])
        cosines = products / np.sqrt(squares)
        rest = squares[entity[rows]] - 2 * count[rows] * products[own] + count[rows] ** 2
        cosines[own] = (products[own] - count[rows]) / np.sqrt(np.maximum(rest, 1))
        best = cosines >= cosines.max(axis=1, keepdims=True) - 1e-9
        scores[rows] = best[own] / best.sum(axis=1)
    return scores
