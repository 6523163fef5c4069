"""Settings for a process that is lmgeom's own, such as a command or a job. The library leaves them alone."""

import atexit
import gc


def collect_garbage_rarely() -> None:
    """Importing torch and transformers makes millions of lasting objects; walking them takes a second."""
    gc.set_threshold(2000, 10, 100)
    atexit.register(gc.freeze)
