"""Sharing independent pieces of work among threads, never more than the job was given."""

import os
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from typing import TypeVar

Piece = TypeVar("Piece")
Result = TypeVar("Result")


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
        yield from map(work, pieces)
        return
    with ThreadPoolExecutor(workers, initializer=set_up) as pool:
        started: deque[Future[Result]] = deque()
        for piece in pieces:
            started.append(pool.submit(work, piece))
            if len(started) == 2 * workers:
                yield started.popleft().result()
        while started:
            yield started.popleft().result()
