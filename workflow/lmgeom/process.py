"""Settings for a process that is lmgeom's own, such as a command or a job. The library leaves them alone."""

import atexit
import gc
import sys


def collect_garbage_rarely() -> None:
    """Importing torch and transformers makes millions of lasting objects; walking them takes a second."""
    gc.set_threshold(2000, 10, 100)
    atexit.register(gc.freeze)


def refuse_windows() -> None:
    """The workflow needs file locks and a Unix shell. The library and the other commands need neither."""
    if sys.platform == "win32":
        sys.exit(
            "Error: the lmgeom workflow runs on Linux and macOS. On Windows, install it under WSL; "
            "`lmgeom score` and the Python library need no workflow."
        )
