"""A model kept loaded, which encodes sentences as they are wanted, in bounded memory."""

import threading
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple, TypeVar

import numpy as np

from lmgeom.encode.model import Model
from lmgeom.encode.store import Encoding, unpad
from lmgeom.encode.tokens import Tokenizer
from lmgeom.paraphrase.sentences import Sentences
from lmgeom.progress import bar
from lmgeom.readers.pair_groups import linked_groups

if TYPE_CHECKING:
    from lmgeom.encode.forward import Encoder

Result = TypeVar("Result")
_VALUES_AT_ONCE = 2**28  # float32 values of encodings held at a time: 1 GB
_COPIES = 3  # of a long text's attention, between its layer and its chunk
_SMALL_CHUNK_TOKENS = 2**12
_loading = threading.Lock()  # transformers changes global settings while it loads


class _Chunk(NamedTuple):
    rows: list[int]
    values: int  # in its encodings


class LiveModel:
    def __init__(self, model: Model | None, device: str, precision: str, threads: int | None) -> None:
        self.model, self.device, self.precision, self.threads = model, device, precision, threads

    @cached_property
    def tokenizer(self) -> Tokenizer:
        assert self.model is not None
        with _loading:
            return Tokenizer(self.model)

    @cached_property
    def encoder(self) -> "Encoder":
        assert self.model is not None
        with _loading:
            from lmgeom.encode.forward import Encoder

            return Encoder(self.model, self.device, self.precision)

    def encode(
        self,
        sentences: Sentences,
        texts: np.ndarray,
        states: list[int],
        depth: int,
        threads: int | None = None,
    ) -> Iterator[tuple[int, Encoding]]:
        """Each text's number, with these hidden states and the attention of the first `depth` layers."""
        assert sentences.tokens is not None
        tokens = sentences.tokens.take(texts)
        batches = self.encoder.run(tokens, states, depth, threads=threads or self.threads)
        for place, encoding in unpad(batches, tokens, leave_on_gpu=True):
            yield int(texts[place]), encoding

    def in_chunks(
        self,
        work: Callable[[Sentences, np.ndarray, int | None], Result],
        sentences: Sentences,
        pairs: np.ndarray,
        states: list[int],
        depth: int,
    ) -> Iterator[tuple[np.ndarray, Result]]:
        """Some rows of `pairs` at a time, with `work(their encoded sentences, those pairs, threads)`."""
        import torch

        from lmgeom.devices import MOST_WORKERS, map_on

        def run(chunk: _Chunk, threads: int | None) -> Result:
            some = pairs[chunk.rows]
            encodings = dict(self.encode(sentences, np.unique(some), states, depth, threads))
            return work(replace(sentences, encodings=encodings, live=None), some, threads)

        assert self.model is not None and sentences.tokens is not None
        lengths, device = sentences.tokens.lengths, self.encoder.device
        sizes = lengths * len(states) * self.model.width + lengths**2 * len(self.model.head_labels(depth))
        # Where pairs fall into many small chunks, each core takes its own from text to terms. No core
        # then waits for another, and encodings are used while they are in the cache.
        chunks, least, tokens = [], MOST_WORKERS // 2, lengths[np.unique(pairs)].sum()
        if device.type == "cpu" and tokens > least * _SMALL_CHUNK_TOKENS:
            even_count = MOST_WORKERS * np.ceil(tokens / (MOST_WORKERS * _SMALL_CHUNK_TOKENS))
            chunks = list(_chunks(sentences, pairs, sizes, tokens / even_count))
        if len(chunks) >= least and MOST_WORKERS * max(chunk.values for chunk in chunks) <= _VALUES_AT_ONCE:
            results = map_on(device, lambda chunk: run(chunk, torch.get_num_threads()), chunks, self.threads)
        else:
            chunks = list(_chunks(sentences, pairs, sizes, np.inf))
            results = (run(chunk, self.threads) for chunk in chunks)
        with bar("scoring", "pair", total=len(pairs)) as progress:
            for result, chunk in zip(results, chunks, strict=True):
                yield np.array(chunk.rows), result
                progress.update(len(chunk.rows))


def _chunks(
    sentences: Sentences, pairs: np.ndarray, sizes: np.ndarray, enough_tokens: float
) -> Iterator[_Chunk]:
    """Runs of pairs whose encodings fit in memory. Those that share a sentence stay together."""
    assert sentences.tokens is not None
    pairs, lengths, texts = (
        np.sort(pairs, axis=1),
        sentences.tokens.lengths,
        np.array(sentences.texts, object),
    )
    groups = linked_groups(dict(zip(("sentence1", "sentence2"), texts[pairs.T], strict=True)))
    # Groups of like length follow one another, so that little is padded.
    length = np.bincount(groups, lengths[pairs].sum(axis=1)) / np.bincount(groups)
    order = np.lexsort((*pairs.T[::-1], groups, length[groups]))
    starts_group = np.diff(groups[order], prepend=-1) != 0
    rows: list[int] = []
    held: set[int] = set()
    values, tokens, counts, size, sides = 0, 0, lengths.tolist(), sizes.tolist(), pairs.tolist()
    for row, is_first in zip(order.tolist(), starts_group.tolist(), strict=True):
        added = sum(size[text] for text in sides[row] if text not in held)
        if rows and (_COPIES * (values + added) > _VALUES_AT_ONCE or (is_first and tokens > enough_tokens)):
            yield _Chunk(rows, values)
            rows, held, values, tokens = [], set(), 0, 0
        for text in sides[row]:
            if text not in held:
                held.add(text)
                values, tokens = values + size[text], tokens + counts[text]
        rows.append(row)
    yield _Chunk(rows, values)
