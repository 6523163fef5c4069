"""One part of a MediaWiki dump, read without unpacking the rest.

A multistream dump is many bz2 streams end to end, each of which unpacks alone. A part takes the streams
that start in its share of the file, and owns the pages that start in them. Plain XML splits at any byte.
"""

import bz2
import io
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any, BinaryIO

from lmgeom.errors import InputError
from lmgeom.files import StrPath

_STREAM_START = re.compile(rb"BZh[1-9]1AY&SY")
_PAGE, _END = b"<page>", b"</mediawiki>"  # in a page's text, "<" is escaped
_BLOCK = 1 << 16
_LOOK_AHEAD = 1 << 22  # for the first page, and for the second stream


def can_split(path: StrPath) -> bool:
    path = Path(path)
    try:
        if path.suffix.lower() not in (".xml", ".bz2") or not path.is_file():
            return False
        with path.open("rb") as file:
            has_parts = not _is_packed(path) or _STREAM_START.search(file.read(_LOOK_AHEAD), 1)
        return bool(has_parts and _header(path))
    except (OSError, InputError):  # reading it whole will say what is wrong
        return False


def open_part(path: StrPath, part: int, parts: int) -> BinaryIO:
    """A whole dump in itself: the header, and this part's pages."""
    return io.BufferedReader(_Joined(_document(Path(path), part, parts)), _BLOCK)


def _is_packed(path: Path) -> bool:
    return path.suffix.lower() == ".bz2"


def _header(path: Path) -> bytes:
    held = b""
    for chunk, _ in _chunks(path, 0, 0):
        header, found, _rest = (held := held + chunk).partition(_PAGE)
        if found or len(held) > _LOOK_AHEAD:
            return header if found else b""
    return b""


def _document(path: Path, part: int, parts: int) -> Iterator[bytes]:
    yield _header(path)
    size, held, own, begun = path.stat().st_size, b"", 0, False  # the first `own` bytes held are this part's
    for chunk, is_own in _chunks(path, size * part // parts, size * (part + 1) // parts):
        held += chunk
        own = len(held) if is_own else own
        if not begun and (first := held.find(_PAGE)) >= 0:
            held, own, begun = held[first:], max(own - first, 0), True
        if (others := held.find(_PAGE, own)) >= 0:
            yield held[:others] + _END
            return
        cut = max(len(held) - len(_PAGE), 0)  # a tag may lie across two chunks
        yield held[:cut] if begun else b""
        held, own = held[cut:], max(own - cut, 0)
    yield held if begun else _END


def _chunks(path: Path, start: int, end: int) -> Iterator[tuple[bytes, bool]]:
    """The text from `start` to the file's end, and whether each chunk's stream starts before `end`."""
    with path.open("rb") as file:
        if _is_packed(path):
            file.seek(_next_stream(file, start) if start else 0)
            while file.peek(1):
                is_own = file.tell() < end
                yield from ((chunk, is_own) for chunk in _one_stream(file, path))
        else:
            place = file.seek(start)
            while chunk := file.read(min(_BLOCK, end - place) if place < end else _BLOCK):
                yield chunk, place < end
                place += len(chunk)


def _next_stream(file: BinaryIO, place: int) -> int:
    while True:
        file.seek(place)
        block = file.read(_BLOCK + 9)  # so that the ten bytes of a start are never cut
        if found := _STREAM_START.search(block):
            return place + found.start()
        if len(block) <= _BLOCK:
            return place + len(block)
        place += _BLOCK


def _one_stream(file: BinaryIO, path: Path) -> Iterator[bytes]:
    """Not by `bz2.open`, which takes a damaged stream for the file's end."""
    unpacker = bz2.BZ2Decompressor()
    try:
        while not unpacker.eof:
            packed = file.read(_BLOCK) if unpacker.needs_input else b""
            if unpacker.needs_input and not packed:
                raise OSError("it ends within a stream")
            yield unpacker.decompress(packed, 4 * _BLOCK)
    except OSError as error:
        raise InputError(
            f"{path} is truncated or corrupt within its first {file.tell():,} bytes ({error}). "
            "Download or copy it again."
        ) from error
    file.seek(-len(unpacker.unused_data), io.SEEK_CUR)


class _Joined(io.RawIOBase):
    def __init__(self, chunks: Iterator[bytes]) -> None:
        self._chunks, self._chunk = filter(None, chunks), memoryview(b"")

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        chunk = self._chunk or memoryview(next(self._chunks, b""))
        count = min(len(buffer), len(chunk))
        buffer[:count], self._chunk = chunk[:count], chunk[count:]
        return count
