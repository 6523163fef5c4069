"""Each architecture against transformers run on one whole text at a time."""

import numpy as np
import pytest
import torch
from transformers import AutoModel, AutoTokenizer, T5EncoderModel

from lmgeom.encode import trial
from lmgeom.encode.forward import Encoder
from lmgeom.encode.model import Model
from lmgeom.encode.store import unpad
from lmgeom.encode.taps import Taps
from lmgeom.encode.tokens import Tokenizer
from lmgeom.errors import InputError

TEXTS = [
    "The cat was in the city.",
    "a",
    "He went from New York to the sea, and she did not.",
    "it is",
    "is it",
]
T5 = {"d_kv": 8, "d_ff": 32}
HYBRIDS = {
    "lfm2": {"num_key_value_heads": 2, "layer_types": ["conv", "full_attention", "full_attention"]},
    "qwen3_5_text": {
        "num_key_value_heads": 2,
        "head_dim": 8,
        "layer_types": ["linear_attention", "full_attention", "full_attention"],
        **{f"linear_{part}_head_dim": 8 for part in ("key", "value")},
        **{f"linear_num_{part}_heads": 2 for part in ("key", "value")},
    },
}


def assert_agrees(folder, attention=True, opener=AutoModel):
    reference = opener.from_pretrained(folder, attn_implementation="eager").eval()
    reference = reference.get_encoder() if reference.config.is_encoder_decoder else reference
    inputs = [torch.tensor([ids]) for ids in AutoTokenizer.from_pretrained(folder)(TEXTS).input_ids]
    with torch.no_grad():
        plain = [reference(ids, output_hidden_states=True, output_attentions=attention) for ids in inputs]
    model = Model.fetch(folder)
    tokens, encoder = Tokenizer(model)(TEXTS), Encoder(model, "cpu")
    for states, layers in [([0], 0), ([0], 1), ([2], 2), ([1, 3], 3), ([3], 0)]:
        encodings = dict(unpad(encoder.run(tokens, states, layers * attention), tokens))
        for text, expected in enumerate(plain):
            for state in states:
                found = encodings[text].states[state]
                np.testing.assert_allclose(found, expected.hidden_states[state][0], atol=2e-4)
            if attention:
                heads = torch.cat(expected.attentions, dim=1)[0, : len(model.head_labels(layers))]
                np.testing.assert_allclose(encodings[text].attention, heads, atol=2e-4)
    return encoder


@pytest.mark.parametrize("kind", sorted(trial.PROVEN))
def test_the_architectures_that_are_spared_the_trial_pass_it(build, monkeypatch, kind):
    monkeypatch.setattr(trial, "PROVEN", set())
    encoder = assert_agrees(build(kind, **(T5 if kind == "t5" else {})))
    assert isinstance(encoder._reader, Taps)
    assert encoder._may_pad


def test_loading_bert_runs_no_pass(tiny_model, monkeypatch):
    model = Model.fetch(tiny_model)
    monkeypatch.setattr(torch.nn.Module, "__call__", lambda *_, **__: pytest.fail("a pass was run"))
    Encoder(model, "cpu")


@pytest.mark.parametrize(
    ("kind", "settings"),
    [
        ("deberta-v2", {}),
        ("xlnet", {"d_head": 8, "d_inner": 32, "max_position_embeddings": None}),
        ("squeezebert", {"embedding_size": 16}),
        ("nystromformer", {}),
        ("opt", {"ffn_dim": 32, "word_embed_proj_dim": 16}),
        ("llama", {"pad_token_id": -1}),
        ("gpt2", {"pad_token_id": 50257}),
    ],
)
def test_states_and_attention(build, kind, settings):
    assert_agrees(build(kind, **settings))


def test_a_saved_t5_encoder(build):
    assert_agrees(build("t5", T5EncoderModel, **T5), opener=T5EncoderModel)


@pytest.mark.parametrize(
    ("kind", "settings"),
    [("longformer", {"attention_window": 8}), ("convbert", {"embedding_size": 16})],
)
def test_states_where_there_are_no_squares_of_attention(build, kind, settings):
    encoder = assert_agrees(build(kind, **settings), attention=False)
    with pytest.raises(InputError, match="does not give out its attention"):
        next(encoder.run(Tokenizer(encoder.model)(TEXTS), [0], 1))


def test_fnet_has_states_and_no_heads(build):
    model = assert_agrees(build("fnet", num_attention_heads=None), attention=False).model
    with pytest.raises(InputError, match="has no heads"):
        model.head_index("1/1")


@pytest.mark.parametrize("kind", HYBRIDS)
def test_a_hybrids_heads_bear_their_own_layers_number(build, kind):
    model = assert_agrees(build(kind, **HYBRIDS[kind])).model
    assert model.head_labels() == ["2/1", "2/2", "3/1", "3/2"]
    assert [model.head_index(label) for label in model.head_labels()] == [0, 1, 2, 3]
    assert (model.head_labels(1), model.depth(["2/2"])) == ([], 2)
    with pytest.raises(InputError, match=r"in layers \[2, 3\] only, not 1/1"):
        model.head_index("1/1")


def test_heads_are_refused_if_the_config_does_not_tell_their_layers(build, monkeypatch):
    monkeypatch.setattr("lmgeom.encode.model._attention_layers", lambda _: (1, 2, 3))
    model = Model.fetch(build("lfm2", **HYBRIDS["lfm2"]))
    with pytest.raises(InputError, match="does not give out its attention"):
        next(Encoder(model, "cpu").run(Tokenizer(model)(TEXTS), [0], 1))


def test_a_funnel_gives_only_its_last_state(build):
    sizes = {"block_sizes": [2, 2], "d_head": 8, "d_inner": 32, "architectures": ["FunnelModel"]}
    model = Model.fetch(build("funnel", num_hidden_layers=None, **sizes))
    tokens, encoder = Tokenizer(model)(TEXTS), Encoder(model, "cpu")
    assert len(dict(unpad(encoder.run(tokens, [4]), tokens))) == len(TEXTS)
    for states, layers, lacking in [([3], 0, "at hidden state 3"), ([4], 4, "its attention")]:
        with pytest.raises(InputError, match=lacking):
            next(encoder.run(tokens, states, layers))


def test_a_model_of_pictures_is_refused(build):
    with pytest.raises(InputError, match="does not run on text alone"):
        Encoder(Model.fetch(build("vit", image_size=16)), "cpu")
