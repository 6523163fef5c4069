"""A sentence's vector from its last hidden state, as the model's sentence-transformers files declare."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy as np

from lmgeom.encode.layout import network_files, read_settings
from lmgeom.encode.model import Model
from lmgeom.errors import InputError

Step = Callable[[np.ndarray], np.ndarray]

# Each mode's switch in the older config, which joins them in this order, and its formula.
_MODES: dict[str, tuple[str, Step]] = {
    "cls": ("cls_token", lambda states: states[0]),
    "max": ("max_tokens", lambda states: states.max(axis=0)),
    "mean": ("mean_tokens", lambda states: states.mean(axis=0)),
    "mean_sqrt_len_tokens": ("mean_sqrt_len_tokens", lambda states: states.sum(axis=0) / len(states) ** 0.5),
    "weightedmean": (
        "weightedmean_tokens",
        lambda states: np.average(states, axis=0, weights=np.arange(1, len(states) + 1)),
    ),
    "lasttoken": ("lasttoken", lambda states: states[-1]),
}
_PLAIN_TEXT = {"text": {"method": "forward", "method_output_name": "last_hidden_state"}}


class Pooling:
    """Call it on one sentence's last hidden state, (tokens, width), special tokens included.

    A model that declares nothing gets the plain mean. One that declares what cannot be reproduced is refused.
    """

    def __init__(self, model: Model) -> None:
        self._name, folder = model.name, Path(model.folder)
        modules = read_settings(folder / "modules.json", [])
        settings = read_settings(folder / "config_sentence_transformers.json", {})
        # Cross-encoders and sparse encoders have such files too, and no sentence vector.
        self.declared = (
            bool(modules) and settings.get("model_type", "SentenceTransformer") == "SentenceTransformer"
        )
        self.description = "mean"  # such as "cls+max, dense, normalize"
        self._modes = ["mean"]
        self._steps: list[Step] = []
        if self.declared:
            self._check_input(folder, settings)
            self._read_modules(folder, modules)

    def __call__(self, states: np.ndarray) -> np.ndarray:
        """The sentence's vector, in float64."""
        states = np.asarray(states, np.float64)
        vector = np.concatenate([_MODES[mode][1](states) for mode in self._modes])
        for step in self._steps:
            vector = step(vector)
        return vector

    def _check_input(self, folder: Path, settings: dict) -> None:
        """The hidden state is that of the bare text, so nothing else may be declared for the input."""
        if (settings.get("prompts") or {}).get(prompt := settings.get("default_prompt_name")):
            raise self._refusal(f"the default prompt {prompt!r}")
        network = read_settings(folder / "sentence_bert_config.json", {})
        tokenizer = read_settings(folder / "tokenizer_config.json", {})
        if network.get("do_lower_case") and not tokenizer.get("do_lower_case"):
            raise self._refusal("do_lower_case for a tokenizer that keeps case")
        plain = {
            "transformer_task": "feature-extraction",
            "modality_config": _PLAIN_TEXT,
            "module_output_name": "token_embeddings",
            "processing_kwargs": {},
        }
        for setting, usual in plain.items():
            if (network.get(setting) or usual) != usual:
                raise self._refusal(f"the {setting} {network[setting]}")

    def _read_modules(self, folder: Path, modules: list[dict]) -> None:
        kinds = [_kind(module["type"]) for module in modules]
        if kinds[:2] != ["Transformer", "Pooling"] or not {*kinds[2:]} <= {"Dense", "Normalize", "Dropout"}:
            raise self._refusal(f"the modules {', '.join(kinds)}")
        names = []
        for kind, module in zip(kinds[1:], modules[1:], strict=True):
            part = folder / module["path"]
            config = read_settings(part / "config.json", {})
            if (kind in ("Pooling", "Dense") and not config) or (kind == "Dense" and not network_files(part)):
                raise InputError(
                    f"model {self._name!r} lacks the files of {module['path']}, named in its modules.json. "
                    "Copy that folder too, or fetch the model once with a network."
                )
            for end in ("module_input_name", "module_output_name"):
                if config.get(end) not in (None, "sentence_embedding"):
                    raise self._refusal(f"a {kind} module on {config[end]}")
            if kind == "Pooling":
                self._modes = self._read_modes(config)
                names.append("+".join(self._modes))
            elif kind != "Dropout":
                self._steps.append(self._read_dense(part, config) if kind == "Dense" else _normalize)
                names.append(kind.lower())
        self.description = ", ".join(names)

    def _read_modes(self, config: dict) -> list[str]:
        switched = [mode for mode, (switch, _) in _MODES.items() if config.get(f"pooling_mode_{switch}")]
        named = config.get("pooling_mode") or switched or "mean"
        modes = [named] if isinstance(named, str) else named
        if unknown := [mode for mode in modes if mode not in _MODES]:
            raise self._refusal(f"the pooling mode {unknown[0]!r}")
        return modes

    def _read_dense(self, part: Path, config: dict) -> Step:
        activation = config.get("activation_function", "torch.nn.Tanh")
        library, name = activation.split(".")[0], activation.split(".")[-1]
        if library != "torch" or name not in _ACTIVATIONS:
            raise self._refusal(f"the activation {activation}")
        weights = _read_arrays(network_files(part)[0])
        return partial(_dense, weights, _ACTIVATIONS[name], config.get("use_residual", False))

    def _refusal(self, what: str) -> InputError:
        return InputError(
            f"model {self._name!r} declares {what} for its sentence vector, which lmgeom cannot reproduce. "
            "Use a method that compares tokens, or bring this model's own scores as a column."
        )


def _kind(module_type: str) -> str:
    """A module of sentence-transformers by its bare name, which outlasts its releases; any other in full."""
    return module_type.split(".")[-1] if module_type.startswith("sentence_transformers.") else module_type


def _gelu(vector: np.ndarray) -> np.ndarray:
    from scipy.special import ndtr

    return vector * ndtr(vector)


_ACTIVATIONS: dict[str, Step] = {
    "Identity": lambda vector: vector,
    "Tanh": np.tanh,
    "ReLU": lambda vector: np.maximum(vector, 0),
    "Sigmoid": lambda vector: (1 + np.tanh(vector / 2)) / 2,
    "GELU": _gelu,
}


def _dense(
    weights: dict[str, np.ndarray], activation: Step, residual: bool, vector: np.ndarray
) -> np.ndarray:
    output = activation(weights["linear.weight"] @ vector + weights.get("linear.bias", 0))
    if residual:
        output = output + (weights["residual.weight"] @ vector if "residual.weight" in weights else vector)
    return output


def _normalize(vector: np.ndarray) -> np.ndarray:
    return vector / max(np.linalg.norm(vector), 1e-12)


def _read_arrays(file: Path) -> dict[str, np.ndarray]:
    import torch  # NumPy reads neither bfloat16 nor the older format
    from safetensors.torch import load_file

    tensors = load_file(file) if file.suffix == ".safetensors" else torch.load(file, "cpu", weights_only=True)
    return {name: tensor.double().numpy() for name, tensor in tensors.items()}
