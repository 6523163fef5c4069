"""What a fit learns: using it, and writing it into a scorer file."""

import base64
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

import numpy as np
import safetensors.numpy
import torch

from lmgeom.paraphrase.general.evidence import Evidence, Links, gather
from lmgeom.paraphrase.general.network import (
    INPUTS,
    Stack,
    Weights,
    conflict,
    joined,
    least_distance,
    weight_shapes,
)
from lmgeom.paraphrase.general.summary import AXES, LAST, Basis, Summary

_CAUTION = 1.25  # a doubtful conflict is more often a loose paraphrase, on data unlike those fitted


@dataclass(frozen=True)
class Learnt:
    basis: Basis
    scales: Weights  # the mean and spread of each of `INPUTS`
    networks: Weights  # several, along the first axis; their beliefs are averaged

    @torch.inference_mode()
    def distances(self, pairs: Sequence[Evidence]) -> np.ndarray:
        stack = Stack.of(pairs).standardised(self.scales)
        distances = joined(stack, conflict(self.networks, stack).mean(0) ** _CAUTION).double().numpy()
        return np.maximum(distances, least_distance(stack.sentence.double().numpy()))

    def encoded(self) -> str:
        """As text for a JSON file: safetensors of float16, in base 64."""
        arrays = self.basis._asdict() | self.scales | self.networks
        halves = {name: np.asarray(values).astype(np.float16, order="C") for name, values in arrays.items()}
        return base64.b64encode(safetensors.numpy.save(halves)).decode()

    def check(self, width: int, heads: int) -> None:
        """Raise a ValueError unless every array suits a model of this width, read at so many heads."""
        states = LAST + 1
        if [array.shape for array in self.basis] != [(states, width), (states, width, AXES), ()]:
            raise ValueError("its basis does not have the model's width")
        text = Summary.of(self.basis, np.ones((states, 1, width)), np.ones((heads, 1, 1)), np.ones(width))
        evidence = gather(text, text, Links.between(text, text))
        terms = {name: getattr(evidence, name).shape[1] for name in INPUTS}
        count = len(self.networks["link 1"])
        wanted: dict = {name: (count, *shape) for name, shape in weight_shapes(terms).items()}
        wanted |= {name: (2, size) for name, size in terms.items()}
        if wanted != {name: array.shape for name, array in (self.networks | self.scales).items()}:
            raise ValueError("its networks do not suit its heads")
        spreads: list = [self.basis.spread, count, *(self.scales[name][1].min() for name in INPUTS)]
        if min(map(float, spreads)) <= 0:
            raise ValueError("its spreads must be positive")


@lru_cache(maxsize=8)
def decoded(text: str) -> Learnt:
    try:
        halves = safetensors.numpy.load(base64.b64decode(text))
    except safetensors.SafetensorError as error:
        raise ValueError(f"its arrays cannot be read: {error}") from error
    arrays = {name: values.astype(np.float32) for name, values in halves.items()}
    if not all(np.isfinite(values).all() for values in arrays.values()):
        raise ValueError("its arrays must hold finite numbers")
    basis = Basis(*(arrays.pop(name) for name in Basis._fields))
    tensors = {name: torch.from_numpy(values) for name, values in arrays.items()}
    return Learnt(basis, {name: tensors.pop(name) for name in INPUTS if name in tensors}, tensors)
