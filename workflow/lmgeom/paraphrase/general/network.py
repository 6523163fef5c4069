"""From evidence to a distance. Fitting and scoring run this one piece of code."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np
import torch
from torch.nn.functional import relu

from lmgeom.paraphrase.general.evidence import Evidence
from lmgeom.paraphrase.general.summary import multiply

LEXICAL, CONFLICT = 0.8, 0.75  # the most that missing words, and a conflict of meaning, add to a distance
OFFSET = 0.1  # log-odds are linear in the logarithm of the distance plus this
_FLOOR_POWER = 1.5
_LINK_UNITS, _TOKEN_UNITS, _PAIR_UNITS = 64, 32, 32
INPUTS = ("links", "tokens", "whole")

Weights = dict[str, torch.Tensor]


class Stack(NamedTuple):
    """Several pairs' `Evidence` end to end, and the pair that each link and token belongs to."""

    links: torch.Tensor
    strength: torch.Tensor
    tokens: torch.Tensor
    unexplained: torch.Tensor
    sides: torch.Tensor
    whole: torch.Tensor
    sentence: torch.Tensor
    lexical: torch.Tensor
    differs: torch.Tensor
    link_pairs: torch.Tensor
    token_pairs: torch.Tensor

    @classmethod
    def of(cls, pairs: Sequence[Evidence]) -> "Stack":
        fields = [torch.from_numpy(np.concatenate(field)).float() for field in zip(*pairs, strict=True)]
        counts = torch.tensor([[len(pair.links), len(pair.tokens)] for pair in pairs])
        return cls(*fields, *map(torch.repeat_interleave, counts.T))

    def standardised(self, scales: Weights) -> "Stack":
        return self._replace(
            **{name: (getattr(self, name) - scales[name][0]).div_(scales[name][1]) for name in INPUTS}
        )


def weight_shapes(terms: dict[str, int]) -> dict[str, tuple[int, int]]:
    """For one network, given how many terms each of `INPUTS` has."""
    pooled = _LINK_UNITS + 3 * _TOKEN_UNITS + terms["whole"]
    layers = {
        "link 1": (terms["links"], _LINK_UNITS),
        "link 2": (_LINK_UNITS, _LINK_UNITS),
        "token 1": (terms["tokens"], _TOKEN_UNITS),
        "token 2": (_TOKEN_UNITS, _TOKEN_UNITS),
        "pair 1": (pooled, _PAIR_UNITS),
        "pair 2": (_PAIR_UNITS + pooled, 1),
    }
    return layers | {f"{name} bias": (1, outputs) for name, (_, outputs) in layers.items()}


def conflict(
    weights: Weights, stack: Stack, drop: Callable[[torch.Tensor], torch.Tensor] = lambda x: x
) -> torch.Tensor:
    """A network's belief, from 0 to 1, that each pair's meanings conflict. Fitting `drop`s some inputs.

    With a first axis on `weights`, there is a row for each of several networks. Links are pooled by their
    maximum, so that one swap is not diluted in a long text.
    """

    def layer(name: str, inputs: torch.Tensor) -> torch.Tensor:
        return multiply(inputs, drop(weights[name]) if name.endswith("1") else weights[name]).add_(
            weights[f"{name} bias"]
        )

    def pooled(rows: torch.Tensor, pairs: torch.Tensor, how: str) -> torch.Tensor:
        blank = rows.new_zeros(*rows.shape[:-2], len(stack.whole), rows.shape[-1])
        return blank.scatter_reduce(-2, pairs[:, None].expand_as(rows), rows, how)

    links = relu(layer("link 2", relu(layer("link 1", stack.links)))) * stack.strength[:, None]
    tokens = relu(layer("token 2", relu(layer("token 1", stack.tokens)))) * stack.unexplained[:, None]
    parts = [
        pooled(links, stack.link_pairs, "amax"),
        pooled(tokens, stack.token_pairs, "amax"),
        pooled(tokens, stack.token_pairs, "sum").log1p(),
        # What both sides have, such as a negation in other words, cancels.
        pooled(tokens * stack.sides[:, None], stack.token_pairs, "sum").abs().log1p(),
    ]
    pair = torch.cat([*parts, stack.whole.expand(*links.shape[:-2], -1, -1)], dim=-1)
    return torch.sigmoid(layer("pair 2", torch.cat([relu(layer("pair 1", pair)), pair], dim=-1))[..., 0] - 1)


def joined(stack: Stack, conflicts: torch.Tensor) -> torch.Tensor:
    """The sentence distance, plus terms that take only a part of what is left between it and 1."""
    words = stack.sentence + LEXICAL * relu(1 - stack.sentence) * stack.lexical * stack.differs
    return words + CONFLICT * relu(1 - words) ** 2 * conflicts * stack.differs


def least_distance(sentence: np.ndarray) -> np.ndarray:
    """The floor under the distance of texts whose sentence vectors are this far apart.

    Few pairs would get less anyway, so it changes little, and lets a search rule out nearly all of them.
    """
    return np.maximum(sentence, 1 - np.maximum(1 - sentence, 0) ** _FLOOR_POWER)
