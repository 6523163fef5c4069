"""What every job does around its work."""

import os
import platform
import resource
import sys
import time
import traceback
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stderr, suppress
from typing import Any

from lmgeom.errors import InputError
from lmgeom.files import write_json
from lmgeom.pipeline.recovery import announce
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
    announce()
    started = time.monotonic()
    try:
        with open(snakemake.log[0], "w", encoding="utf-8", buffering=1) as log, redirect_stderr(log):
            yield
        write_json(_record(snakemake.rule, time.monotonic() - started), f"{snakemake.log[0]}.json")
    except Exception as error:
        message = f"Error: {error}\n" if isinstance(error, InputError | OSError) else traceback.format_exc()
        print(f"\n{message}", file=sys.stderr)
        with suppress(OSError), open(snakemake.log[0], "a", encoding="utf-8") as log:  # the disk may be full
            log.write(message)
        sys.exit(1)


def _record(rule: str, seconds: float) -> dict:
    torch = sys.modules.get("torch")
    versions = {name: sys.modules[name].__version__ for name in _LIBRARIES if name in sys.modules}
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    return {
        "rule": rule,
        "seconds": round(seconds, 1),
        "peak_mb": peak >> (20 if sys.platform == "darwin" else 10),
        "device": torch.cuda.get_device_name() if torch and torch.cuda.is_initialized() else "cpu",
        "versions": {"python": platform.python_version(), **versions},
    }
