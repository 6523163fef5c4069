"""A sample as one model reads it."""

from dataclasses import replace

import numpy as np

from lmgeom.encode.spans import Inputs, SpanSubwords
from lmgeom.encode.tokens import Tokenizer
from lmgeom.entities.sample.tables import Sample


def unreadable(found: SpanSubwords) -> dict[str, np.ndarray]:
    """The spans that can get no vector, by reason."""
    return {"no subword": found.subwords == 0, "longer than the model's window": found.too_long}


def tokenize_sample(
    sample: Sample, tokenizer: Tokenizer, min_size: int, twice: bool = False
) -> tuple[Sample, Inputs]:
    """The members that the model can read in every condition, and its inputs for their spans."""
    places = sample.spans[["text", "start", "end"]].to_numpy()
    found = SpanSubwords(tokenizer, sample.texts["text"].tolist(), places, twice)
    spans = sample.spans.assign(subwords=found.subwords, unknown=found.unknown, windowed=found.windowed)
    spans["aligned"] = np.arange(len(spans))
    of_member = sample.members[sample.conditions].to_numpy()
    unwanted = {reason: marked[of_member].any(axis=1) for reason, marked in unreadable(found).items()}
    readable = replace(sample, spans=spans).without(unwanted, min_size)
    return readable, found.inputs(readable.spans.pop("aligned").to_numpy())
