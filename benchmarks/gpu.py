"""GPU timings, on a randomly initialised BERT-base, so that nothing has to be downloaded."""

import tempfile
import time
from collections.abc import Callable
from functools import partial

import numpy as np
import torch
from transformers import BertConfig, BertModel

from lmgeom import nearest_centroid
from lmgeom.arrays import bounds_of
from lmgeom.encode.forward import PRECISIONS, Encoder
from lmgeom.encode.model import Model
from lmgeom.encode.pooled import pool
from lmgeom.encode.spans import Inputs
from lmgeom.encode.tokens import Tokens

RANDOM = np.random.default_rng(0)


def best_of_three(work: Callable[[], object]) -> float:
    seconds = []
    for _ in range(3):
        started = time.perf_counter()
        work()
        torch.cuda.synchronize()
        seconds.append(time.perf_counter() - started)
    return min(seconds)


def sentences(count: int) -> Inputs:
    """Of 12 to 44 tokens, with a span on every other one."""
    lengths = RANDOM.integers(12, 45, count)
    ids = RANDOM.integers(1000, 30000, lengths.sum(), dtype=np.int32)
    tokens = Tokens(ids, np.zeros((len(ids), 2), np.int32), np.zeros_like(ids), bounds_of(lengths))
    first = np.concatenate([np.arange(1, length - 1, 2) for length in lengths])
    return Inputs(tokens, np.repeat(np.arange(count), (lengths - 1) // 2), first, first + 1)


def pooled(encoder: Encoder, inputs: Inputs) -> np.ndarray:
    """Every vector reaches the host; those of the first batch are kept."""
    batches = (means[12] for _, means in pool(encoder, inputs, [12]))
    first = next(batches).copy()
    for _ in batches:
        pass
    return first


def time_encoding(model: Model) -> None:
    inputs, exact = sentences(30_000), None
    for precision in PRECISIONS:
        work = partial(pooled, Encoder(model, "cuda", precision), inputs)
        vectors = work()
        exact = vectors if exact is None else exact
        rate, error = (
            len(inputs.tokens.ids) / best_of_three(work),
            np.linalg.norm(vectors - exact) / np.linalg.norm(exact),
        )
        print(f"ids to pooled vectors on the host, {precision}: {rate:,.0f} tokens/s, off by {error:.1e}")


def time_nearest_centroid(count: int = 963_407, clusters: int = 8_158) -> None:
    """Clusters so wide that many vectors stray, with a decaying spectrum like a real model's."""
    draw = partial(torch.randn, device="cuda", generator=torch.Generator("cuda").manual_seed(0))
    spectrum = torch.arange(1, 769, device="cuda") ** -0.5
    centroids = draw(clusters, 768) * spectrum
    vectors = centroids[torch.arange(count) % clusters] + 2 * draw(count, 768) * spectrum
    expected = torch.cat(
        [torch.cdist(part.double(), centroids.double()).argmin(1) for part in vectors.split(50_000)]
    )
    for place, arrays in (
        ("GPU", (vectors, centroids)),
        ("host", (vectors.cpu().numpy(), centroids.cpu().numpy())),
    ):
        search = partial(nearest_centroid, *arrays, device="cuda")
        assert np.array_equal(search(), expected.cpu())
        seconds = best_of_three(search)
        print(f"nearest centroid, {count:,} × {clusters:,} × 768, from the {place}: {seconds:.3f} s")


if __name__ == "__main__":
    print(torch.cuda.get_device_name(), "with torch", torch.__version__)
    with tempfile.TemporaryDirectory() as folder:
        torch.manual_seed(0)
        BertModel(BertConfig()).save_pretrained(folder)
        time_encoding(Model.fetch(folder))
    time_nearest_centroid()
