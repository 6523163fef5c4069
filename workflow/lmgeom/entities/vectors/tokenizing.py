"""A sample as one model reads it."""

from dataclasses import replace

import numpy as np

from lmgeom.encode.spans import Alignment, Inputs
from lmgeom.encode.tokens import Tokenizer
from lmgeom.entities.sample.tables import Sample


def tokenize_sample(
    sample: Sample, tokenizer: Tokenizer, min_size: int, twice: bool = False
) -> tuple[Sample, Inputs]:
    """The members that the model can read in every condition, and its inputs for their spans."""
    alignment = Alignment(tokenizer, sample.texts["text"].tolist(), sample.spans.to_numpy(), twice)
    spans = sample.spans.assign(
        subwords=alignment.subwords,
        unknown=alignment.unknown,
        windowed=alignment.windowed,
        aligned=np.arange(len(sample.spans)),
    )
    of_member = sample.members[sample.conditions].to_numpy()
    unreadable = {
        "no subword": (alignment.subwords == 0)[of_member].any(axis=1),
        "longer than the model's window": alignment.too_long[of_member].any(axis=1),
    }
    readable = replace(sample, spans=spans).without(unreadable, min_size)
    return readable, alignment.inputs(readable.spans.pop("aligned").to_numpy())
