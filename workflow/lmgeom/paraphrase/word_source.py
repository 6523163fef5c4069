"""Where static vectors come from: a file, memory, or a model's own word embeddings."""

import threading
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from lmgeom.encode.tokens import Tokenizer
from lmgeom.errors import InputError
from lmgeom.files import StrPath
from lmgeom.paraphrase.static import StaticVectors, lookups
from lmgeom.readers.vectors import read_vectors

if TYPE_CHECKING:
    from lmgeom.encode.forward import Encoder

Vectors = StrPath | Mapping[str, np.ndarray]
_reading = threading.Lock()  # or two callers would drop each other's words


def is_model_table(vectors: object) -> bool:
    return isinstance(vectors, str) and vectors == "model"


class WordSource:
    """A vector file, of which only the words asked for are ever held, or vectors already in memory."""

    def __init__(self, vectors: Vectors) -> None:
        self._file = Path(vectors).expanduser() if isinstance(vectors, str | Path) else None
        if self._file and not self._file.is_file():
            raise InputError(f"there is no vector file {self._file}")
        self._known = {} if isinstance(vectors, str | Path) else vectors
        self._asked: set[str] = set()

    def for_texts(self, texts: Sequence[str], lowercase: bool) -> StaticVectors:
        texts = [text.lower() for text in texts] if lowercase else texts
        wanted = lookups(texts)
        with _reading:
            if self._file and (new := wanted - self._asked):
                self._known = {**self._known, **dict(zip(*read_vectors(self._file, new), strict=True))}
                self._asked |= new
        words = sorted(word for word in wanted if word in self._known)
        matrix = np.array([self._known[word] for word in words], np.float32) if words else np.zeros((0, 1))
        if matrix.ndim != 2 or not np.isfinite(matrix).all():
            raise InputError("vectors must map each word to a row of finite numbers")
        return StaticVectors.from_words(texts, words, matrix)


def model_table_vectors(tokenizer: Tokenizer, encoder: "Encoder", texts: Sequence[str]) -> StaticVectors:
    return StaticVectors.from_tokens(tokenizer(texts), encoder.word_table(), tokenizer.unknown_id)
