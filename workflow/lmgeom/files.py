"""Writing results so that a partial file is never taken for a whole one."""

import json
import os
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

StrPath = str | Path


@contextmanager
def atomic(target: StrPath) -> Iterator[Path]:
    """Yield a path to build a file or folder at; it takes the place of `target` only on success."""
    target = Path(target)
    target.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=target.parent, prefix=".partial-") as scratch:
        draft = Path(scratch, target.name)
        yield draft
        if draft.is_dir() and target.is_dir():
            shutil.move(target, Path(scratch, ".replaced"))
        draft.replace(target)


def write_text(text: str, target: StrPath) -> None:
    with atomic(target) as draft:
        draft.write_text(text, encoding="utf-8")


def write_json(value: Any, target: StrPath) -> None:
    write_text(json.dumps(value, indent=1, ensure_ascii=False, allow_nan=False) + "\n", target)


def read_json(path: StrPath) -> Any:
    return json.loads(Path(path).read_bytes())


def size_on_disk(path: StrPath) -> int:
    """The bytes of a file, or of all those in a folder. What is not there, or vanishes, has none."""
    size, inside = 0, (Path(place, name) for place, _, names in os.walk(path) for name in names)
    for file in inside if os.path.isdir(path) else [Path(path)]:
        with suppress(FileNotFoundError):
            size += file.stat().st_size
    return size


def in_units(size: int) -> str:
    unit, name = next(
        (pair for pair in ((1e12, "TB"), (1e9, "GB"), (1e6, "MB")) if size >= pair[0]), (1e3, "kB")
    )
    return f"{size / unit:.{int(size < 10 * unit)}f} {name}"


def is_standard_stream(path: StrPath | None) -> bool:
    return path is None or str(path) == "-"
