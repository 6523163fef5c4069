"""Failing a job whose files were edited after the run was planned, since its result would be misfiled."""

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from lmgeom.checksums import Stamp
from lmgeom.errors import InputError
from lmgeom.pipeline.fingerprints import read_contents

PLANNED_AT = "LMGEOM_PLANNED_AT"  # the environment variable that tells cluster jobs when their run began
CONFIG = "config"  # the name under which a cluster job's config files are watched


@contextmanager
def unedited(snakemake: Any) -> Iterator[None]:
    """Check the job's code and local inputs before and after its work."""
    plan = snakemake.config["planned"]
    # A parameter that is a path only names a file, which the job does not read.
    texts = [value for value in nested(list(snakemake.params)) if isinstance(value, str)]
    names = [CONFIG, *snakemake.input, *snakemake.wildcards, *(text for text in texts if text.isalnum())]
    planned = {Path(file): seen for name in names for file, seen in plan["files"].get(name, {}).items()}
    at_start = {file: _check(file, stamp, digest, plan["since"]) for file, (stamp, digest) in planned.items()}
    try:
        yield
    finally:  # an edit also explains a failure
        try:
            for file, stamp in at_start.items():
                # The job may have read an edit that has since been undone.
                if _check(file, stamp, planned[file][1], None).modified_ns != stamp.modified_ns:
                    raise _edited(file)
        except InputError:
            for output in map(Path, snakemake.output):  # with --keep-incomplete, Snakemake would keep them
                shutil.rmtree(output) if output.is_dir() else output.unlink(missing_ok=True)
            raise


def nested(value: Any) -> Iterator[Any]:
    """`value`, and all that its lists and dictionaries hold."""
    yield value
    if isinstance(value, dict | list | tuple):
        for item in value.values() if isinstance(value, dict) else value:
            yield from nested(item)


def _check(file: Path, stamp: tuple, digest: str, since_ns: int | None) -> Stamp:
    if not os.path.exists(file):
        raise _edited(file)
    now = Stamp.of(file)
    if (since_ns and now.changed_ns > since_ns) or (now != stamp and read_contents(file) != digest):
        raise _edited(file)
    return now


def _edited(file: Path) -> InputError:
    return InputError(
        f"{file} changed while the run was going, so this job's result is not kept. Run the command again."
    )
