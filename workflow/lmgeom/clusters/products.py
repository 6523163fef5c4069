"""Products of two sets of rows, by the quickest routine that torch has for them."""

import torch
from torch.nn.functional import pad

from lmgeom.devices import has_onednn

# Without VNNI, products of bytes are summed in pairs in 16 bits, where 2 × 255 × 63 just fits.
VECTOR_LEVELS, CENTROID_LEVELS = 127, 63


def multiply(vectors: torch.Tensor, centroids: torch.Tensor) -> torch.Tensor:
    """`vectors @ centroids.T`, in their own precision."""
    with torch.autocast(vectors.device.type, enabled=False):
        if vectors.is_cpu and vectors.dtype == torch.float32 and has_onednn():
            return torch.ops.mkldnn._linear_pointwise(vectors, centroids, None, "none", [], "")
        return vectors @ centroids.T


class ByteCentroids:
    """Rows of whole numbers within ±`CENTROID_LEVELS`, laid out for many products."""

    def __init__(self, whole: torch.Tensor) -> None:
        whole = pad(whole, (0, 0, 0, -len(whole) % 32))  # a ragged table takes a sixth longer
        self.matrix = torch.ops.onednn.qlinear_prepack(whole, None) if has_onednn() else whole.float()
        self.steps_and_zeros = (
            torch.ones(len(whole), dtype=torch.float32),
            torch.zeros(len(whole), dtype=torch.int64),
        )

    def multiply(self, whole: torch.Tensor) -> torch.Tensor:
        """In float32, with int8 vectors. Some columns of padding may follow the centroids'."""
        if not self.matrix.is_mkldnn:
            return multiply(whole.float(), self.matrix)
        vectors = whole.view(torch.uint8) + 128, 1.0, 128
        as_they_are: tuple = None, 1.0, 0, torch.float32, "none", [], ""
        return torch.ops.onednn.qlinear_pointwise(*vectors, self.matrix, *self.steps_and_zeros, *as_they_are)
