"""Where torch runs and in what precision, and how work is spread over a CPU's cores."""

import os
from collections.abc import Callable, Iterator, Sequence

import torch

from lmgeom.errors import InputError
from lmgeom.threads import Piece, Result, map_in_threads

MOST_WORKERS = 8  # more would queue for the interpreter lock, and each holds a piece in memory
_CPU_FEATURES = {"tf32": ["amx_fp16"], "bf16": ["avx512_bf16", "amx_bf16", "bf16"]}


def choose_device(name: str) -> torch.device:
    if name == "cpu":  # asking after GPUs starts their driver
        return torch.device(name)
    gpus = [f"cuda:{number}" for number in range(torch.cuda.device_count())]
    choices = ["auto", "cpu", "cuda", *gpus] if gpus and torch.cuda.is_available() else ["auto", "cpu"]
    if str(name) not in choices:
        advice = "" if "cuda" in choices else " A GPU needs a CUDA build of PyTorch that can see it."
        raise InputError(f"device is {name!r}, but this machine offers {', '.join(choices)}.{advice}")
    return torch.device(("cuda" if "cuda" in choices else "cpu") if name == "auto" else name)


def has_onednn() -> bool:
    """Torch's usual routines are slow on AMD's processors, and have no quick 8-bit product for AVX2."""
    return torch.backends.mkldnn.is_available() and torch.backends.cpu.get_cpu_capability().startswith("AVX")


def precision_in_force(device: str | torch.device, precision: str) -> str:
    """`precision`, or a name such as "float32 with tf32 products" where torch has been told to round those.

    Callers tell it so with `torch.set_float32_matmul_precision`, and NVIDIA's containers with
    TORCH_ALLOW_TF32_CUBLAS_OVERRIDE. Neither has any effect on hardware that lacks the shorter type.
    """
    if precision != "float32":
        return precision
    device = choose_device(device) if isinstance(device, str) else device
    if device.type == "cuda":
        allowed = torch.backends.cuda.matmul.fp32_precision
        able = torch.cuda.get_device_capability(device) >= (8, 0)
        able &= os.environ.get("NVIDIA_TF32_OVERRIDE") != "0"
    else:
        allowed = torch.backends.mkldnn.matmul.fp32_precision
        able = any(map(torch.cpu.get_capabilities().get, _CPU_FEATURES.get(allowed, ())))
    return f"float32 with {allowed} products" if able and allowed in ("tf32", "bf16") else precision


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
        yield from map_in_threads(work, pieces, 1)
        return
    try:
        if workers == 1:
            take_share()
        yield from map_in_threads(work, pieces, workers, take_share)
    finally:
        torch.set_num_threads(usual)  # a worker's setting also became that of threads yet to start
