"""Opening a file that may be compressed, so that damage is reported by file and position."""

import bz2
import gzip
import io
import lzma
import sys
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, BinaryIO, NamedTuple

from lmgeom.errors import InputError
from lmgeom.files import StrPath, is_standard_stream

_DAMAGE = (EOFError, OSError, lzma.LZMAError, zlib.error, zipfile.BadZipFile)


class Inflater(NamedTuple):
    """A gzip library. The usual one is zlib, which tells the very byte at which damage starts."""

    open: Callable[[Path], Any]
    error: type[Exception]


_ZLIB = Inflater(gzip.open, zlib.error)


def _open_only_member(path: Path) -> Any:
    with zipfile.ZipFile(path) as archive:
        # The macOS archiver adds a folder of metadata beside the user's file.
        names = [name for name in archive.namelist() if not name.endswith("/") and "__MACOSX/" not in name]
        if len(names) != 1:
            raise InputError(
                f"{path} holds {len(names)} files ({', '.join(names[:5])}). Unpack the one you want."
            )
        return archive.open(names[0])


_OPENERS: dict[str, Callable[[Path], Any]] = {
    ".bz2": bz2.open,
    ".xz": lzma.open,
    ".zip": _open_only_member,
}


class _Unpacked(io.RawIOBase):
    """Translates the decompressor's errors, and no error of the code that consumes the bytes."""

    def __init__(self, stream: io.BufferedIOBase, path: Path, error: type[Exception]) -> None:
        self._stream, self._path, self._position, self._damage = stream, path, 0, (*_DAMAGE, error)

    def readable(self) -> bool:
        return True

    def tell(self) -> int:
        return self._position

    def readinto(self, buffer: Any) -> int:
        try:
            count = self._stream.readinto1(buffer)
        except self._damage as error:
            raise InputError(
                f"{self._path} is truncated or corrupt after {self._position:,} unpacked bytes ({error}). "
                f"Download or copy it again, and check that it is a {self._path.suffix} file."
            ) from error
        self._position += count
        return count


@contextmanager
def open_bytes(path: StrPath, inflater: Inflater = _ZLIB) -> Iterator[BinaryIO]:
    """Yield the buffered content of a plain, .gz, .bz2 or .xz file, or of a .zip holding one file.

    "-" is standard input.
    """
    path = Path(path)
    if is_standard_stream(path):
        yield sys.stdin.buffer if sys.stdin else io.BytesIO()
        return
    if path.name.lower().endswith((".tar", ".tgz", ".tar.gz", ".tar.bz2", ".tar.xz")):
        raise InputError(f"{path} is a tar archive. Unpack the file you want.")
    opener = (_OPENERS | {".gz": inflater.open}).get(path.suffix.lower())
    try:
        stream = opener(path) if opener else path.open("rb")
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}. Check the path.") from error
    except (zipfile.BadZipFile, RuntimeError) as error:  # RuntimeError: a password, or an unknown method
        raise InputError(f"{path} is not a whole, readable zip file ({error}). Get it again.") from error
    with stream:
        yield io.BufferedReader(_Unpacked(stream, path, inflater.error), 1 << 18) if opener else stream


def read_bytes(path: StrPath, limit: int = 1 << 26) -> bytes:
    """The whole unpacked content of a small file, such as a scorer's."""
    with open_bytes(path) as stream:
        content = stream.read(limit + 1)
    if len(content) > limit:
        raise InputError(f"{path} holds more than {limit:,} bytes. Check that it is the right file.")
    return content
