"""Where static vectors come from: a file, memory, or a model's own word embeddings."""

import threading
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from lmgeom.encode.reading import Unread
from lmgeom.errors import InputError
from lmgeom.files import StrPath
from lmgeom.paraphrase.static import StaticVectors, fingerprint, lookups
from lmgeom.readers.vectors import read_vectors

if TYPE_CHECKING:
    from lmgeom.paraphrase.live import LiveModel

Vectors = StrPath | Mapping[str, np.ndarray]
MODEL_TABLE = "model"
_reading = threading.Lock()  # or two callers would drop each other's words


class WordSource:
    """Of a vector file, only the words asked for are ever held."""

    def __init__(self, vectors: Vectors, lowercase: bool) -> None:
        self.is_model_table = isinstance(vectors, str) and vectors == MODEL_TABLE
        self.file = None
        if isinstance(vectors, str | Path) and not self.is_model_table:
            self.file = Path(vectors).expanduser()
            if not self.file.is_file():
                raise InputError(f"there is no vector file {self.file}")
        # A gensim model keeps its vectors in `wv`.
        self._known = {} if isinstance(vectors, str | Path) else getattr(vectors, "wv", vectors)
        if not hasattr(self._known, "__getitem__") or isinstance(self._known, Sequence | np.ndarray):
            raise InputError(
                f"vectors must be a file or map words to vectors, not a {type(vectors).__name__}"
            )
        self._lowercase = lowercase
        self._asked: set[str] = set()
        self.expected: dict[
            str, list[float]
        ] = {}  # a scorer file's sample of the vectors that it was fitted on

    @property
    def name(self) -> str | None:
        """What a scorer file can find them by."""
        return MODEL_TABLE if self.is_model_table else str(self.file.resolve()) if self.file else None

    def for_texts(self, texts: Sequence[str], live: "LiveModel | None") -> StaticVectors:
        if self.is_model_table:
            assert live is not None and live.model is not None
            tokens, name_of = live.tokenizer(texts), live.model.pretrained_tokenizer.convert_ids_to_tokens
            unread = Unread.find(live.tokenizer, texts, tokens)
            return StaticVectors.from_tokens(tokens, live.encoder.word_table(), unread, name_of)
        wanted = lookups(texts, self._lowercase)
        with _reading:
            if self.file and (new := wanted.union(self.expected) - self._asked):
                self._known = {**self._known, **dict(zip(*read_vectors(self.file, new), strict=True))}
                self._asked |= new
        for word, values in self.expected.items():
            # A text file may have rounded them.
            if word not in self._known or not _agree(fingerprint(self._known[word]), values):
                raise InputError(
                    f"the scorer was fitted with other vectors than {self.file or 'these'}, in which "
                    f"{word!r} is missing or different. Give the same vectors, or fit again."
                )
        words = sorted(word for word in wanted if word in self._known)
        matrix: np.ndarray
        try:
            matrix = (
                np.array([self._known[word] for word in words], np.float32) if words else np.zeros((0, 1))
            )
        except (TypeError, ValueError):
            matrix = np.zeros(0)
        if matrix.ndim != 2 or not np.isfinite(matrix).all():
            raise InputError("vectors must map each word to a row of finite numbers, all of one length")
        return StaticVectors.from_words(texts, words, matrix, self._lowercase)


def _agree(found: list[float], stored: list[float]) -> bool:
    return found[0] == stored[0] and np.allclose(found, stored, rtol=1e-3, atol=1e-3)
