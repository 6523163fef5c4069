"""Keeping many texts' arrays in a temporary file, so that memory does not grow with their number."""

import mmap
import tempfile
import threading
from collections.abc import Iterable, Iterator, Mapping
from typing import IO, Any, NamedTuple

import numpy as np

from lmgeom.errors import InputError

_ALIGNMENT = 64


class _Place(NamedTuple):
    offset: int
    shape: tuple[int, ...]
    dtype: np.dtype


class Shelf(Mapping[int, Any]):
    """A text's number -> a named tuple of arrays, or of dicts of them. Fill it first, then read it."""

    def __init__(self, file: IO[bytes]) -> None:
        self._file, self._lock = file, threading.Lock()
        self._records: dict[int, Any] = {}
        self._mapped: mmap.mmap | None = None

    def update(self, items: Iterable[tuple[int, Any]]) -> None:
        with self._lock:
            try:
                for text, record in items:
                    self._records[text] = type(record)(*map(self._write, record))
                self._file.flush()
            except OSError as error:
                raise InputError(
                    f"Cannot keep the texts' encodings in {tempfile.gettempdir()} ({error.strerror}, after "
                    f"{len(self._records):,} texts). Set TMPDIR to a folder with more room."
                ) from error

    def __getitem__(self, text: int) -> Any:
        with self._lock:
            # A private mapping is writable, so compiled code takes it for the same type as any array.
            self._mapped = self._mapped or mmap.mmap(self._file.fileno(), 0, access=mmap.ACCESS_COPY)
        record = self._records[text]
        return type(record)(*map(self._read, record))

    def __iter__(self) -> Iterator[int]:
        return iter(self._records)

    def __len__(self) -> int:
        return len(self._records)

    def _write(self, value: Any) -> Any:
        if isinstance(value, dict):
            return {key: self._write(part) for key, part in value.items()}
        array = np.ascontiguousarray(value.cpu() if hasattr(value, "cpu") else value)
        place = _Place(self._file.tell(), array.shape, array.dtype)
        self._file.writelines([array.tobytes(), bytes(-array.nbytes % _ALIGNMENT or _ALIGNMENT)])
        return place

    def _read(self, place: Any) -> Any:
        if isinstance(place, dict):
            return {key: self._read(part) for key, part in place.items()}
        return np.ndarray(place.shape, place.dtype, self._mapped, place.offset)
