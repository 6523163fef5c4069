"""Trying a network on loading, to learn which short cuts give what a plain pass over one text gives."""

from collections.abc import Sequence

import torch

from lmgeom.encode.causes import cause_of
from lmgeom.encode.model import Model
from lmgeom.encode.network import quietly
from lmgeom.encode.taps import Readout, Taps, WholePass
from lmgeom.errors import InputError

# The test suite runs the trial on these, so their users need not wait for layers that they never use.
PROVEN = {"albert", "bert", "distilbert", "gpt2", "mpnet", "roberta", "t5", "xlm-roberta"}
_LENGTHS = (13, 5)  # odd, since some networks pad to an even window by themselves


class Trial:
    """Make it while the network is as transformers built it, and ask it once the network is changed."""

    def __init__(self, network: torch.nn.Module, model: Model, padding: int) -> None:
        self._network, self._model, self._whole = network, model, WholePass(network, model)
        self._states, self._squares = list(range(model.layers + 1)), len(model.attention_layers)
        self._expected: list[Readout] = []
        if model.architecture in PROVEN:
            return
        weight = next(network.parameters())
        self._tolerance = max(1e-3, 4 * torch.finfo(weight.dtype).eps)
        draws = torch.Generator().manual_seed(0)
        ids = torch.randint(model.embeddings or 100, (2, _LENGTHS[0]), generator=draws).to(weight.device)
        self._mask = (torch.arange(_LENGTHS[0]) < torch.tensor(_LENGTHS)[:, None]).to(ids)
        self._ids = ids.masked_fill(self._mask == 0, padding)
        self._expected = self._plain_passes()
        self._states = [state for state in self._states if all(state in found for found, _ in self._expected)]
        self._squares = min(len(attention) for _, attention in self._expected)

    def fastest_right_way(self) -> tuple[Taps | WholePass, bool]:
        """How to read the network, and whether texts of different lengths may share a batch."""
        taps = Taps(self._network, self._model)
        if not self._expected or self._agrees(taps, padded=True):
            return taps, True
        if self._agrees(taps, padded=False):
            return taps, False
        taps.remove()
        for padded in (True, False):
            if self._agrees(self._whole, padded):
                return self._whole, padded
        raise InputError(
            f"model {self._model.name!r} does not give the same finite vectors twice for one text. "
            "Use precision float32, or another model."
        )

    def check_available(self, states: Sequence[int], squares: int) -> None:
        if squares > self._squares:
            raise InputError(
                f"model {self._model.name!r} does not give out its attention as a square of tokens for each "
                "head. Use a method that needs no attention, or another model."
            )
        if lacking := sorted(set(states) - set(self._states)):
            raise InputError(
                f"model {self._model.name!r} gives no vector for each token at hidden state {lacking[0]}. "
                f"Choose among {self._states}, or use another model."
            )

    def _plain_passes(self) -> list[Readout]:
        for squares in (self._squares, 0):  # some fail only when asked for attention
            try:
                return self._read(self._whole, False, squares)
            except torch.OutOfMemoryError:
                raise
            except Exception as error:
                failure = error
        raise InputError(
            f"model {self._model.name!r} does not run on text alone ({cause_of(failure)}). Use another model."
        ) from failure

    @torch.inference_mode()
    def _read(self, reader: Taps | WholePass, padded: bool, squares: int) -> list[Readout]:
        """Each text's own part of a padded batch, or of a pass to itself."""
        with quietly(), torch.autocast(self._ids.device.type, enabled=False):
            if not padded:
                alone = [(self._ids[None, i, :n], self._mask[None, i, :n]) for i, n in enumerate(_LENGTHS)]
                return [reader.read(ids, mask, self._states, squares) for ids, mask in alone]
            states, attention = reader.read(self._ids, self._mask, self._states, squares)
        # The longest text is taken whole, so that padding of the network's own making shows.
        return [
            (
                {state: values[None, i, :end] for state, values in states.items()},
                [values[None, i, :, :end, :end] for values in attention],
            )
            for i, end in enumerate((None, _LENGTHS[1]))
        ]

    def _agrees(self, reader: Taps | WholePass, padded: bool) -> bool:
        try:
            readouts = self._read(reader, padded, self._squares)
            return all(
                self._close(found, expected)
                for readout, plain in zip(readouts, self._expected, strict=True)
                for found, expected in zip(self._listed(readout), self._listed(plain), strict=True)
            )
        except Exception:  # a short cut that fails in any way is not taken
            return False

    def _listed(self, readout: Readout) -> list[torch.Tensor]:
        states, attention = readout
        return [*(states[state] for state in self._states), *attention[: self._squares]]

    def _close(self, found: torch.Tensor, expected: torch.Tensor) -> bool:
        """Token by token, so that one huge vector cannot hide the others' errors."""
        if found.shape != expected.shape:
            return False
        error, size = (found.float() - expected.float()).norm(dim=-1), expected.float().norm(dim=-1)
        return bool((error <= self._tolerance * size).all())
