"""Digests of settings, files and code, from which the workflow tells what is out of date."""

import hashlib
import json
from collections.abc import Iterable
from functools import cache
from pathlib import Path
from typing import Any

from lmgeom.checksums import Stamp, file_digest
from lmgeom.pipeline.imports import files_used, syntax
from lmgeom.pipeline.layout import WORKFLOW
from lmgeom.pipeline.syntax import Syntax

# A code digest, or a job's input -> each file that it stands for -> (its stamp, its digest) when planned.
PLANNED_FILES: dict[str, dict[str, tuple[tuple, str]]] = {}


def digest(value: Any) -> str:
    return hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()[:12]


def code(script: str, *files: Path) -> str:
    """A digest of a rule's script, of these Python files, and of the modules and data that they use.

    Name in `files` what the job imports by a computed name. Comments and docstrings don't count.
    """
    entries = [file.resolve() for file in (WORKFLOW / "scripts" / f"{script}.py", *files)]
    used = frozenset().union(*map(files_used, entries))
    found = digest(sorted((file.name, contents(file)) for file in used))
    watch(found, used)
    return found


def contents(file: Path) -> str:
    """A file's SHA-256, or the digest of a Python file's syntax, as this process first saw it."""
    return _first_seen(file)[1]


def read_contents(file: Path) -> str:
    """As `contents`, but of the file as it is now."""
    return Syntax(file).digest if file.suffix == ".py" else file_digest(file)


def watch(name: str, files: Iterable[Path]) -> None:
    """Have the jobs whose inputs or parameters hold `name` fail if one of these files changes."""
    known = PLANNED_FILES.setdefault(name, {})
    if new := {str(file): _first_seen(file) for file in files if str(file) not in known}:
        PLANNED_FILES[name] = known | new  # other names may share the old one


def _first_seen(file: Path) -> tuple[tuple, str]:
    if file.suffix == ".py":
        return tuple(syntax(file).stamp), syntax(file).digest
    return _data_first_seen(file)


@cache
def _data_first_seen(file: Path) -> tuple[tuple, str]:
    return tuple(Stamp.of(file)), file_digest(file)
