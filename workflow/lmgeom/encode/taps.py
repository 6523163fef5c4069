"""Reading hidden states and attention off a forward pass: a whole one, or one that stops once it has them."""

import threading
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial
from typing import Any

import torch

from lmgeom.encode.model import Model

Readout = tuple[dict[int, torch.Tensor], list[torch.Tensor]]  # hidden states by number; attention by layer
_thread = threading.local()  # `current` is the pass that this thread is running


class _Enough(Exception):
    """Leaves the forward pass before the layers that nobody asked for."""


@dataclass
class _Pass:
    wanted_states: set[int]
    squares: int
    attention_shape: tuple[int, ...]
    states: dict[int, torch.Tensor] = field(default_factory=dict)
    attention: list[torch.Tensor] = field(default_factory=list)

    def stop_if_done(self) -> None:
        if len(self.states) == len(self.wanted_states) and len(self.attention) == self.squares:
            raise _Enough


class WholePass:
    """Transformers' own outputs, for which every layer must run."""

    def __init__(self, network: torch.nn.Module, model: Model) -> None:
        self._network, self._model = network, model

    def read(self, ids: torch.Tensor, mask: torch.Tensor, states: Sequence[int], squares: int) -> Readout:
        """Those of the given hidden states that the network gives out, and its first `squares` attentions."""
        last, (texts, length) = self._model.layers, ids.shape
        outputs = self._network(
            input_ids=ids,
            attention_mask=mask,
            output_attentions=squares > 0,
            output_hidden_states=True,
            return_dict=True,
        )
        inner = outputs.get("hidden_states") or ()
        # If there are more or fewer than the layers call for, nothing tells which is which.
        in_order = len(inner) == last + 1
        found = dict(enumerate(inner)) if in_order else {}
        if "last_hidden_state" in outputs:
            found[last] = outputs["last_hidden_state"]
        shape = (texts, self._model.heads, length, length)
        attention = [out for out in outputs.get("attentions") or () if getattr(out, "shape", None) == shape]
        return (
            {state: out for state, out in found.items() if state in states and out.shape[:2] == ids.shape},
            attention[:squares] if in_order and len(attention) == len(self._model.attention_layers) else [],
        )


class Taps:
    """Hooks on a network. Several threads may read through them at once."""

    def __init__(self, network: torch.nn.Module, model: Model) -> None:
        self._network, self._model = network, model
        lists = (m for m in network.modules() if isinstance(m, torch.nn.ModuleList))
        # Empty for a model that has no list of layers, such as ALBERT, which repeats one.
        self.layers = next((list(layers) for layers in lists if len(layers) == model.layers), [])
        self._hooks = [
            layer.register_forward_pre_hook(partial(_keep_state, state), with_kwargs=True)
            for state, layer in enumerate(self.layers)
        ]
        for module in network.modules():
            if type(module).__name__.endswith("Attention"):
                self._hooks.append(module.register_forward_hook(_keep_attention))

    def read(self, ids: torch.Tensor, mask: torch.Tensor, states: Sequence[int], squares: int) -> Readout:
        """The given hidden states, and the attention of the first `squares` layers that have any."""
        texts, length = ids.shape
        found = _thread.current = _Pass(set(states), squares, (texts, self._model.heads, length, length))
        try:
            with suppress(_Enough):
                outputs = self._network(
                    input_ids=ids,
                    attention_mask=mask,
                    output_attentions=squares > 0,
                    output_hidden_states=not self.layers,
                    return_dict=True,
                )
                for state in set(states) - set(found.states):
                    last = state == self._model.layers
                    found.states[state] = outputs.last_hidden_state if last else outputs.hidden_states[state]
        finally:
            del _thread.current
        return found.states, found.attention

    def remove(self) -> None:
        for hook in self._hooks:
            hook.remove()


def _keep_state(state: int, _: Any, args: tuple, kwargs: dict) -> None:
    found = _thread.current
    if state in found.wanted_states:
        found.states[state] = args[0] if args else kwargs["hidden_states"]
        found.stop_if_done()


def _keep_attention(_: Any, __: Any, outputs: Any) -> None:
    found = _thread.current
    if len(found.attention) == found.squares:
        return
    squares = [out for out in outputs if getattr(out, "shape", None) == found.attention_shape]
    # An outer attention module hands on the tensor that its inner one has just made.
    if squares and not any(squares[-1] is kept for kept in found.attention):
        found.attention.append(squares[-1])
        found.stop_if_done()
