"""Digests of settings, files and code, from which the workflow tells what is out of date."""

import hashlib
import json
from functools import cache
from pathlib import Path
from typing import Any

from lmgeom.files import read_json, write_json
from lmgeom.pipeline.imports import files_used, syntax
from lmgeom.pipeline.layout import SHARED, WORKFLOW

_REMEMBER_FROM_BYTES = 2**24


def digest(value: Any) -> str:
    return hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()[:12]


@cache
def checksum(path: Path) -> str:
    """The SHA-256 of a file, or a digest of those of the files directly in a folder."""
    if path.is_dir():
        return digest({file.name: checksum(file) for file in path.iterdir() if file.is_file()})
    status = path.stat()
    if status.st_size < _REMEMBER_FROM_BYTES:
        return _sha256(path)
    # Every cluster job reads the Snakefile anew, and must not hash gigabytes each time. Unlike the
    # modification time, the change time cannot be set back.
    version = digest([str(path.resolve()), status.st_size, status.st_mtime_ns, status.st_ctime_ns])
    memo = Path(SHARED, "checksums", f"{version}.json")
    if not memo.exists():
        write_json(_sha256(path), memo)
    return read_json(memo)


def _sha256(path: Path) -> str:
    with open(path, "rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def code(script: str, *files: Path) -> str:
    """A digest of a rule's script, of these Python files, and of the modules and data that they use.

    Name in `files` what the job imports by a computed name. Comments and docstrings don't count.
    """
    entries = [file.resolve() for file in (WORKFLOW / "scripts" / f"{script}.py", *files)]
    used = frozenset().union(*map(files_used, entries))
    return digest(sorted((file.name, _contents(file)) for file in used))


def _contents(file: Path) -> str:
    return syntax(file).digest if file.suffix == ".py" else checksum(file)
