"""Only the heads that a config lists are stored, and a run knows beforehand how large that is."""

from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest

from lmgeom.encode import hub
from lmgeom.encode.forward import Encoder
from lmgeom.encode.model import Model
from lmgeom.encode.pooled import pool, write_pooled
from lmgeom.encode.spans import Inputs
from lmgeom.encode.store import Store, unpad, write_shard
from lmgeom.encode.tokens import Tokenizer
from lmgeom.errors import InputError
from lmgeom.paraphrase.heads import to_store
from lmgeom.pipeline import room


@pytest.fixture
def encoded(write, tiny_model):
    model = Model.fetch(tiny_model)
    tokens = Tokenizer(model)(["new york", "a city of new york"])
    model.save("model.json")
    tokens.save("tokens")
    return Encoder(model, "cpu"), tokens


def pairs(heads):
    return {
        "pairs": ({"model": "model.json", "tokens": "tokens"}, {"states": [0, 2, "last"], "heads": heads})
    }


@pytest.mark.parametrize(("listed", "kept"), [(None, [0, 1, 2, 3]), ([], [0, 1]), (["2/2"], [0, 1, 3])])
def test_the_listed_heads_are_stored_unchanged_in_the_bytes_foretold(encoded, listed, kept):
    encoder, tokens = encoded
    foretold, whole = room.to_encode(pairs(listed)), dict(unpad(encoder.run(tokens, [0, 2], 2), tokens))
    assert to_store(encoder.model, listed) == kept
    write_shard(whole.items(), "pairs/0", kept)
    assert foretold == {"pairs": Path("pairs/0/values.f32").stat().st_size}
    assert room.to_encode(pairs(listed)) == {"pairs": 0}
    for text, stored in Store(["pairs/0"]).items():
        for heads in (slice(2), kept[::-1]):
            np.testing.assert_array_equal(stored.attention[heads], whole[text].attention[heads])


def test_spans_take_the_bytes_foretold(encoded):
    encoder, tokens = encoded
    inputs = Inputs(tokens, *np.array([[0, 1, 1], [1, 1, 2], [2, 2, 4]]))
    inputs.save("inputs")
    foretold = room.to_encode({"spans": ({"model": "model.json", "inputs": "inputs"}, {"layers": "all"})})
    write_pooled(pool(encoder, inputs, [0, 1, 2]), "spans")
    assert foretold == {"spans": sum(file.stat().st_size for file in Path("spans").glob("*.f32"))}


def test_too_small_a_disk_is_refused(encoded, monkeypatch):
    monkeypatch.setattr(room, "free_bytes", lambda _: 2000)
    room.require_room_to_encode(pairs([]))
    with pytest.raises(InputError, match=r"need 2\.\d kB, .* 2\.0 kB free.*fewer `heads`"):
        room.require_room_to_encode(pairs(None))


def test_a_models_size_is_that_of_the_files_that_would_be_taken(monkeypatch):
    sizes = {
        "config.json": 2e6,
        "model.safetensors": 440e6,
        "pytorch_model.bin": 441e6,
        "onnx/config.json": 9e6,
    }
    listed = SimpleNamespace(siblings=[SimpleNamespace(rfilename=name, size=n) for name, n in sizes.items()])
    monkeypatch.setattr(hub.HfApi, "model_info", lambda *_, **__: listed)
    monkeypatch.setattr(room, "free_bytes", lambda _: 300e6)
    lines = room.models_to_download([{"name": ".", "revision": None}, {"name": "no/such", "revision": None}])
    assert next(lines) == "Model to download: no/such (442 MB)."
    with pytest.raises(InputError, match=r"The models need 442 MB, .* 300 MB free.*HF_HOME"):
        next(lines)
