"""Each running Snakemake and job keeps a file that shows whether it is alive, to any machine."""

import fcntl
import hashlib
import os
import platform
import re
import sys
import threading
import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

FOLDER = Path(".snakemake", "lmgeom", "processes")
BEAT_SECONDS = 5.0
SILENCE_SECONDS = 120.0  # longer than a network file system may hide a beat
_NAME = re.compile(r"([0-9a-f]+)-(\d+)-(\d+)")


@contextmanager
def present(outputs: Iterable[str] = ()) -> Iterator[Path]:
    """Keep this process's file, which lists what it writes. Only a kill leaves the file behind."""
    FOLDER.mkdir(parents=True, exist_ok=True)
    marker, ended = FOLDER.absolute() / f"{_machine()}-{os.getpid()}-{time.time_ns()}", threading.Event()

    def beat() -> None:
        while not ended.wait(BEAT_SECONDS):
            with suppress(OSError):
                os.utime(marker)

    try:
        with open(marker, "wb", buffering=0) as file:
            with suppress(OSError):  # a file system without locks
                fcntl.flock(file, fcntl.LOCK_EX)
            file.write(b"\n".join(map(os.fsencode, outputs)))
            threading.Thread(target=beat, daemon=True).start()
            yield marker
    finally:
        ended.set()
        marker.unlink(missing_ok=True)


def others(own: Path) -> list[Path]:
    return [marker for marker in own.parent.iterdir() if marker != own and _NAME.fullmatch(marker.name)]


def outputs_of(marker: Path) -> list[Path]:
    return [Path(os.fsdecode(line)) for line in marker.read_bytes().splitlines()]


def is_dead(marker: Path, own: Path) -> bool:
    """A free lock proves nothing, since some file systems keep locks for each machine apart."""
    machine, pid, started_ns = marker.name.split("-")
    try:
        if _is_locked(marker):
            return False
        if machine == _machine():
            return not _is_running(int(pid), int(started_ns) / 1e9)
        return _stays_silent(marker, own)
    except OSError:  # it has just ended by itself, or is not ours to read
        return False


def _machine() -> str:
    """Containers on one machine share its locks, whatever their host names."""
    boot = Path("/proc/sys/kernel/random/boot_id")
    return hashlib.sha256(boot.read_bytes() if boot.exists() else platform.node().encode()).hexdigest()[:12]


def _is_locked(marker: Path) -> bool:
    with open(marker, "rb") as file:
        try:
            fcntl.flock(file, fcntl.LOCK_SH | fcntl.LOCK_NB)
        except OSError as error:
            return isinstance(error, BlockingIOError)
    return False


def _is_running(pid: int, started: float) -> bool:
    import psutil  # Snakemake's; jobs never come here

    try:
        process = psutil.Process(pid)
        return process.status() != psutil.STATUS_ZOMBIE and process.create_time() < started + 2
    except psutil.Error as error:
        return not isinstance(error, psutil.NoSuchProcess)


def _stays_silent(marker: Path, own: Path) -> bool:
    """Wait for another beat. Both times come from the file system, as machines' clocks may differ."""
    last = _last_beat(marker)
    if waiting := _last_beat(own) - last < SILENCE_SECONDS:
        print("Waiting to see whether another machine is still at work in this folder.", file=sys.stderr)
    while waiting:
        time.sleep(1)
        if _last_beat(marker) != last:
            return False
        waiting = _last_beat(own) - last < SILENCE_SECONDS
    return True


def _last_beat(marker: Path) -> float:
    with open(marker, "rb") as file:  # opening makes NFS ask the server
        return os.fstat(file.fileno()).st_mtime
