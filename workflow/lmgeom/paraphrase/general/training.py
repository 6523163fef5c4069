"""Fitting one network to several data sets at once."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import torch
from torch.nn.functional import binary_cross_entropy_with_logits, softplus

from lmgeom.paraphrase.general.evidence import COORDINATES, Evidence
from lmgeom.paraphrase.general.network import INPUTS, OFFSET, Stack, Weights, conflict, joined, weight_shapes

_BOUNDARY, _STEEPNESS = 0.38, 4.5  # every labelled set is fitted to the same even odds, at this distance
_RANKING_STEEPNESS, _RANKING_WEIGHT = 12.0, 4.0
_BATCH, _EPOCHS, _STEPS = 144, 6, (40, 900)
_COORDINATE_SPREAD = 5.0
_RATE, _DECAY, _DROPOUT = 5e-3, 0.1, 0.15


class Examples(NamedTuple):
    """Pairs of one data set, with labels of 0 and 1 or with graded similarities."""

    evidence: list[Evidence]
    gold: np.ndarray
    binary: bool

    def take(self, rows: np.ndarray) -> "Examples":
        return Examples([self.evidence[row] for row in rows], self.gold[rows], self.binary)


def input_scales(data_sets: Sequence[Examples], rng: np.random.Generator) -> Weights:
    """The mean and spread of each term, on a sample."""
    parts = [examples.take(rng.permutation(len(examples.gold))[:_BATCH]) for examples in data_sets]
    stack, scales = Stack.of([pair for part in parts for pair in part.evidence]), {}
    for name in INPUTS:
        terms = getattr(stack, name)
        mean = terms.mean(0).nan_to_num()  # word-order pairs may leave no token unexplained
        scales[name] = torch.stack([mean, (terms - mean).square().mean(0).sqrt().nan_to_num(1) + 0.02])
    # Damped, so that a network learns how sentences are built sooner than which words they hold.
    scales["links"][1, -COORDINATES:] = scales["tokens"][1, -COORDINATES:] = _COORDINATE_SPREAD
    return scales


def train(data_sets: Sequence[Examples], scales: Weights, rng: np.random.Generator) -> Weights:
    """Each step draws on every data set, in proportion to the square root of its size."""
    sizes = np.array([len(examples.gold) for examples in data_sets])
    shares = np.minimum(sizes, np.ceil(_BATCH * np.sqrt(sizes) / np.sqrt(sizes).sum())).astype(int)
    steps = int(np.clip(_EPOCHS * sizes.sum() / _BATCH, *_STEPS))
    orders = [
        np.resize(rng.permutation(size), (steps, share)) for size, share in zip(sizes, shares, strict=True)
    ]
    weights = _initial({name: scales[name].shape[1] for name in INPUTS}, rng)
    optimiser = torch.optim.AdamW(weights.values(), _RATE, weight_decay=_DECAY, fused=True)

    def drop(weights: torch.Tensor) -> torch.Tensor:
        return weights * torch.from_numpy(rng.random((len(weights), 1)) > _DROPOUT) / (1 - _DROPOUT)

    for step in range(steps):
        parts = [examples.take(order[step]) for examples, order in zip(data_sets, orders, strict=True)]
        stack = Stack.of([pair for part in parts for pair in part.evidence]).standardised(scales)
        distances = joined(stack, conflict(weights, stack, drop)).split(shares.tolist())
        optimiser.zero_grad()
        (sum(map(_loss, distances, parts)) / shares.sum()).backward()
        optimiser.param_groups[0]["lr"] = _RATE * min(10 * (step + 1) / steps, 1 - step / steps)
        optimiser.step()
    return {name: values.detach() for name, values in weights.items()}


def _initial(terms: dict[str, int], rng: np.random.Generator) -> Weights:
    weights = {
        name: np.zeros(shape) if name.endswith("bias") else rng.uniform(-1, 1, shape) / np.sqrt(shape[0])
        for name, shape in weight_shapes(terms).items()
    }
    return {name: torch.tensor(x, dtype=torch.float32, requires_grad=True) for name, x in weights.items()}


def _loss(distances: torch.Tensor, examples: Examples) -> torch.Tensor:
    """Cross-entropy for labels. Graded scores have no common scale, so only their order is fitted."""
    gold = torch.tensor(examples.gold, dtype=torch.float32)
    if examples.binary:
        log_odds = _STEEPNESS * torch.log((_BOUNDARY + OFFSET) / (distances + OFFSET))
        return binary_cross_entropy_with_logits(log_odds, gold, reduction="sum")
    lead = (gold[:, None] - gold).relu()
    misorder = softplus(_RANKING_STEEPNESS * (distances[:, None] - distances))
    return _RANKING_WEIGHT * len(gold) * (lead * misorder).sum() / lead.sum().clamp(min=1e-30)
