"""The general distance beside sentence-transformers, with the same encoder."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from benchmarks.inputs import paws, prose
from benchmarks.row import Row
from lmgeom.paraphrase.methods.general import General

PAWS = partial(paws, size=1000)
SEARCHED = 10_000


def sentences(data: Path, count: int) -> list[str]:
    texts = dict.fromkeys(passage.text for passage in prose(data, 2 * count) if len(passage.text) < 500)
    return list(texts)[:count]


def distinct(data: Path) -> tuple[list[str], list[str]]:
    texts = sentences(data, 800)
    return texts[::2], texts[1::2]


def scorer() -> Any:
    from lmgeom import PairScorer

    loaded = PairScorer(General.usual_model, "general", device="cpu")
    loaded.score(["a warm start"], ["a cold start"])
    return loaded


def encode() -> Callable:
    from sentence_transformers import SentenceTransformer

    model = SentenceTransformer(General.usual_model, device="cpu")
    model.encode(["a warm start"])
    return partial(model.encode, normalize_embeddings=True)


def our_score(data: Path, pairs: Callable) -> Callable:
    return partial(scorer().score, *pairs(data))


def their_cosine(data: Path, pairs: Callable) -> Callable:
    vectors, sides = encode(), pairs(data)
    return lambda: 1 - np.vecdot(*map(vectors, sides))


def our_search(data: Path) -> Callable:
    return partial(scorer().nearest, sentences(data, SEARCHED), k=1)


def their_encoding(data: Path) -> Callable:
    return partial(encode(), sentences(data, SEARCHED))


def against_cosine(pairs: Callable, target: float) -> Row:
    return Row(partial(our_score, pairs=pairs), partial(their_cosine, pairs=pairs), target, tolerance=None)


ROWS = {
    "general-distinct": against_cosine(distinct, 1.2),
    "general-paws": against_cosine(PAWS, 3),
    "general-nearest": Row(our_search, their_encoding, 0.33, tolerance=None),
}
