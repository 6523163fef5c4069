"""Starting jobs warm: each is forked from one process that has imported the libraries already.

Importing takes most of a small job's time: half a second for pandas, and five for transformers.
"""

import os
import shlex
import socket
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

COLD = "LMGEOM_COLD_JOBS"  # the environment variable that gives each job a new Python
# Snakemake sets these for each job, and the libraries read them once, on import.
_THREAD_LIMITS = ("OMP", "GOTO", "OPENBLAS", "MKL", "NUMEXPR")


@contextmanager
def warm_start() -> Iterator[str]:
    """Yield the words to put before a job's command, or "" where jobs must start as usual."""
    if sys.platform != "linux" or os.environ.get(COLD):  # macOS's libraries don't survive a fork
        yield ""
        return
    # Only its owner may enter a temporary folder, and so reach the socket.
    with tempfile.TemporaryDirectory(prefix="lmgeom-") as folder, socket.socket(socket.AF_UNIX) as listener:
        try:
            listener.bind(address := f"{folder}/jobs")
        except OSError:  # too long a path, or a file system without sockets
            yield ""
            return
        listener.listen(socket.SOMAXCONN)
        with subprocess.Popen(
            [sys.executable, "-P", "-m", f"{__name__}.server", str(listener.fileno())],
            stdin=subprocess.PIPE,  # it ends once this is closed, even by a kill
            pass_fds=[listener.fileno()],
            env=os.environ | {f"{library}_NUM_THREADS": "1" for library in _THREAD_LIMITS},
        ):
            listener.close()  # should the server die, jobs are refused and not left waiting
            yield shlex.join([sys.executable, "-I", "-S", str(Path(__file__).parent / "client.py"), address])
