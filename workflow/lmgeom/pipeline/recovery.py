"""Clearing away what killed runs of this workflow left, and nothing else."""

import os
import shutil
from contextlib import suppress
from pathlib import Path

from lmgeom.pipeline.layout import SHARED
from lmgeom.pipeline.presence import is_dead, others, outputs_of

_LOCKS = Path(".snakemake", "locks")


def recover(own: Path) -> None:
    """Remove the locks and drafts of dead processes, provided that no other is alive in this folder."""
    # Listed before the processes are, so that nothing of a run that starts meanwhile is among them.
    locks = list(_LOCKS.glob("*.lock"))
    try:
        outputs = {marker: outputs_of(marker) for marker in others(own)}
    except OSError:  # one has just ended
        return
    written = [output for listed in outputs.values() for output in listed]
    drafts = [draft for output in written for draft in _drafts(output)]
    markers = others(own)
    if not markers or not all(marker in outputs and is_dead(marker, own) for marker in markers):
        return
    for draft in drafts:
        shutil.rmtree(draft, ignore_errors=True)
    for lock in locks:
        with suppress(FileNotFoundError):
            if _is_ours(lock, written):
                lock.unlink()
    for marker in markers:
        marker.unlink(missing_ok=True)


def _drafts(output: Path) -> list[Path]:
    found = []
    for draft in output.parent.glob(".partial-*"):
        with suppress(OSError):
            if set(os.listdir(draft)) <= {output.name, ".replaced"}:
                found.append(draft)
    return found


def _is_ours(lock: Path, written: list[Path]) -> bool:
    """Another workflow may read a run's results, but it neither writes them nor reads the shared work."""
    files = [Path(os.fsdecode(line)) for line in lock.read_bytes().splitlines()]
    if lock.name.endswith(".input.lock"):
        return any(file.is_relative_to(SHARED) for file in files)
    folders = set(written)
    return all(folders.intersection(file.parents) for file in files)
