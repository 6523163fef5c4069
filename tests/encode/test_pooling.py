"""Sentence vectors against sentence-transformers."""

import json
import shutil

import numpy as np
import pytest
import torch
from sentence_transformers import SentenceTransformer
from sentence_transformers.sentence_transformer import modules

from lmgeom.encode.forward import Encoder
from lmgeom.encode.identity import folder_digest
from lmgeom.encode.model import Model
from lmgeom.encode.pooling import Pooling
from lmgeom.encode.store import unpad
from lmgeom.encode.tokens import Tokenizer
from lmgeom.errors import InputError

TEXTS = ["The cat was in the city.", "a", "He went from New York to the sea, and she did not."]


def save(tiny_model, folder, mode, *rest, **options):
    parts = [modules.Transformer(tiny_model), modules.Pooling(16, mode), *rest]
    SentenceTransformer(modules=parts, device="cpu").save(str(folder), create_model_card=False, **options)
    return folder


def change(file, **settings):
    file.write_text(json.dumps(json.loads(file.read_text()) | settings))


def assert_agrees(folder):
    model = Model.fetch(folder)
    tokens, pooling = Tokenizer(model)(TEXTS), Pooling(model)
    expected = SentenceTransformer(str(folder), device="cpu").encode(TEXTS)
    for text, encoding in unpad(Encoder(model, "cpu").run(tokens, [2]), tokens):
        np.testing.assert_allclose(pooling(encoding.states[2]), expected[text], atol=1e-4)
    return pooling


@pytest.mark.parametrize("mode", ["cls", modules.Pooling.POOLING_MODES[::-1]])
def test_every_mode_alone_or_joined(tiny_model, tmp_path, mode):
    assert assert_agrees(save(tiny_model, tmp_path, mode)).declared


def test_no_declaration_is_the_mean(tiny_model):
    pooling = assert_agrees(tiny_model)
    assert (pooling.declared, pooling.description) == (False, "mean")


@pytest.mark.parametrize("safetensors", [True, False])
def test_dense_layers_and_normalize(tiny_model, tmp_path, safetensors):
    torch.manual_seed(0)
    layers = [
        modules.Dense(16, 12),
        modules.Dense(12, 12, bias=False, activation_function=torch.nn.GELU(), use_residual=True),
        modules.Dense(12, 10, activation_function=torch.nn.ReLU(), use_residual=True),
        modules.Dropout(),
        modules.Dense(10, 9, activation_function=torch.nn.Sigmoid()),
        modules.Dense(9, 8, activation_function=None),
        modules.Normalize(),
    ]
    pooling = assert_agrees(save(tiny_model, tmp_path, "cls", *layers, safe_serialization=safetensors))
    assert pooling.description == f"cls, {'dense, ' * 5}normalize"


def test_the_older_layout(tiny_model, tmp_path):
    shutil.copytree(tiny_model, tmp_path, dirs_exist_ok=True)
    listed = [
        {
            "idx": i,
            "name": str(i),
            "path": path,
            "type": f"sentence_transformers.models.{path[2:] or 'Transformer'}",
        }
        for i, path in enumerate(["", "1_Pooling", "2_Normalize"])
    ]
    (tmp_path / "modules.json").write_text(json.dumps(listed))
    (tmp_path / "sentence_bert_config.json").write_text('{"max_seq_length": 64, "do_lower_case": true}')
    with pytest.raises(InputError, match="lacks the files of 1_Pooling"):
        Pooling(Model.fetch(tmp_path))
    config, before = tmp_path / "1_Pooling" / "config.json", folder_digest(tmp_path)
    config.parent.mkdir()
    config.write_text('{"word_embedding_dimension": 16, "pooling_mode_mean_tokens": false}')
    change(config, pooling_mode_lasttoken=True, pooling_mode_max_tokens=True, pooling_mode_cls_token=True)
    assert assert_agrees(tmp_path).description == "cls+max+lasttoken, normalize"
    assert folder_digest(tmp_path) != before


@pytest.mark.parametrize(
    ("file", "settings", "named"),
    [
        (
            "config_sentence_transformers.json",
            {"prompts": {"q": "q: "}, "default_prompt_name": "q"},
            "prompt",
        ),
        ("sentence_bert_config.json", {"modality_config": {"message": {}}}, "modality_config"),
        ("1_Pooling/config.json", {"pooling_mode": "median"}, "median"),
        ("2_Dense/config.json", {"activation_function": "mine.Tanh"}, "mine.Tanh"),
        ("2_Dense/config.json", {"module_input_name": "token_embeddings"}, "token_embeddings"),
    ],
)
def test_what_cannot_be_reproduced_is_refused_by_name(tiny_model, tmp_path, file, settings, named):
    change(save(tiny_model, tmp_path, "mean", modules.Dense(16, 4)) / file, **settings)
    with pytest.raises(InputError, match=f"declares .*{named}"):
        Pooling(Model.fetch(tmp_path))


def test_an_unknown_module_is_refused_by_name(tiny_model, tmp_path):
    with pytest.raises(InputError, match="LayerNorm"):
        Pooling(Model.fetch(save(tiny_model, tmp_path, "mean", modules.LayerNorm(16))))
