"""From a batch of encoded pairs to summaries and evidence."""

from collections.abc import Iterator

import numpy as np

from lmgeom.paraphrase.batch import Batch
from lmgeom.paraphrase.general.evidence import Evidence, Links, gather
from lmgeom.paraphrase.general.learnt import Learnt, decoded
from lmgeom.paraphrase.general.summary import Summary


def learnt_of(batch: Batch) -> Learnt:
    return decoded(batch.recipe.learnt["arrays"])


def states_of(batch: Batch, text: int) -> np.ndarray:
    return np.array([batch.state(text, state) for state in batch.recipe.method.states], np.float32)


def summarise(batch: Batch) -> list[Summary]:
    basis = learnt_of(batch).basis
    return [
        Summary.of(basis, states_of(batch, text), batch.attention(text), vector)
        for text, vector in enumerate(batch.sentence_vectors())
    ]


def evidence_of(batch: Batch) -> Iterator[Evidence]:
    summaries = batch.summaries()
    for a, b in batch.pairs.tolist():
        yield gather(summaries[a], summaries[b], Links.between(summaries[a], summaries[b]))
