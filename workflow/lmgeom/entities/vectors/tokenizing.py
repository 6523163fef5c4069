"""A sample as one model reads it."""

from dataclasses import replace

import numpy as np

from lmgeom.encode.spans import Inputs, SpanSubwords
from lmgeom.encode.tokens import Tokenizer
from lmgeom.entities.sample.tables import Sample


def tokenize_sample(
    sample: Sample, tokenizer: Tokenizer, min_size: int, twice: bool = False
) -> tuple[Sample, Inputs]:
    """The members that the model can read in every condition, and its inputs for their spans."""
    found = SpanSubwords(tokenizer, sample.texts["text"].tolist(), sample.spans.to_numpy(), twice)
    spans = sample.spans.assign(subwords=found.subwords, unknown=found.unknown, windowed=found.windowed)
    spans["aligned"] = np.arange(len(spans))
    of_member = sample.members[sample.conditions].to_numpy()
    unreadable = {
        "no subword": (found.subwords == 0)[of_member].any(axis=1),
        "longer than the model's window": found.too_long[of_member].any(axis=1),
    }
    readable = replace(sample, spans=spans).without(unreadable, min_size)
    return readable, found.inputs(readable.spans.pop("aligned").to_numpy())
