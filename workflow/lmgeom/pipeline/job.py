"""What every job does around its work."""

import os
import platform
import resource
import sys
import time
import traceback
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stderr
from typing import Any

from lmgeom.errors import InputError
from lmgeom.files import write_json
from lmgeom.pipeline.edits import nested, unedited
from lmgeom.pipeline.presence import present
from lmgeom.pipeline.room import ENCODING_RULES, require_room_to_encode
from lmgeom.process import collect_garbage_rarely

_LIBRARIES = (
    "lmgeom",
    "numba",
    "numpy",
    "ot",
    "pandas",
    "scipy",
    "sklearn",
    "tokenizers",
    "torch",
    "transformers",
)


@contextmanager
def job(snakemake: Any) -> Iterator[None]:
    """Send progress to the log, and a failure to the terminal too. Leave a record for the provenance."""
    # Snakemake sets the limits of OpenMP and BLAS; the tokenizer and the weight loader have their own.
    os.environ["RAYON_NUM_THREADS"] = str(snakemake.threads)
    os.environ["HF_DEACTIVATE_ASYNC_LOAD"] = "1"
    collect_garbage_rarely()
    started, record = time.monotonic(), f"{snakemake.log[0]}.json"
    try:
        with present([*snakemake.output, record]):
            with (
                open(snakemake.log[0], "w", encoding="utf-8", buffering=1) as log,
                redirect_stderr(log),
                unedited(snakemake),
            ):
                _check_room(snakemake)
                yield
            write_json(_record(snakemake, time.monotonic() - started), record)
    except Exception as error:
        message = f"Error: {error}\n" if isinstance(error, InputError | OSError) else traceback.format_exc()
        for copy, original in snakemake.config["planned"]["originals"].items():
            message = message.replace(copy, original)
        _report(message, snakemake.log[0], snakemake.config["planned"]["quiet"])
        sys.exit(1)


def _check_room(snakemake: Any) -> None:
    """For all of the run's encodings, or on a cluster, where the job has planned by itself, for its own."""
    if snakemake.rule in ENCODING_RULES:
        own = {
            os.path.dirname(snakemake.output[0]): (dict(snakemake.input.items()), snakemake.params.settings)
        }
        require_room_to_encode(snakemake.config["planned"]["encodings"] | own)


def _report(message: str, log: str, quiet: bool) -> None:
    """The end of the run quotes the log."""
    try:
        with open(log, "a", encoding="utf-8") as file:
            file.write(message)
    except OSError:  # the disk may be full
        quiet = False
    if not quiet:
        print(f"\n{message}", file=sys.stderr)


def _record(snakemake: Any, seconds: float) -> dict:
    torch = sys.modules.get("torch")
    versions = {name: sys.modules[name].__version__ for name in _LIBRARIES if name in sys.modules}
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    return {
        "rule": snakemake.rule,
        "inputs": list(snakemake.input),
        "outputs": list(snakemake.output),
        "seconds": round(seconds, 1),
        "peak_mb": peak >> (20 if sys.platform == "darwin" else 10),
        "device": torch.cuda.get_device_name() if torch and torch.cuda.is_initialized() else "cpu",
        "precision": _precision(list(snakemake.params)) if torch else None,
        "versions": {"python": platform.python_version(), **versions},
    }


def _precision(parameters: list) -> str | None:
    """Of a job that runs a model. The job's own machine and environment may override the config's."""
    for settings in nested(parameters):
        if isinstance(settings, dict) and {"device", "precision"} <= settings.keys():
            from lmgeom.devices import precision_in_force

            return precision_in_force(settings["device"], settings["precision"])
    return None
