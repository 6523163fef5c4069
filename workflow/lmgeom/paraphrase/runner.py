"""Computing a recipe's terms straight from text, in bounded memory, with the model kept loaded."""

import threading
from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
from tqdm import tqdm

from lmgeom.encode.model import Model
from lmgeom.encode.store import Encoding, unpad
from lmgeom.encode.tokens import Tokenizer
from lmgeom.paraphrase.recipe import Recipe
from lmgeom.paraphrase.sentences import Columns, Sentences
from lmgeom.paraphrase.terms import Terms, concatenate
from lmgeom.paraphrase.word_source import Vectors, WordSource, is_model_table, model_table_vectors

if TYPE_CHECKING:
    from lmgeom.encode.forward import Encoder

_VALUES_AT_ONCE = 2**28  # float32 values of encodings held at a time: 1 GB
_SMALL_CHUNK_TOKENS = 2**12
_loading = threading.Lock()  # transformers changes global settings while it loads


class _Chunk(NamedTuple):
    pairs: list[int]
    values: int  # in its encodings


class Runner:
    def __init__(
        self, model: Model | None, vectors: Vectors | None, device: str, precision: str, threads: int | None
    ) -> None:
        self.model, self.precision, self._device, self._threads = model, precision, device, threads
        self._words = None if vectors is None or is_model_table(vectors) else WordSource(vectors)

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

            return Encoder(self.model, self._device, self.precision)

    def prepare(self, recipe: Recipe, pairs: Columns, place: str) -> Sentences:
        """Everything short of encoding, so that bad input is refused before the slow part."""
        sentences = Sentences.of(pairs)
        sentences.model = self.model
        if recipe.method.uses_model:
            sentences.tokenize(self.tokenizer, place)
        if self._words:
            sentences.static = self._words.for_texts(sentences.texts, recipe.lowercase)
        elif recipe.method.static:
            sentences.static = model_table_vectors(self.tokenizer, self.encoder, sentences.texts)
        return sentences

    def terms(self, recipe: Recipe, sentences: Sentences) -> Terms:
        if not recipe.method.uses_model or not len(sentences.pairs):
            return recipe.terms(sentences, sentences.pairs, self._threads)
        import torch

        from lmgeom.devices import map_on

        def score(chunk: _Chunk, threads: int | None) -> Terms:
            pairs = sentences.pairs[chunk.pairs]
            return recipe.terms(self.encoded(recipe, sentences, np.unique(pairs), threads), pairs, threads)

        if chunks := self._small_chunks(recipe, sentences):
            scored = map_on(
                self.encoder.device,
                lambda chunk: score(chunk, torch.get_num_threads()),
                chunks,
                self._threads,
            )
        else:
            chunks = list(self._chunks(recipe, sentences, np.inf))
            scored = (score(chunk, self._threads) for chunk in chunks)
        parts = []
        with tqdm(total=len(sentences.pairs), desc="scoring", unit="pair", delay=2, leave=False) as progress:
            for part in scored:
                parts.append(part)
                progress.update(len(part["reason"]))
        back = np.argsort(np.concatenate([chunk.pairs for chunk in chunks]))
        return {name: values[back] for name, values in concatenate(parts).items()}

    def encoded(
        self, recipe: Recipe, sentences: Sentences, texts: np.ndarray, threads: int | None = None
    ) -> Sentences:
        return replace(sentences, encodings=dict(self.encode(recipe, sentences, texts, threads)))

    def encode(
        self, recipe: Recipe, sentences: Sentences, texts: np.ndarray, threads: int | None = None
    ) -> Iterator[tuple[int, Encoding]]:
        assert sentences.tokens is not None
        tokens, on_gpu = sentences.tokens.take(texts), recipe.method.measures[0].kind == "anchored"
        batches = self.encoder.run(tokens, *self._needs(recipe), threads=threads or self._threads)
        for place, encoding in unpad(batches, tokens, leave_on_gpu=on_gpu):
            yield int(texts[place]), encoding

    def _needs(self, recipe: Recipe) -> tuple[list[int], int]:
        assert self.model is not None
        states = {self.model.hidden_state(s) for measure in recipe.method.measures for s in measure.states}
        return sorted(states), self.model.depth(recipe.heads)

    def _small_chunks(self, recipe: Recipe, sentences: Sentences) -> list[_Chunk]:
        """Chunks that each core can take from text to terms, or none if the pairs do not fall into many.

        No core then waits for another, and encodings are used while they are in the cache.
        """
        from lmgeom.devices import MOST_WORKERS

        assert sentences.tokens is not None
        least = 2 * MOST_WORKERS
        if (
            self.encoder.device.type != "cpu"
            or len(sentences.tokens.ids) <= (least - 1) * _SMALL_CHUNK_TOKENS
        ):
            return []
        chunks = list(self._chunks(recipe, sentences, _SMALL_CHUNK_TOKENS))
        small = MOST_WORKERS * max(chunk.values for chunk in chunks) <= _VALUES_AT_ONCE
        return chunks if small and len(chunks) >= least else []

    def _chunks(self, recipe: Recipe, sentences: Sentences, enough_tokens: float) -> Iterator[_Chunk]:
        """Runs of pairs whose encodings fit in memory. Those that share a sentence stay together."""
        assert self.model is not None and sentences.tokens is not None
        states, layers = self._needs(recipe)
        lengths = sentences.tokens.lengths
        sizes = (lengths * len(states) * self.model.width + lengths**2 * layers * self.model.heads).tolist()
        groups, pairs = sentences.groups(), sentences.pairs.tolist()
        # Groups of like length follow one another, so that little is padded.
        length = np.bincount(groups, lengths[sentences.pairs].sum(axis=1)) / np.bincount(groups)
        order = np.lexsort((*sentences.pairs.T[::-1], groups, length[groups]))
        starts_group = np.diff(groups[order], prepend=-1) != 0
        chunk: list[int] = []
        held: set[int] = set()
        values, tokens, counts = 0, 0, lengths.tolist()
        for pair, is_first in zip(order.tolist(), starts_group.tolist(), strict=True):
            if values > _VALUES_AT_ONCE or (is_first and tokens > enough_tokens):
                yield _Chunk(chunk, values)
                chunk, held, values, tokens = [], set(), 0, 0
            for text in pairs[pair]:
                if text not in held:
                    held.add(text)
                    values, tokens = values + sizes[text], tokens + counts[text]
            chunk.append(pair)
        yield _Chunk(chunk, values)
