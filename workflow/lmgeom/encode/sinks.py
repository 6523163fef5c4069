"""Keeping spans off a decoder's attention sinks: opening positions whose vector is huge whatever the token.

A start token takes the first. Whether more follow differs even between a model and its chat version, so
the network is tried on a few sentences.
"""

from typing import TYPE_CHECKING

import numpy as np

from lmgeom.encode.spans import MOST_FILLERS, Inputs, SpanSubwords
from lmgeom.encode.store import unpad
from lmgeom.encode.tokens import SPECIAL, Tokenizer
from lmgeom.errors import InputError

if TYPE_CHECKING:
    from lmgeom.encode.forward import Encoder

# Only some opening words become sinks, in some models a third.
_OPENINGS = (
    "Paris, Marie Curie, Tokyo, IBM, Nelson Mandela, Seattle, George Orwell, Lake Victoria, Boeing, Rome, "
    "Sherlock Holmes, New York, Water, She, Some people, Music"
)
_SENTENCES = [f"{words} had changed much by then" for words in _OPENINGS.split(", ")]
_OUTLYING = 2.5  # times the median length; ordinary tokens stay under 2, and sinks reach 5 to 200


def past_the_sinks(encoder: "Encoder", inputs: Inputs) -> Inputs:
    """The inputs with the fewest newlines before their texts that leave the sinks behind; often none."""
    if not encoder.model.is_decoder:
        return inputs
    tokenizer = Tokenizer(encoder.model)
    whole = np.array([(number, 0, len(text)) for number, text in enumerate(_SENTENCES)])
    samples = SpanSubwords(tokenizer, _SENTENCES, whole).inputs(np.arange(len(whole)))
    ending = tokenizer([".\n"])  # the full stop serves where white space makes no token
    filler, opening = int(ending.ids[ending.words != SPECIAL][-1]), int(samples.first.min())
    room = min(MOST_FILLERS, tokenizer.limit - inputs.tokens.lengths.max(initial=0))
    affected = []
    for count in range(room + 1):
        affected.append(_sentences_with_sinks(encoder, samples.with_fillers(filler, count, opening)))
        if affected[-1] <= 1:  # in one sentence alone, it is the word and not the place
            break
    if min(affected) < len(_SENTENCES) / 2:
        count = int(np.argmin(affected))
        return inputs.with_fillers(filler, count, opening) if count else inputs
    raise InputError(
        f"model {encoder.model.name!r} gives a text's first tokens outlying vectors, even after {room} "
        "newlines, which would distort every measure. Use another model."
    )


def _sentences_with_sinks(encoder: "Encoder", samples: Inputs) -> int:
    """At any hidden state, so that a span's vector does not depend on which others are asked for."""
    encodings = dict(unpad(encoder.run(samples.tokens, range(encoder.model.layers + 1)), samples.tokens))
    lengths = [  # of each sentence: (hidden states, tokens)
        np.linalg.norm([values[first:last] for values in encodings[text].states.values()], axis=2)
        for text, first, last in zip(samples.source, samples.first, samples.last, strict=True)
    ]
    usual = np.median(np.hstack(lengths), axis=1, keepdims=True)
    return sum(bool((sentence[:, :2] > _OUTLYING * usual).any()) for sentence in lengths)
