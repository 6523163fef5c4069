"""Span vectors, nearest centroids and cohesion."""

import re
from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy as np

from benchmarks.inputs import BERT, prose
from benchmarks.row import CACHE, Row, on_one_core
from lmgeom.files import atomic

VECTORS, CLUSTERS = 100_000, 8_158  # the paper has as many clusters, and 963,407 vectors
REAL = CACHE / f"bert-{VECTORS}-tokens"


def occurrences(data: Path) -> tuple[list[str], np.ndarray]:
    """Sentences, and (sentence, start, end) for their links and the first use of each lower-case word."""
    passages, spans = prose(data, 6000)[::60], []
    for number, (text, links) in enumerate(passages):
        words = {match[0]: match.span() for match in reversed(list(re.finditer(r"\b[a-z]+\b", text)))}
        free = [
            span
            for span in words.values()
            if not any(link.start < span[1] and span[0] < link.end for link in links)
        ]
        spans += [(number, *span[:2]) for span in (*links, *free)]
    return [passage.text for passage in passages], np.array(spans)


def our_vectors(data: Path) -> Callable:
    from lmgeom.encode.forward import Encoder
    from lmgeom.encode.model import Model
    from lmgeom.encode.pooled import pool
    from lmgeom.encode.spans import SpanSubwords
    from lmgeom.encode.tokens import Tokenizer

    model = Model.fetch(BERT)
    tokenizer, encoder, (texts, spans) = Tokenizer(model), Encoder(model, "cpu"), occurrences(data)

    def work() -> np.ndarray:
        vectors = np.empty((len(spans), model.width), np.float32)
        inputs = SpanSubwords(tokenizer, texts, spans).inputs(np.arange(len(spans)))
        for places, means in pool(encoder, inputs, [12]):
            vectors[places] = means[12]
        return vectors

    return work


def pass_per_occurrence(data: Path) -> Callable:
    import torch
    from transformers import AutoModel, AutoTokenizer

    tokenizer, model, (texts, spans) = (
        AutoTokenizer.from_pretrained(BERT),
        AutoModel.from_pretrained(BERT),
        occurrences(data),
    )

    @torch.inference_mode()
    def work() -> np.ndarray:
        vectors = []
        for batch in torch.from_numpy(spans).split(8):
            inputs = tokenizer(
                [texts[i] for i in batch[:, 0]],
                padding=True,
                return_tensors="pt",
                return_offsets_mapping=True,
            )
            start, end = inputs.pop("offset_mapping").unbind(2)
            inside = ((start < batch[:, 2:]) & (end > batch[:, 1:2]))[:, :, None]
            vectors.append((model(**inputs).last_hidden_state * inside).sum(1) / inside.sum(1))
        return torch.cat(vectors).numpy()

    return work


def encode_corpus(data: Path) -> None:
    """BERT's last hidden state for Wikipedia's tokens, and the centroids of the commonest ones."""
    if REAL.exists():
        return
    from lmgeom.clusters.centroids import cluster_sums
    from lmgeom.encode.forward import Encoder
    from lmgeom.encode.model import Model
    from lmgeom.encode.store import unpad
    from lmgeom.encode.tokens import Tokenizer

    model = Model.fetch(BERT)
    texts = [passage.text for passage in prose(data, 45_000)[::10] if len(passage.text) < 400]
    tokens = Tokenizer(model)(texts)
    tokens = tokens.take(np.arange(np.searchsorted(tokens.bounds, VECTORS)))
    vectors = np.empty((len(tokens.ids), model.width), np.float32)
    for text, encoding in unpad(Encoder(model).run(tokens, [12]), tokens):
        vectors[tokens.of(text)] = encoding.states[12]
    sums, counts = cluster_sums(vectors, tokens.ids, tokens.ids.max() + 1)
    common = np.argsort(-counts, kind="stable")[:CLUSTERS]
    with atomic(REAL) as folder:
        folder.mkdir()
        np.save(folder / "vectors", vectors[:VECTORS])
        np.save(folder / "centroids", (sums[common] / counts[common, None]).astype(np.float32))


def points(shape: tuple[int, int, int] | None, dtype: type) -> tuple[np.ndarray, np.ndarray]:
    """The real vectors and centroids, or random ones: so many of each, in so many dimensions."""
    if shape is None:
        return np.load(REAL / "vectors.npy"), np.load(REAL / "centroids.npy")
    random, (vectors, centroids, width) = np.random.default_rng(0), shape
    return random.standard_normal((vectors, width), dtype), random.standard_normal((centroids, width), dtype)


def our_nearest(_: Path, shape: tuple | None = None, dtype: type = np.float32, **metric: str) -> Callable:
    from lmgeom import nearest_centroid

    return partial(nearest_centroid, *points(shape, dtype), device="cpu", **metric)


def sklearn_nearest(_: Path, shape: tuple | None = None, dtype: type = np.float32, **metric: str) -> Callable:
    from sklearn.metrics import pairwise_distances_argmin

    return partial(pairwise_distances_argmin, *points(shape, dtype), **metric)


def against_sklearn(*shape: int, **options: object) -> Row:
    return Row(
        partial(our_nearest, shape=shape, **options), partial(sklearn_nearest, shape=shape, **options), 1
    )


def one_huge_cluster() -> tuple[np.ndarray, np.ndarray]:
    random = np.random.default_rng(0)
    labels = np.append(np.zeros(100_000, int), np.arange(1, 501).repeat(20))
    centres = random.standard_normal((501, 768), np.float32)
    return centres[labels] + 8 * random.standard_normal((len(labels), 768), np.float32), labels


def our_cohesion(_: Path) -> Callable:
    from lmgeom import cohesion

    vectors, labels = one_huge_cluster()
    return lambda: cohesion(vectors, labels, device="cpu")["cohesion"].to_numpy()


def sklearn_cohesion(_: Path) -> Callable:
    from sklearn.metrics import pairwise_distances_argmin

    vectors, labels = one_huge_cluster()

    def work() -> np.ndarray:
        centroids = np.array(
            [vectors[labels == label].mean(axis=0, dtype=float) for label in np.unique(labels)], np.float32
        )
        return np.bincount(labels, pairwise_distances_argmin(vectors, centroids) == labels) / np.bincount(
            labels
        )

    return work


ROWS = {
    "span-vectors": Row(our_vectors, pass_per_occurrence, 10, 1e-3),
    "nearest": Row(our_nearest, sklearn_nearest, 5, prepare=encode_corpus),
    "nearest-isotropic": against_sklearn(30_000, CLUSTERS, 768),
    "nearest-cosine": against_sklearn(30_000, CLUSTERS, 768, metric="cosine", dtype=np.float64),
    "nearest-1-vector": against_sklearn(1, CLUSTERS, 768),
    "nearest-10-centroids": against_sklearn(100_000, 10, 768, dtype=np.float64),
    "nearest-2-dimensions": against_sklearn(1_000_000, 100, 2),
    "nearest-two-cores": Row(our_nearest, on_one_core(our_nearest), 1.8, threads=2, prepare=encode_corpus),
    "cohesion-huge-cluster": Row(our_cohesion, sklearn_cohesion, 1, 1e-4),
}
