"""A decoder whose first positions are given huge vectors."""

import numpy as np
import pytest
import torch
from transformers import AutoModel, AutoTokenizer

from lmgeom.encode.forward import Encoder
from lmgeom.encode.model import Model
from lmgeom.encode.pooled import pool
from lmgeom.encode.spans import SpanSubwords
from lmgeom.encode.tokens import Tokenizer
from lmgeom.errors import InputError

TEXTS = ["city of the sea", "the " * 200 + "city"]
SPANS = np.array([(0, 0, 4), (0, 12, 15), (1, 0, 3), (1, 800, 804)])


def with_sinks(build, kind, sinks, **settings):
    def maker(config):
        network = AutoModel.from_config(config)
        positions = network.wpe if kind == "gpt_neo" else network.embeddings.position_embeddings
        positions.weight.data[:sinks] *= 30
        return network

    return build(kind, maker, **settings)


def decoder(build, sinks):
    return with_sinks(build, "gpt_neo", sinks, attention_types=[[["global"], 3]])


def pooled(folder, layer):
    model = Model.fetch(folder)
    inputs = SpanSubwords(Tokenizer(model), TEXTS, SPANS).inputs(np.arange(len(SPANS)))
    batches = pool(Encoder(model, "cpu"), inputs, [layer])
    return {
        span: vector for spans, means in batches for span, vector in zip(spans, means[layer], strict=True)
    }


def plain(folder, text, layer):
    ids = AutoTokenizer.from_pretrained(folder)(text, return_tensors="pt").input_ids
    with torch.no_grad():
        return (
            AutoModel.from_pretrained(folder)(ids, output_hidden_states=True).hidden_states[layer][0].numpy()
        )


@pytest.mark.parametrize(("sinks", "fillers"), [(0, 0), (1, 0), (2, 1), (4, 3)])
def test_spans_stand_just_past_the_sinks(build, sinks, fillers):
    folder = decoder(build, sinks)  # [CLS] takes one sink, and this tokenizer's filler is the full stop
    vectors, expected = pooled(folder, 1), plain(folder, ". " * fillers + TEXTS[0], 1)
    np.testing.assert_allclose([vectors[0], vectors[1]], expected[[1 + fillers, -2]], atol=1e-3)
    assert np.linalg.norm(vectors[2]) < 2.5 * np.linalg.norm(vectors[3])


def test_sinks_without_end_are_refused(build):
    with pytest.raises(InputError, match="outlying vectors"):
        pooled(decoder(build, 5), 1)


def test_an_encoder_is_left_alone(build):
    folder = with_sinks(build, "bert", 3)
    assert not Model.fetch(folder).is_decoder
    np.testing.assert_allclose(pooled(folder, 1)[0], plain(folder, TEXTS[0], 1)[1], atol=1e-4)
