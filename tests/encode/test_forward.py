from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
import torch

from lmgeom.encode.forward import Encoder, batch_by_length
from lmgeom.encode.model import Model
from lmgeom.encode.store import Store, unpad, write_shard
from lmgeom.encode.tokens import Tokenizer
from lmgeom.errors import InputError

TEXTS = ["The cat was in the city.", "a", "He went from New York to the sea, and she did not.", "it is"]


def encode(folder, states, layers, texts=TEXTS, device="cpu", **options):
    model = Model.fetch(folder)
    tokens = Tokenizer(model)(texts)
    return dict(unpad(Encoder(model, device).run(tokens, states, layers, **options), tokens))


def test_later_layers_never_run(tiny_model):
    model = Model.fetch(tiny_model)
    encoder, calls = Encoder(model, "cpu"), []
    encoder._reader.layers[1].register_forward_pre_hook(lambda *_: calls.append(1))
    tokens = Tokenizer(model)(TEXTS)
    list(encoder.run(tokens, [0], 1))
    assert not calls
    list(encoder.run(tokens, [2]))
    assert calls


def test_shards_map_back_to_the_very_same_values(tiny_model, tmp_path):
    texts = [" ".join(["the city"] * (n % 25 + 1)) + f" {n}" for n in range(120)]
    whole = encode(tiny_model, [0, 2], 2, texts)
    for shard in range(7):
        write_shard(
            encode(tiny_model, [0, 2], 2, texts, shard=shard, shards=7).items(), tmp_path / str(shard)
        )
    store = Store(sorted(tmp_path.iterdir()))
    assert sorted(store) == list(range(120))
    for text, encoding in whole.items():
        np.testing.assert_array_equal(store[text].attention, encoding.attention)
        np.testing.assert_array_equal(store[text].states[2], encoding.states[2])


def test_batches_hold_each_text_once_and_keep_their_budget():
    lengths = np.random.default_rng(0).integers(0, 90, 500)
    batches = batch_by_length(lengths, 256, padding=9)
    assert sorted(np.concatenate(batches)) == list(np.flatnonzero(lengths))
    assert max(len(batch) * lengths[batch].max() for batch in batches) <= 256
    assert max(np.sum(lengths[batch].max() - lengths[batch]) for batch in batches) in range(1, 10)
    unpadded = batch_by_length(lengths, 256, padding=0)
    assert sorted(np.concatenate(unpadded)) == list(np.flatnonzero(lengths))
    assert all(np.ptp(lengths[batch]) == 0 for batch in unpadded)


def test_out_of_memory_halves_the_batch(tiny_model, monkeypatch):
    expected, forward = encode(tiny_model, [2], 0), Encoder._forward

    def cramped(self, tokens, texts, *rest):
        if len(texts) > 1:
            raise torch.OutOfMemoryError
        return forward(self, tokens, texts, *rest)

    monkeypatch.setattr(Encoder, "_forward", cramped)
    found = encode(tiny_model, [2], 0)
    for text in range(len(TEXTS)):
        np.testing.assert_allclose(found[text].states[2], expected[text].states[2], atol=1e-4)


@pytest.mark.skipif(not torch.cuda.is_available(), reason="needs a GPU")
def test_cuda_matches_cpu(tiny_model):
    on_cpu, on_gpu = (encode(tiny_model, [0, 2], 2, device=device) for device in ("cpu", "cuda"))
    for text, expected in on_cpu.items():
        np.testing.assert_allclose(on_gpu[text].states[2], expected.states[2], atol=1e-4)
        np.testing.assert_allclose(on_gpu[text].attention, expected.attention, atol=1e-4)


def test_a_special_token_in_the_text_is_text(tiny_model):
    tokens = Tokenizer(Model.fetch(tiny_model))(["a [SEP] a"])
    assert list(tokens.ids).count(3) == 1


def test_heads_count_from_one(tiny_model):
    model = Model.fetch(tiny_model)
    assert [model.head_index(label) for label in model.head_labels()] == [0, 1, 2, 3]
    for label in ("3/1", "0/1", "1/3", "1"):
        with pytest.raises(InputError, match="1/1 to 2/2"):
            model.head_index(label)


def test_a_callers_autocast_does_not_reach_the_network(tiny_model):
    with torch.autocast("cpu"):
        found = encode(tiny_model, [2], 0)
    np.testing.assert_array_equal(found[0].states[2], encode(tiny_model, [2], 0)[0].states[2])


@pytest.mark.parametrize("kept", [0, -4, -1])
def test_a_shard_that_is_cut_short_is_refused(tiny_model, tmp_path, kept):
    write_shard(encode(tiny_model, [0, 2], 1).items(), tmp_path / "shard")
    file = tmp_path / "shard" / "values.f32"
    file.write_bytes(file.read_bytes()[:kept])
    with pytest.raises(InputError, match=r"values\.f32 is cut short, at byte"):
        Store([file.parent])


def test_callers_in_several_threads_get_their_own_answers(tiny_model):
    model = Model.fetch(tiny_model)
    tokenizer, encoder = Tokenizer(model), Encoder(model, "cpu")
    jobs = [(tokenizer([f"{'the city ' * (n % 20)}{job}" for n in range(300)]), job % 3) for job in range(6)]

    def run(job):
        tokens, state = job
        return dict(unpad(encoder.run(tokens, [state], 1, threads=3), tokens))

    with ThreadPoolExecutor(6) as pool:
        for (tokens, state), found in zip(jobs, list(pool.map(run, jobs)), strict=True):
            for text, expected in run((tokens, state)).items():
                np.testing.assert_allclose(found[text].states[state], expected.states[state], atol=1e-5)
                np.testing.assert_allclose(found[text].attention, expected.attention, atol=1e-5)
