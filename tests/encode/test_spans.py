"""Span vectors against transformers run on one sentence at a time."""

import numpy as np
import pytest
import torch
from transformers import AutoConfig, AutoModel, AutoTokenizer, GPT2Tokenizer, RobertaTokenizer

from lmgeom.encode.forward import Encoder
from lmgeom.encode.model import Model
from lmgeom.encode.pooled import SpanVectors, pool, write_pooled
from lmgeom.encode.spans import Inputs, SpanSubwords, is_one_subword
from lmgeom.encode.tokens import Tokenizer
from lmgeom.errors import InputError
from tiny import EXAMPLE

MARKED = [
    "From San Diego to [San Clemente] and [back].",
    "Café 😀 東京 then [Zürich]'s [new york]",
    "[Curie] won.",
    "[a]",
    "In [東京] they met [😀].",
]


def unmark(marked):
    texts, spans = [], []
    for number, line in enumerate(marked):
        text = ""
        for place, part in enumerate(line.replace("]", "[").split("[")):
            if place % 2:
                spans.append((number, len(text), len(text) + len(part)))
            text += part
        texts.append(text)
    return texts, np.array(spans)


@pytest.fixture(scope="module", params=["bert", "roberta", "gpt2"])
def folder(request, tiny_model, tmp_path_factory):
    if request.param == "bert":
        return tiny_model
    folder = tmp_path_factory.mktemp(request.param)
    blank = {"roberta": RobertaTokenizer, "gpt2": GPT2Tokenizer}[request.param](model_max_length=64)
    lines = (EXAMPLE / "mentions.tsv").read_text(encoding="utf-8").splitlines()
    tokenizer = blank.train_new_from_iterator(lines, 900, show_progress=False)
    tokenizer.save_pretrained(folder)
    config = AutoConfig.for_model(
        request.param,
        vocab_size=len(tokenizer),
        hidden_size=16,
        num_hidden_layers=2,
        num_attention_heads=2,
        max_position_embeddings=66,
        initializer_range=0.3,
        pad_token_id=tokenizer.pad_token_id,
        bos_token_id=tokenizer.bos_token_id,
        eos_token_id=tokenizer.eos_token_id,
    )
    torch.manual_seed(0)
    AutoModel.from_config(config).save_pretrained(folder)
    return str(folder)


def encode(folder, texts, spans, scratch, twice=False, shards=1):
    model = Model.fetch(folder)
    SpanSubwords(Tokenizer(model), texts, spans, twice).inputs(np.arange(len(spans))).save(scratch / "inputs")
    encoder, inputs = Encoder(model, "cpu"), Inputs.load(scratch / "inputs")
    for shard in range(shards):
        write_pooled(pool(encoder, inputs, [0, 1, 2], shard, shards), scratch / str(shard))
    return SpanVectors([scratch / str(shard) for shard in range(shards)])


@pytest.mark.parametrize("twice", [False, True])
def test_a_vector_is_the_mean_of_the_subwords_under_its_characters(folder, twice, tmp_path):
    texts, spans = unmark(MARKED)
    vectors = encode(folder, texts, spans, tmp_path, twice)
    tokenizer, network = AutoTokenizer.from_pretrained(folder), AutoModel.from_pretrained(folder).eval()
    opening = tokenizer.bos_token if network.config.model_type == "gpt2" else ""
    for span, (text, start, end) in enumerate(spans):
        before = opening + (f"{texts[text]} " if twice else "")
        encoded = tokenizer(before + texts[text], return_offsets_mapping=True)
        offsets = np.array(encoded.offset_mapping) - len(before)
        under = (offsets[:, 0] < end) & (offsets[:, 1] > start)
        with torch.no_grad():
            states = network(torch.tensor([encoded.input_ids]), output_hidden_states=True).hidden_states
        for layer in range(3):
            expected = states[layer][0].numpy()[under].mean(axis=0)
            np.testing.assert_allclose(vectors.read(layer, np.array([span]))[0], expected, atol=1e-4)


@pytest.mark.parametrize("twice", [False, True])
def test_a_long_text_is_read_in_windows_around_its_spans(folder, twice):
    words = (EXAMPLE / "mentions.tsv").read_text(encoding="utf-8").split()[:400]
    texts, spans = unmark(["a [short] one", " ".join(f"[{word}]" for word in words)])
    tokenizer = Tokenizer(Model.fetch(folder))
    found = SpanSubwords(tokenizer, texts, spans, twice)
    inputs = found.inputs(np.arange(len(spans)))
    whole = tokenizer([f"{texts[1]} {texts[1]}" if twice else texts[1]])
    assert found.windowed.tolist() == [False] + [True] * len(words)
    assert inputs.tokens.lengths.max() <= 64
    assert len(inputs.tokens) < len(words) / 2
    for span, (start, end) in enumerate(spans[1:, 1:] + twice * (len(texts[1]) + 1), start=1):
        ids = inputs.tokens.ids[inputs.tokens.of(inputs.source[span])]
        under = (whole.spans[:, 0] < end) & (whole.spans[:, 1] > start)
        assert ids[inputs.first[span] : inputs.last[span]].tolist() == whole.ids[under].tolist()
        assert ids[0] == inputs.tokens.ids[0]  # the opening special token
        if 40 < span < len(words) - 40:
            middle = (inputs.first[span] + inputs.last[span]) / 2 / len(ids)
            assert middle == pytest.approx(0.75 if twice else 0.5, abs=0.15)


def test_spans_without_subwords_or_wider_than_the_window_are_marked(tiny_model):
    texts, spans = unmark(
        ["[\u200b]", "a [\u200b] b", "[" + "city " * 62 + "city] a", "[" + "city " * 61 + "a] a"]
    )
    found = SpanSubwords(Tokenizer(Model.fetch(tiny_model)), texts, spans)
    assert found.subwords.tolist() == [0, 0, 63, 62]
    assert found.too_long.tolist() == [False, False, True, False]
    inputs = found.inputs(np.array([3]))
    assert (inputs.first[0], inputs.last[0], inputs.tokens.lengths[0]) == (1, 63, 64)


def test_vectors_are_the_same_for_any_number_of_shards(tiny_model, tmp_path):
    lines = (EXAMPLE / "mentions.tsv").read_text(encoding="utf-8").splitlines()
    texts, spans = unmark(f"[{line[:9]}]{line[9:20]}[{line[20:]}]" for line in lines)
    order = np.random.default_rng(0).permutation(len(spans))
    one = encode(tiny_model, texts, spans, tmp_path / "one").read(2, np.arange(len(spans)))
    many = encode(tiny_model, texts, spans, tmp_path / "many", shards=40)
    assert np.array_equal(many.read(2, order), one[order])


def test_a_store_that_is_cut_short_is_an_error(tiny_model, tmp_path):
    texts, spans = unmark(MARKED)
    vectors = encode(tiny_model, texts, spans, tmp_path)
    file = tmp_path / "0" / "2.f32"
    file.write_bytes(file.read_bytes()[:-4])
    with pytest.raises(OSError, match="cut short"):
        vectors.read(2, np.arange(len(spans)))
    with pytest.raises(InputError, match="cut short, at byte"):
        SpanVectors([file.parent])


def test_one_subword_means_whole_and_known(tiny_model):
    tokenizer = Tokenizer(Model.fetch(tiny_model))
    assert is_one_subword(tokenizer, ["city", "zzq", "東"]).tolist() == [True, False, False]
