"""Sharing independent pieces of work among threads, never more than the job was given."""

import os
import threading
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import CancelledError, Future, ThreadPoolExecutor
from functools import partial
from typing import TypeVar

Piece = TypeVar("Piece")
Result = TypeVar("Result")

_worker = threading.local()  # `stop` is set once nobody waits for this thread's results


def available_threads() -> int:
    """What a scheduler has granted, or else every core that this process may use."""
    granted = os.environ.get("OMP_NUM_THREADS", "")
    if granted.isdecimal() and int(granted):
        return int(granted)
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def map_in_threads(
    work: Callable[[Piece], Result],
    pieces: Sequence[Piece],
    workers: int,
    set_up: Callable[[], None] | None = None,
) -> Iterator[Result]:
    """As `map`. It runs only a little ahead of its reader, which bounds memory and lets Ctrl-C stop it."""
    if min(workers, len(pieces)) <= 1:
        return map(partial(_interruptible, work), pieces)
    return _in_pool(work, pieces, workers, set_up)


def run_stoppably(work: Callable[[bytearray], Result], brief: bool) -> Result:
    """Run compiled code, which never sees Ctrl-C. It must watch `stop[0]`, and return once that is set."""
    if stop := getattr(_worker, "stop", None):
        result = work(stop)
        if stop[0]:
            raise CancelledError
    elif brief:
        result = _interruptible(work, bytearray(1))
    else:  # in a worker, so that this thread stays awake
        [result] = _in_pool(lambda _: run_stoppably(work, brief), [None], 1, None)
    return result


def _in_pool(
    work: Callable[[Piece], Result], pieces: Sequence[Piece], workers: int, set_up: Callable[[], None] | None
) -> Iterator[Result]:
    stop = bytearray(1)

    def start_worker() -> None:
        _worker.stop = stop
        if set_up:
            set_up()

    pool = ThreadPoolExecutor(workers, initializer=start_worker)
    try:
        started: deque[Future[Result]] = deque()
        for piece in pieces:
            started.append(pool.submit(work, piece))
            if len(started) == 2 * workers:
                yield started.popleft().result()
        while started:
            yield started.popleft().result()
    finally:
        stop[0] = 1
        pool.shutdown(cancel_futures=True)


def _interruptible(work: Callable[[Piece], Result], piece: Piece) -> Result:
    if getattr(_worker, "stop", b"\0")[0]:  # a worker's own piece may be made of many
        raise CancelledError
    try:
        return work(piece)
    except SystemError as error:  # what numba makes of a Ctrl-C that came while compiled code ran
        cause: BaseException = error
        while cause.__cause__:
            cause = cause.__cause__
        if isinstance(cause, KeyboardInterrupt):
            raise KeyboardInterrupt from None
        raise
