"""Files that a user names for output: one guard before the work, and one way to write them after it."""

import bz2
import errno
import gzip
import io
import lzma
import os
import select
import shutil
import signal
import stat
import sys
import tempfile
import zipfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO, Any

from lmgeom.errors import InputError
from lmgeom.files import StrPath, atomic, is_standard_stream

_Identity = tuple[int, int]  # device and inode, which every alias of a file shares


def check_outputs(outputs: Iterable[StrPath | None], inputs: Iterable[StrPath | None]) -> None:
    """Refuse an output that is or lies in an input, that is given twice, or that cannot be written.

    "-" is standard input or output. An input that is None or names no file is passed over. An output of
    None may or may not stand for standard output, so it is compared with the inputs only.
    """
    sources = [source for source in inputs if source]
    seen: dict[object, StrPath] = {}
    for output in outputs:
        with _naming_failure(output):
            for source in sources:
                if _would_change(source, output):
                    raise InputError(
                        f"{_name(output)} would overwrite or change the input {source}. "
                        "Write the output elsewhere."
                    )
            if output is None:
                continue
            place = _identity(output, sys.stdout) or os.path.realpath(output)
            if place in seen:
                raise InputError(
                    f"{_name(seen[place])} and {_name(output)} are the same. Give each output its own file."
                )
            seen[place] = output
            if not is_standard_stream(output):
                _check_writable(_reached(output))


def write_output(content: bytes, target: StrPath | None) -> None:
    """Write to standard output (None or "-") or through any path, compressed if its name says so.

    A regular file ends up whole, or as it was. `readers.compressed.read_bytes` reads it back.
    """
    with _naming_failure(target):
        if target is None or is_standard_stream(target):
            return _write_standard_output(content)
        content, path = _compressed(content, Path(target)), _reached(target)
        if not path.exists():
            _replace(content, path)
        elif not path.is_file():
            with path.open("wb", buffering=0) as stream:
                _write_all(content, stream)
        elif _identity(path) == _identity("-", sys.stdout):  # the shell has it open, perhaps to append
            _write_standard_output(content)
        elif _is_replaceable(path):
            _replace(content, path)
        else:
            _overwrite(content, path)


def _name(output: StrPath | None) -> str:
    return "standard output" if is_standard_stream(output) else str(output)


@contextmanager
def _naming_failure(output: StrPath | None) -> Iterator[None]:
    try:
        yield
    except BrokenPipeError:  # the reader has all that it wants, as `head` does
        raise SystemExit(128 + signal.SIGPIPE) from None
    except OSError as error:
        raise InputError(f"Cannot write {_name(output)}: {error.strerror}. Choose another place.") from error


def _reached(path: StrPath) -> Path:
    """A path that exists as it stands, or else where it leads: "absent/../name" leads to "name"."""
    return Path(path if os.path.exists(path) else os.path.realpath(path))


def _identity(path: StrPath | None, standard: Any = None) -> _Identity | None:
    """None for what does not exist, and for a terminal or other device, which writing does not use up."""
    try:
        status = os.fstat(standard.fileno()) if is_standard_stream(path) else _reached(str(path)).stat()
    except (OSError, ValueError, AttributeError):  # the last two: a stream that is closed, or in memory
        return None
    return (
        None
        if stat.S_ISCHR(status.st_mode) or stat.S_ISSOCK(status.st_mode)
        else (status.st_dev, status.st_ino)
    )


def _would_change(source: StrPath, output: StrPath | None) -> bool:
    source = os.path.expanduser(source)
    written = _identity(output, sys.stdout)
    if is_standard_stream(source) or not os.path.isdir(source):
        return written is not None and written == _identity(source, sys.stdin)
    if is_standard_stream(output):  # the shell has made this file already, and it holds nothing to lose
        return False
    folders = Path(os.path.realpath(str(output))).parents
    return _identity(source) in map(_identity, folders) or (
        written is not None and written in _within(source)
    )


def _within(folder: str) -> set[_Identity | None]:
    """All that a folder holds or links to, as a model's folder links into the hub's cache."""
    found = {_identity(folder)}
    for parent, folders, files in os.walk(folder, followlinks=True):
        folders[:] = [name for name in folders if _identity(Path(parent, name)) not in found]
        found.update(_identity(Path(parent, name)) for name in folders + files)
    return found


def _check_writable(path: Path) -> None:
    try:
        mode = path.stat().st_mode
    except FileNotFoundError:
        folder = next(parent for parent in path.parents if parent.exists())
        tempfile.TemporaryFile(dir=folder).close()
        return
    if stat.S_ISDIR(mode):
        raise OSError(errno.EISDIR, os.strerror(errno.EISDIR))
    if not os.access(path, os.W_OK):  # not by opening it, which would end the wait of a FIFO's reader
        raise OSError(errno.EACCES, os.strerror(errno.EACCES))


def _compressed(content: bytes, path: Path) -> bytes:
    match path.suffix.lower():
        case ".gz":
            return gzip.compress(content, compresslevel=6, mtime=0)
        case ".bz2":
            return bz2.compress(content)
        case ".xz":
            return lzma.compress(content)
        case ".zip":
            packed = io.BytesIO()
            with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
                archive.writestr(path.stem, content)
            return packed.getvalue()
    return content


def _write_standard_output(content: bytes) -> None:
    if sys.stdout is None:
        raise OSError(errno.EBADF, "it is closed")
    sys.stdout.flush()
    # Past Python's buffer, which would keep what failed and fail again at exit.
    _write_all(content, getattr(sys.stdout.buffer, "raw", sys.stdout.buffer))


def _write_all(content: bytes, stream: IO[bytes]) -> None:
    """An unbuffered stream may take only a part, or nothing if it does not block."""
    rest = memoryview(content)
    while rest:
        if count := stream.write(rest):
            rest = rest[count:]
        else:
            select.select([], [stream], [])


def _is_replaceable(path: Path) -> bool:
    """Whether a new file can stand in for this one: no other name, owner or mount is tied to it."""
    status, folder = path.stat(), path.resolve().parent
    return (
        status.st_nlink == 1
        and status.st_uid == os.geteuid()
        and status.st_dev == folder.stat().st_dev
        and os.access(folder, os.W_OK)
        and os.access(path, os.W_OK)
    )


def _replace(content: bytes, path: Path) -> None:
    with atomic(os.path.realpath(path)) as draft:
        draft.write_bytes(content)
        with suppress(FileNotFoundError):
            with suppress(PermissionError):
                os.chown(draft, -1, path.stat().st_gid)
            shutil.copymode(path, draft)


def _overwrite(content: bytes, path: Path) -> None:
    with path.open("r+b", buffering=0) as stream:
        before = stream.read()
        stream.seek(0)
        try:
            _write_all(content, stream)
        except BaseException:
            spoilt = stream.tell()
            stream.truncate(len(before))
            stream.seek(0)
            _write_all(before[:spoilt], stream)
            raise
        stream.truncate()
