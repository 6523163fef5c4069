"""Where torch runs, and how work is spread over a CPU's cores."""

from collections.abc import Callable, Iterator, Sequence

import torch

from lmgeom.errors import InputError
from lmgeom.threads import Piece, Result, map_in_threads

MOST_WORKERS = 8  # more would queue for the interpreter lock, and each holds a piece in memory


def choose_device(name: str) -> torch.device:
    if name == "cpu":  # asking after GPUs starts their driver
        return torch.device(name)
    gpus = [f"cuda:{number}" for number in range(torch.cuda.device_count())]
    choices = ["auto", "cpu", "cuda", *gpus] if gpus and torch.cuda.is_available() else ["auto", "cpu"]
    if str(name) not in choices:
        advice = "" if "cuda" in choices else " A GPU needs a CUDA build of PyTorch that can see it."
        raise InputError(f"device is {name!r}, but this machine offers {', '.join(choices)}.{advice}")
    return torch.device(("cuda" if "cuda" in choices else "cpu") if name == "auto" else name)


def map_on(
    device: torch.device, work: Callable[[Piece], Result], pieces: Sequence[Piece], threads: int | None = None
) -> Iterator[Result]:
    """As `map`, within `threads` or else torch's own limit.

    On a CPU each core takes whole pieces. Left to itself, torch splits every small operation, and its
    threads then wait for one another.
    """
    usual = torch.get_num_threads()
    threads = threads or usual
    workers = min(threads, len(pieces), MOST_WORKERS) if device.type == "cpu" else 1

    def take_share() -> None:
        torch.get_num_threads()  # a thread's first call loads the process's setting, over its own
        torch.set_num_threads(threads // workers)

    if workers <= 1 and threads == usual:
        yield from map(work, pieces)
        return
    try:
        if workers == 1:
            take_share()
        yield from map_in_threads(work, pieces, workers, take_share)
    finally:
        torch.set_num_threads(usual)  # a worker's setting also became that of threads yet to start
