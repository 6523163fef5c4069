"""What the distance keeps of one text, and the basis in which it is written."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import torch

FIRST, EARLY, LATE, LAST = range(4)  # the hidden states that are read: 0, one and two thirds up, the last
AXES = 64  # principal axes kept of each hidden state
# Summaries hold 16-bit fixed point: half the memory of float32, and too fine for round-off to show.
UNIT = 2**15 - 1


class Basis(NamedTuple):
    """Where a model's vectors lie, learnt from the fitting texts without their labels."""

    centres: np.ndarray  # (states, width)
    axes: np.ndarray  # (states, width, axes)
    spread: np.ndarray  # the mean of 1 - cosine between the sentence vectors of two random texts

    @classmethod
    def fit(cls, states: Sequence[np.ndarray], sentence_vectors: np.ndarray) -> "Basis":
        """From some texts' (states, tokens, width), and a vector for each."""
        tokens = np.concatenate(states, axis=1)
        centres = tokens.mean(axis=1)
        axes = np.zeros((*centres.shape, AXES), np.float32)  # a narrow model leaves some of them empty
        for own, vectors in zip(axes, unit(tokens - centres[:, None]), strict=True):
            variances, directions = np.linalg.eigh(np.cov(vectors.T))
            own[:, : len(own)] = directions[:, ::-1][:, :AXES] / np.sqrt(variances[-AXES:].mean() + 1e-9)
        spread = unit(sentence_vectors).var(axis=0, ddof=1).sum()
        return cls(centres, axes, np.clip(spread, 1e-4, 1))


class Summary(NamedTuple):
    point: np.ndarray  # the squared distance between two texts' points is (1 - cosine) / spread
    states: np.ndarray  # (states, tokens, width): centred unit vectors, in units of 1 / UNIT
    coordinates: np.ndarray  # (tokens, states, axes): the same along the principal axes
    salience: np.ndarray  # (tokens,): the length of the last state, over its mean in the text
    roots: np.ndarray  # (tokens, tokens, heads): square roots of attention, in units of 1 / UNIT

    @classmethod
    def of(cls, basis: Basis, states: np.ndarray, attention: np.ndarray, vector: np.ndarray) -> "Summary":
        """From (states, tokens, width), (heads, tokens, tokens) and the sentence vector."""
        directions, lengths = unit(states - basis.centres[:, None]), np.linalg.norm(states[LAST], axis=1)
        return cls(
            (unit(vector) / np.sqrt(2 * basis.spread)).astype(np.float32),
            _fixed_point(directions),
            np.ascontiguousarray(product(directions, basis.axes).transpose(1, 0, 2)),
            lengths / max(lengths.mean(), 1e-9),
            np.ascontiguousarray(_fixed_point(np.sqrt(attention)).transpose(1, 2, 0)),
        )

    @property
    def heads(self) -> int:
        return self.roots.shape[2]


def unit(vectors: np.ndarray) -> np.ndarray:
    return vectors / np.maximum(np.linalg.norm(vectors, axis=-1, keepdims=True), 1e-12)


def product(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    """By torch, which keeps to a worker's share of the cores. NumPy's threads would crowd the others."""
    return multiply(torch.from_numpy(first).float(), torch.from_numpy(second).float()).numpy()


def multiply(first: torch.Tensor, second: torch.Tensor) -> torch.Tensor:
    with torch.autocast("cpu", enabled=False):  # a caller's would round it to 16 bits
        return first @ second


def _fixed_point(values: np.ndarray) -> np.ndarray:
    return np.rint(values * UNIT).astype(np.int16)
