"""Bringing the rows of an array to a torch device, a block at a time."""

from collections.abc import Callable
from typing import TypeAlias

import numpy as np
import torch
from numpy.typing import ArrayLike

from lmgeom.clusters.checks import LARGEST, as_floats, as_matrix, require_finite
from lmgeom.devices import map_on

Rows: TypeAlias = np.ndarray | torch.Tensor


def rows_at_once(width: int, device: torch.device) -> int:
    """How many float64 rows of this width stay in a CPU's cache, or keep a GPU busy."""
    return max(1, (2**25 if device.type == "cuda" else 2**18) // width)


def as_rows(values: ArrayLike, name: str) -> Rows:
    """As `as_matrix`, but a floating-point tensor stays on its device."""
    if not isinstance(values, torch.Tensor):
        return as_matrix(values, name)
    if values.is_floating_point() and values.ndim == 2 and values.shape[1]:
        return values.detach()
    return as_matrix(values.numpy(force=True), name)


def _staged(block: Rows, device: torch.device) -> torch.Tensor:
    """`block` as a tensor that can be sent to `device` without waiting."""
    if isinstance(block, np.ndarray):
        # Float16 is widened on the device, after half the transfer.
        block = np.require(block, None, ["C", "A"]) if block.dtype == np.float16 else as_floats(block)
        # Unlike from_numpy, DLPack takes read-only memory without a copy or a warning.
        block = torch.from_dlpack(block.reshape(-1)).view(block.shape)
    if device.type == "cuda" and block.is_cpu:  # copy_ uses every thread; pin_memory does not
        return torch.empty(block.shape, dtype=block.dtype, pin_memory=True).copy_(block)
    return block


def to_tensor(block: Rows, device: torch.device) -> torch.Tensor:
    """The values in float32 if that holds them exactly, else float64. May share `block`'s memory."""
    tensor = _staged(block, device).to(device, non_blocking=device.type == "cuda").contiguous()
    return tensor if tensor.dtype == torch.float64 else tensor.float()


def require_finite_tensor(tensor: torch.Tensor, name: str, first_row: int = 0) -> None:
    if not all(abs(extreme.item()) <= LARGEST for extreme in tensor.aminmax()):
        require_finite(tensor.cpu().numpy(), name, first_row)


def for_each_block(
    visit: Callable[[slice, torch.Tensor], None], vectors: Rows, device: torch.device, step: int
) -> None:
    """Call `visit(rows, block)` on `step` rows at a time, in any order and from several threads.

    The step is halved whenever the GPU's memory runs out.
    """
    fits = step

    def visit_in_parts(start: int) -> None:
        nonlocal fits
        stop = min(start + step, len(vectors))
        while start < stop:
            rows = slice(start, min(start + fits, stop))
            try:
                visit(rows, to_tensor(vectors[rows], device))
            except torch.OutOfMemoryError:
                fits = (rows.stop - start) // 2
                if not fits:
                    raise
            else:
                start = rows.stop

    list(map_on(device, visit_in_parts, range(0, len(vectors), step)))
