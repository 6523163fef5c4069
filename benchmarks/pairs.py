"""Scoring and encoding sentence pairs."""

import subprocess
import sys
import tempfile
from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy as np

from benchmarks.inputs import BERT, paws
from benchmarks.row import Row, on_one_core

GLOVE = "vectors/glove-840B-paws.300d.bin.gz"
ENCODED_PAIRS = 800  # the peer would take ten minutes over all 8,000


def known_words(data: Path) -> tuple[list[str], ...]:
    """Both tools get the same words, since they part ways over punctuation in unknown ones."""
    from lmgeom.readers.vectors import read_vectors

    known = set(read_vectors(data / GLOVE, None)[0])
    return tuple(
        [" ".join(w for w in text.lower().split() if w in known) for text in side] for side in paws(data)
    )


def our_wmd(data: Path) -> Callable:
    from lmgeom import PairScorer

    sides = known_words(data)
    return lambda: PairScorer(vectors=data / GLOVE).score(*sides)


def gensim_wmd(data: Path) -> Callable:
    from gensim.models import KeyedVectors

    sides = known_words(data)

    def work() -> list[float]:
        vectors = KeyedVectors.load_word2vec_format(data / GLOVE, binary=True)
        return [vectors.wmdistance(a.split(), b.split()) for a, b in zip(*sides, strict=True)]

    return work


def our_score(data: Path, model: str = BERT, options: dict | None = None, **sample: int) -> Callable:
    from lmgeom import PairScorer

    scorer = PairScorer(model, device="cpu", **options or {})
    scorer.score(["a warm start"], ["a cold start"])
    return partial(scorer.score, *paws(data, **sample))


def bert_score(data: Path, model: str = BERT, **sample: int) -> Callable:
    from bert_score import BERTScorer

    scorer, sides = BERTScorer(model_type=model.partition("/")[2], device="cpu"), paws(data, **sample)
    return lambda: 1 - scorer.score(*sides)[2].numpy()


def our_encoding(data: Path) -> Callable:
    from lmgeom.encode.forward import Encoder
    from lmgeom.encode.model import Model
    from lmgeom.encode.store import unpad
    from lmgeom.encode.tokens import Tokenizer

    model = Model.fetch(BERT)
    tokenizer, encoder, (first, second) = Tokenizer(model), Encoder(model, "cpu"), paws(data, ENCODED_PAIRS)

    def work() -> list:
        texts = sorted({*first, *second})
        tokens = tokenizer(texts)
        encodings = unpad(encoder.run(tokens, [0, 12], 12), tokens)
        digests = {texts[i]: (e.states[12].mean(axis=0)[0], e.attention[-1, 0, 0]) for i, e in encodings}
        return [digests[text] for text in first + second]

    return work


def padded_loop(data: Path) -> Callable:
    import torch
    from transformers import AutoModel, AutoTokenizer

    tokenizer, model = (
        AutoTokenizer.from_pretrained(BERT),
        AutoModel.from_pretrained(BERT, attn_implementation="eager"),
    )
    sides = paws(data, ENCODED_PAIRS)

    @torch.inference_mode()
    def work() -> np.ndarray:
        digests = []
        for batch in (side[start : start + 256] for side in sides for start in range(0, len(side), 256)):
            inputs = tokenizer(batch, padding=True, return_tensors="pt")
            out, mask = (
                model(**inputs, output_hidden_states=True, output_attentions=True),
                inputs.attention_mask,
            )
            means = (out.hidden_states[12][:, :, 0] * mask).sum(1) / mask.sum(1)
            digests.append(torch.stack([means, out.attentions[-1][:, -1, 0, 0]], dim=1))
        return torch.cat(digests).numpy()

    return work


def command(data: Path, ours: bool) -> Callable:
    """A whole process for ten pairs, so nearly all of it is start-up."""
    folder, (first, second) = tempfile.TemporaryDirectory(), paws(data, 10)
    pairs = map("\t".join, zip(["sentence1", *first], ["sentence2", *second], strict=True))
    for name, lines in {"pairs.tsv": pairs, "first.txt": first, "second.txt": second}.items():
        Path(folder.name, name).write_text("\n".join(lines) + "\n", encoding="utf-8")
    program, *arguments = (
        "lmgeom score pairs.tsv --method bertscore"
        if ours
        else "bert-score -r first.txt -c second.txt -m bert-base-uncased"
    ).split()
    line = [Path(sys.executable).with_name(program), *arguments]
    return lambda: subprocess.run(line, cwd=folder.name, check=True, capture_output=True).returncode


def against_bert_score(**sample: int | str) -> Row:
    def compared(side: Callable, data: Path) -> Callable:
        """All pairs are timed, but the package takes no notice of characters that the model cannot read."""
        work = side(data, **sample)
        is_ascii = [(a + b).isascii() for a, b in zip(*paws(data, **sample), strict=True)]
        return lambda: work()[is_ascii]

    ours = partial(our_score, options={"method": "bertscore"})
    return Row(partial(compared, ours), partial(compared, bert_score), 1, 1e-5)


ROWS = {
    "static-wmd": Row(our_wmd, gensim_wmd, 10, 1e-5),
    "bertscore": against_bert_score(size=300),
    "bertscore-5-tokens": against_bert_score(size=1000, words=3),
    "bertscore-200-tokens": against_bert_score(size=30, words=160),
    "bertscore-command": Row(partial(command, ours=True), partial(command, ours=False), 1, tolerance=None),
    "score-two-cores": Row(our_score, on_one_core(our_score), 1.8, 1e-5, threads=2),
    "encoding": Row(our_encoding, padded_loop, 3, 1e-4),
    "encoding-two-cores": Row(our_encoding, on_one_core(our_encoding), 1.8, 1e-4, threads=2),
}
