"""Faster float32 linear layers on x86 processors.

PyTorch sends float32 products to MKL, which runs at half speed on AMD. oneDNN, which PyTorch also
ships, uses the widest vectors of either maker, and can lay a frozen weight out once.
"""

import torch
from transformers.pytorch_utils import Conv1D

from lmgeom.devices import has_onednn


class _PackedLinear(torch.nn.Module):
    def __init__(self, weight: torch.Tensor, bias: torch.Tensor | None) -> None:
        super().__init__()
        self.weight, self.bias = weight.detach(), bias

    def forward(self, inputs: torch.Tensor) -> torch.Tensor:
        weight = self.weight  # read once, since another thread may be packing it too
        if not weight.is_mkldnn:  # on first use, so that layers which never run are never read from disk
            weight = self.weight = torch.ops.mkldnn._reorder_linear_weight(weight.contiguous(), 1024)
        return torch.ops.mkldnn._linear_pointwise(inputs, weight, self.bias, "none", [], "")


def pack_linear_layers(network: torch.nn.Module) -> None:
    if not has_onednn():
        return
    for parent in list(network.modules()):
        for name, child in list(parent.named_children()):
            if type(child) is torch.nn.Linear:
                setattr(parent, name, _PackedLinear(child.weight, child.bias))
            elif type(child) is Conv1D:  # GPT-2's linear layer, stored transposed
                setattr(parent, name, _PackedLinear(child.weight.T, child.bias))
