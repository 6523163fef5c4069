"""Computing a recipe's terms straight from text, in bounded memory, with the model kept loaded."""

from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd
from tqdm import tqdm

from lmgeom.encode.model import Model
from lmgeom.encode.store import Encoding, unpad
from lmgeom.encode.tokens import Tokenizer
from lmgeom.paraphrase.recipe import Recipe
from lmgeom.paraphrase.sentences import Sentences
from lmgeom.paraphrase.static import StaticVectors
from lmgeom.paraphrase.terms import Terms, concatenate
from lmgeom.paraphrase.word_source import Vectors, WordSource, is_model_table

if TYPE_CHECKING:
    from lmgeom.encode.forward import Encoder

_VALUES_AT_ONCE = 2**28  # float32 values of encodings held at a time: 1 GB


class Runner:
    def __init__(
        self, model: Model | None, vectors: Vectors | None, device: str, precision: str, threads: int | None
    ) -> None:
        self.model, self.precision, self._device, self._threads = model, precision, device, threads
        self._words = None if vectors is None or is_model_table(vectors) else WordSource(vectors)

    @cached_property
    def tokenizer(self) -> Tokenizer:
        assert self.model is not None
        return Tokenizer(self.model)

    @cached_property
    def encoder(self) -> "Encoder":
        from lmgeom.encode.forward import Encoder

        assert self.model is not None
        return Encoder(self.model, self._device, self.precision, self._threads)

    def prepare(self, recipe: Recipe, pairs: pd.DataFrame, place: str) -> Sentences:
        """Everything short of encoding, so that bad input is refused before the slow part."""
        sentences = Sentences.of(pairs)
        sentences.model = self.model
        if recipe.method.uses_model:
            sentences.tokenize(self.tokenizer, place)
        if self._words:
            sentences.static = self._words.for_texts(sentences.texts, recipe.lowercase)
        elif recipe.method.static:
            sentences.static = StaticVectors.from_tokens(
                self.tokenizer(sentences.texts), self.encoder.word_table(), self.tokenizer.unknown_id
            )
        return sentences

    def terms(self, recipe: Recipe, sentences: Sentences) -> Terms:
        if not recipe.method.uses_model or not len(sentences.pairs):
            return recipe.terms(sentences, sentences.pairs, self._threads)
        chunks = list(self._chunks(recipe, sentences))
        parts = []
        for chunk in tqdm(chunks, desc="scoring", unit="part", disable=len(chunks) == 1, leave=False):
            pairs = sentences.pairs[chunk]
            parts.append(
                recipe.terms(self.encoded(recipe, sentences, np.unique(pairs)), pairs, self._threads)
            )
        back = np.argsort(np.concatenate(chunks))
        return {name: values[back] for name, values in concatenate(parts).items()}

    def encoded(self, recipe: Recipe, sentences: Sentences, texts: np.ndarray) -> Sentences:
        return replace(sentences, encodings=dict(self.encode(recipe, sentences, texts)))

    def encode(
        self, recipe: Recipe, sentences: Sentences, texts: np.ndarray
    ) -> Iterator[tuple[int, Encoding]]:
        assert sentences.tokens is not None
        tokens = sentences.tokens.take(texts)
        batches = self.encoder.run(tokens, *self._needs(recipe))
        for place, encoding in unpad(
            batches, tokens, leave_on_gpu=recipe.method.measures[0].kind == "anchored"
        ):
            yield int(texts[place]), encoding

    def _needs(self, recipe: Recipe) -> tuple[list[int], int]:
        assert self.model is not None
        states = {self.model.hidden_state(s) for measure in recipe.method.measures for s in measure.states}
        return sorted(states), self.model.depth(recipe.heads)

    def _chunks(self, recipe: Recipe, sentences: Sentences) -> Iterator[list[int]]:
        """Pair numbers, in runs whose encodings fit in memory. Pairs that share a sentence stay together."""
        assert self.model is not None and sentences.tokens is not None
        states, layers = self._needs(recipe)
        lengths = sentences.tokens.lengths
        sizes = (lengths * len(states) * self.model.width + lengths**2 * layers * self.model.heads).tolist()
        chunk: list[int] = []
        held: set[int] = set()
        used, pairs = 0, sentences.pairs.tolist()
        for pair in np.lexsort((*sentences.pairs.T[::-1], sentences.groups())).tolist():
            if used > _VALUES_AT_ONCE:
                yield chunk
                chunk, held, used = [], set(), 0
            used += sum(sizes[text] for text in set(pairs[pair]) - held)
            held.update(pairs[pair])
            chunk.append(pair)
        yield chunk
