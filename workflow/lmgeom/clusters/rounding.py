"""Rounding rows to 8-bit integers, with as little loss as their values allow."""

import torch
from torch.nn.functional import pad

ROW_MULTIPLE = 64  # rounded rows are padded to a multiple of this


def has_fast_int8(device: torch.device) -> bool:
    if device.type == "cuda":
        return torch.cuda.get_device_capability(device) >= (8, 0)
    mkldnn = torch.backends.mkldnn
    return mkldnn.is_available() and mkldnn.enabled and torch.cpu.get_capabilities().get("avx512_vnni", False)


def quantize(rows: torch.Tensor, group: int) -> tuple[torch.Tensor, torch.Tensor, torch.Tensor]:
    """Rows as int8, padded to a shape that CUDA accepts; the step of each `group` of rows; the residuals."""
    largest = pad(torch.maximum(rows.amax(dim=1), -rows.amin(dim=1)), (0, -len(rows) % group))
    step = (largest.view(-1, group).amax(dim=1) / 127).clamp_(min=2.0**-100)
    row_step = step[:, None].expand(-1, group).reshape(-1, 1)[: len(rows)]
    levels = (rows / row_step).round_()
    integers = pad(levels.to(torch.int8), (0, -rows.shape[1] % 16, 0, -len(rows) % ROW_MULTIPLE))
    return integers, step, levels.mul_(row_step).sub_(rows).norm(dim=1)


class DimensionSplitter:
    """Keeps a dimension that dwarfs the others from setting the step for all of them.

    It is written r times at 1/√r of its size, which changes no product or length. Rows grow by a twelfth
    at most.
    """

    def __init__(self, sample: torch.Tensor) -> None:
        variance, width = sample.square().mean(dim=0).nan_to_num_(posinf=0), sample.shape[1]
        ceilings = (2 * variance.mean()).clamp(min=2.0**-100) * 1.2 ** torch.arange(64, device=sample.device)
        choices = (variance / ceilings[:, None]).ceil_().clamp_(1, width)
        copies = choices[(choices.sum(dim=1) > width * 13 / 12).sum().clamp(max=63)]
        self._repeated = torch.arange(width, device=sample.device).repeat_interleave(copies.long() - 1)
        self._shares = copies.sqrt().reciprocal().to(sample.dtype)

    def __call__(self, rows: torch.Tensor) -> torch.Tensor:
        if not len(self._repeated):
            return rows
        rows = rows * self._shares
        return torch.cat([rows, rows.index_select(1, self._repeated)], dim=1)
