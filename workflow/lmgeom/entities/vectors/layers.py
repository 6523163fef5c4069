"""The hidden states that a config names."""

from collections.abc import Sequence

from lmgeom.encode.model import Model


def hidden_states(model: Model, layers: str | Sequence[int | str]) -> list[int]:
    if layers == "all":
        return list(range(model.layers + 1))
    return sorted({model.hidden_state(layer, "entities.other_layers") for layer in layers})
