"""Tokenizing, with each token's place in its text."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, fields
from functools import cached_property
from itertools import chain
from pathlib import Path

import numpy as np

from lmgeom.arrays import bounds_of, ranges
from lmgeom.encode.model import Model
from lmgeom.errors import InputError
from lmgeom.files import StrPath, atomic

SPECIAL = -1  # the word number of [CLS], [SEP] and their kind
_TEXTS_AT_ONCE = 4096  # the tokenizer's own objects are large


@dataclass(frozen=True)
class Tokens:
    """The tokens of many texts, end to end. Text `i` owns `bounds[i]:bounds[i + 1]` of each array."""

    ids: np.ndarray
    spans: np.ndarray  # (tokens, 2): start and end in the text, in characters
    words: np.ndarray  # the pieces of one word share a number
    bounds: np.ndarray

    def __len__(self) -> int:
        return len(self.bounds) - 1

    @cached_property
    def lengths(self) -> np.ndarray:
        return np.diff(self.bounds)

    def of(self, text: int) -> slice:
        return slice(self.bounds[text], self.bounds[text + 1])

    def take(self, texts: np.ndarray) -> "Tokens":
        lengths = self.lengths[texts]
        places = ranges(self.bounds[texts], lengths)
        return Tokens(self.ids[places], self.spans[places], self.words[places], bounds_of(lengths))

    def save(self, folder: StrPath) -> None:
        with atomic(folder) as draft:
            draft.mkdir()
            for field in fields(self):
                np.save(draft / field.name, getattr(self, field.name))

    @classmethod
    def load(cls, folder: StrPath) -> "Tokens":
        arrays = (np.load(Path(folder, f"{field.name}.npy"), mmap_mode="r") for field in fields(cls))
        return cls(*map(np.asarray, arrays))


class Tokenizer:
    """A model's tokenizer. It never cuts a text: callers compare `Tokens.lengths` with `limit`."""

    def __init__(self, model: Model) -> None:
        loaded = model.pretrained_tokenizer
        self.model, self._backend = model, loaded.backend_tokenizer
        self.unknown_id: int | None = loaded.unk_token_id
        self.start_id: int | None = loaded.bos_token_id
        self.limit: int = loaded.model_max_length
        if model.positions is not None and 0 < model.positions < self.limit:
            self.limit = model.positions - 2  # RoBERTa and its kin reserve two positions

    def __call__(self, texts: Sequence[str]) -> Tokens:
        ids, spans, words, lengths = [_integers([])], [_integers([])], [_integers([])], [0]
        for start in range(0, len(texts), _TEXTS_AT_ONCE):
            batch = self._backend.encode_batch(list(texts[start : start + _TEXTS_AT_ONCE]))
            ids.append(_integers(text.ids for text in batch))
            self._check_embedded(ids[-1])
            spans.append(_integers(chain.from_iterable(text.offsets for text in batch)))
            words.append(_integers([SPECIAL if w is None else w for w in text.word_ids] for text in batch))
            lengths.extend(map(len, batch))
        return Tokens(
            np.concatenate(ids),
            np.concatenate(spans).reshape(-1, 2),
            np.concatenate(words),
            np.cumsum(lengths),
        )

    def _check_embedded(self, ids: np.ndarray) -> None:
        """Only in use: published tokenizers often hold a few added tokens that the model never reads."""
        if self.model.embeddings and (highest := int(ids.max(initial=0))) >= self.model.embeddings:
            raise InputError(
                f"model {self.model.name!r} has {self.model.embeddings} embeddings, and none for its "
                f"tokenizer's token {highest}, {self._backend.id_to_token(highest)!r}. Save the tokenizer "
                "that it was trained with, or the model after resize_token_embeddings."
            )


def _integers(groups: Iterable[Iterable[int]]) -> np.ndarray:
    return np.fromiter(chain.from_iterable(groups), np.int32)
