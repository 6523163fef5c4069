"""Taking one member out of a zip or tar archive. No path in the archive is ever used."""

import io
import lzma
import posixpath
import shutil
import tarfile
import zipfile
import zlib
from pathlib import Path
from typing import IO

from lmgeom.errors import InputError
from lmgeom.files import StrPath, atomic

_BLOCK = 1 << 20
_DAMAGE = (tarfile.TarError, zipfile.BadZipFile, EOFError, zlib.error, lzma.LZMAError, RuntimeError, OSError)


def extract(archive: StrPath, member: str, target: StrPath) -> None:
    if not Path(archive).is_file():
        raise InputError(f"Cannot read {archive}: no such file. Check the path.")
    with atomic(target) as draft, draft.open("wb") as output:
        if (names := _copy(archive, posixpath.normpath(member), output)) is not None:
            raise InputError(f"{archive} has no member {member!r}. It holds: {', '.join(names[:20])}.")


def check_whole(archive: StrPath) -> None:
    _copy(archive, "", io.BytesIO())


def _copy(archive: StrPath, member: str, output: IO[bytes]) -> list[str] | None:
    """Copy the member, or return the names of the files that are there instead."""
    try:
        with open(archive, "rb") as stream:
            copy = _copy_from_zip if stream.peek(2).startswith(b"PK") else _copy_from_tar
            return copy(stream, member, output)
    except _DAMAGE as error:
        if isinstance(error, OSError) and error.errno:  # the disk's fault; decompressors set no number
            raise
        reason = str(error).partition(":\n")[0]
        raise InputError(f"{archive} is not a whole zip or tar archive ({reason}). Get it again.") from error


def _copy_from_zip(stream: IO[bytes], member: str, output: IO[bytes]) -> list[str] | None:
    with zipfile.ZipFile(stream) as archive:
        files = {posixpath.normpath(info.filename): info for info in archive.infolist() if not info.is_dir()}
        if member not in files:
            return list(files)
        with archive.open(files[member]) as source:
            shutil.copyfileobj(source, output, _BLOCK)
    return None


def _copy_from_tar(stream: IO[bytes], member: str, output: IO[bytes]) -> list[str] | None:
    names = []
    with tarfile.open(fileobj=stream) as archive:
        for info in filter(tarfile.TarInfo.isfile, archive):
            names.append(posixpath.normpath(info.name))
            if names[-1] == member and (source := archive.extractfile(info)):
                shutil.copyfileobj(source, output, _BLOCK)
                while archive.fileobj.read(_BLOCK):  # gzip checks the bytes only at its end
                    pass
                return None
    return names
