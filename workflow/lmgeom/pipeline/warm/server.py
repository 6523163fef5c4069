"""The process that jobs are forked from. It imports what they need, and runs none of their work."""

import ast
import gc
import marshal
import os
import select
import signal
import socket
import sys
import tempfile
import threading
import time
import traceback
from contextlib import suppress
from pathlib import Path
from types import ModuleType
from typing import NamedTuple, NoReturn

_TRANSFORMERS = "from transformers import AutoModel, AutoTokenizer"
_NUMBA = "import numba; numba.njit(lambda: 0)()"  # its first call loads the rest of it
# What scripts import only in mid-work, by the start of their names.
_IMPORTED_LATER = {
    ("fetch_model", "tokenize_", "encode_"): _TRANSFORMERS,
    ("encode_",): "import transformers.modeling_utils, transformers.generation.utils",
    ("sweep", "score_pairs"): f"import lmgeom.transport.fused, lmgeom.transport.anchored; {_NUMBA}",
    ("entity_cohesion", "entity_controls"): _NUMBA,
}
_GPU_DRIVERS = ("/dev/nvidiactl", "/dev/kfd", "/dev/dxg")


class Request(NamedTuple):
    command: tuple[str, ...]
    folder: str
    environment: dict[str, str]

    @property
    def script(self) -> Path:
        """Snakemake's copy, named `<random>.<script>.py`."""
        return Path(self.folder, self.command[-1])

    @property
    def name(self) -> str:
        return self.script.stem.rpartition(".")[2]

    @property
    def later_imports(self) -> list[str]:
        return [code for names, code in _IMPORTED_LATER.items() if self.name.startswith(names)]

    def may_be_forked(self) -> bool:
        # A process that has asked CUDA anything, as transformers may on import, can't hand it to a fork.
        spoils_gpu = _TRANSFORMERS in self.later_imports and any(map(os.path.exists, _GPU_DRIVERS))
        return (
            self.command[:-1] == (sys.executable,)
            and self.environment.get("OMP_NUM_THREADS") == "1"
            and self.name != "score_own"  # a user's function may count on a process of its own
            and not spoils_gpu
        )


def serve(listener: socket.socket) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Snakemake ends first, and this with it
    gc.disable()
    started, imported = time.time_ns(), set()
    while sys.stdin not in select.select([listener, sys.stdin], [], [])[0]:
        client, streams = listener.accept()[0], list[int]()
        # A job that is not taken, for whatever reason, starts cold and meets its own errors.
        with client, suppress(Exception):
            streams = socket.recv_fds(client, 1, 3)[1]
            with client.makefile("rb") as sent:
                request = Request(*marshal.load(sent))
            if request.may_be_forked():
                if request.name not in imported:
                    imported.add(request.name)
                    _import_for(request)
                gc.freeze()
                if not _code_changed(started) and os.fork() == 0:
                    listener.close()
                    _become(request, client, streams)
        for stream in streams:
            os.close(stream)
        _reap(os.WNOHANG)
    _reap(0)


def _import_for(request: Request) -> None:
    lines = ast.parse(request.script.read_bytes()).body
    imports = [ast.unparse(line) for line in lines if isinstance(line, ast.Import | ast.ImportFrom)]
    exec("\n".join([*imports, *request.later_imports]), {})


def _code_changed(since_ns: int) -> bool:
    """Whether a module that is held here may differ from its file, which is what a job checks."""
    ours = (module.__file__ for name, module in sys.modules.items() if name.partition(".")[0] == "lmgeom")
    return any(os.stat(file).st_ctime_ns > since_ns for file in ours if file)


def _become(request: Request, client: socket.socket, streams: list[int]) -> NoReturn:
    """Turn this fork into the process that the client would have started."""
    try:
        client.sendall(b"+")
        threading.Thread(target=_end_with, args=[client], daemon=True).start()
        for number, stream in enumerate(streams):
            os.dup2(stream, number)
        os.chdir(request.folder)
        os.environ.update(request.environment)
        sys.argv, tempfile.tempdir = [str(request.script)], None
        gc.enable()
        status = _run(request.script)
        signal.signal(signal.SIGINT, signal.SIG_IGN)  # the client's end is now no interruption
        with suppress(OSError):
            sys.stdout.flush()
            sys.stderr.flush()
        client.sendall(bytes([status]))
    finally:
        os._exit(0)


def _end_with(client: socket.socket) -> None:
    """Ctrl-C or a kill reaches the client, whose end is then the job's."""
    with suppress(OSError):
        client.recv(1)
    os.kill(os.getpid(), signal.SIGINT)  # so that the job removes its drafts
    time.sleep(5)
    os._exit(0)


def _run(script: Path) -> int:
    main = sys.modules["__main__"] = ModuleType("__main__")
    main.__file__ = str(script)
    signal.signal(signal.SIGINT, _interrupt)
    try:
        exec(compile(script.read_bytes(), script, "exec"), vars(main))
    except SystemExit as end:
        if isinstance(end.code, str):
            print(end.code, file=sys.stderr)
        return int(bool(end.code))
    except Exception:
        traceback.print_exc()
        return 1
    return 0


def _interrupt(*_: object) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C comes twice, and must not break the tidying up
    raise KeyboardInterrupt


def _reap(options: int) -> None:
    """Waiting for the jobs also makes their processor time count as the run's."""
    with suppress(ChildProcessError):
        while os.waitpid(-1, options)[0]:
            pass


if __name__ == "__main__":
    serve(socket.socket(fileno=int(sys.argv[1])))
    os._exit(0)  # unloading the libraries would keep the run waiting
