"""Compiling with numba, once per machine and version of this package's source."""

import hashlib
import inspect
import os
from collections.abc import Callable
from functools import cache, partial
from pathlib import Path
from typing import Any

import numba

# A container's user may have no home at all, and "~" is then left as it is.
_CACHES = os.path.expanduser(os.environ.get("XDG_CACHE_HOME") or "~/.cache")
_HOME = numba.config.CACHE_DIR or Path(os.devnull if _CACHES.startswith("~") else _CACHES, "lmgeom")


@cache
def _cache_folder(subpackage: Path) -> str:
    # numba's cache notices an edit to a function's own file, but not to a file that it calls into.
    # A folder per version of the whole subpackage keeps old machine code from answering for new source.
    files = sorted({*subpackage.glob("*.py"), *Path(__file__).parent.glob("*.py")})
    return str(Path(_HOME, hashlib.sha256(b"".join(map(Path.read_bytes, files))).hexdigest()[:12]))


def compiled(function: Callable) -> Any:
    """For an entry point: cached on disk where that can be written, and run without the interpreter lock."""
    folder = _cache_folder(Path(inspect.getfile(function)).parent)
    jit = partial(numba.njit, nogil=True, error_model="numpy")
    usual, numba.config.CACHE_DIR = numba.config.CACHE_DIR, folder
    try:
        return jit(function, cache=True)
    except RuntimeError:  # numba found no folder to write to
        return jit(function)
    finally:
        numba.config.CACHE_DIR = usual


def inner(function: Callable, **options: Any) -> Any:
    """For an inner loop that allocates nothing, and so needs no atomic reference counts."""
    return numba.njit(
        function, _nrt=False, error_model="numpy", no_cpython_wrapper=True, no_cfunc_wrapper=True, **options
    )


def inner_sum(function: Callable) -> Any:
    """As `inner`, but its sums may run in any order, which lets the compiler vectorize them."""
    return inner(function, fastmath={"reassoc", "contract"})
