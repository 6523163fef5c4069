"""The SHA-256 of files, remembered for large ones in the user's cache folder."""

import hashlib
import os
import re
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from lmgeom.files import read_json, write_json

_REMEMBER_FROM_BYTES = 2**24


class Stamp(NamedTuple):
    """What any write to a file changes. Unlike the modification time, the change time cannot be set back."""

    size: int
    modified_ns: int
    changed_ns: int

    @classmethod
    def of(cls, path: Path) -> "Stamp":
        status = path.stat()
        return cls(status.st_size, status.st_mtime_ns, status.st_ctime_ns)


class _Memos:
    """While `held`, new checksums stay in memory, so that a run that only looks writes nothing."""

    def __init__(self) -> None:
        self.held = False
        self._unsaved: dict[Path, str] = {}

    def checksum(self, path: Path, stamp: Stamp) -> str:
        version = hashlib.sha256(ascii([str(path), *stamp]).encode()).hexdigest()
        memo = Path(os.environ.get("XDG_CACHE_HOME") or "~/.cache", "lmgeom", "sha256", version).expanduser()
        with suppress(OSError, ValueError):
            return self._unsaved.get(memo) or read_json(memo)
        found = self._unsaved[memo] = _sha256(path)
        if not self.held:
            self.save()
        return found

    def save(self) -> None:
        self.held = False
        while self._unsaved:
            memo, found = self._unsaved.popitem()
            with suppress(OSError):  # the home folder may be read-only
                write_json(found, memo)


memos = _Memos()


def file_digest(path: Path) -> str:
    path = path.resolve()
    if path.parent.name == "blobs" and re.fullmatch("[0-9a-f]{64}", path.name):
        return path.name  # as the hub's cache names its large files
    stamp = Stamp.of(path)
    return _sha256(path) if stamp.size < _REMEMBER_FROM_BYTES else memos.checksum(path, stamp)


def _sha256(path: Path) -> str:
    with open(path, "rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
