"""What tells one model from another, wherever its files lie. The Snakefile imports this: no NumPy."""

import hashlib
import json
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import Any

from lmgeom.checksums import file_digest
from lmgeom.encode.layout import setting_files, weight_files
from lmgeom.encode.tensors import same_tensors
from lmgeom.errors import InputError
from lmgeom.files import StrPath


@dataclass(frozen=True)
class Identity:
    """A model's shape, weights and tokenizer. `revision` only says where it came from."""

    layers: int
    heads: int
    width: int
    weights: str  # a digest of the weight files
    tokenizer: str  # a digest of how it splits a text, since saving a tokenizer again rewrites its files
    revision: str | None = field(default=None, compare=False)
    # Called only to be stored, or when the files differ, since it reads every weight.
    tensors: Callable[[], str] = field(default=str, compare=False, repr=False)

    @property
    def short(self) -> str:
        """For a signature: the hub commit, or else the digest of the weights."""
        return self.revision[:7] if self.revision else f"weights:{self.weights[:7]}"

    def to_dict(self) -> dict[str, Any]:
        return vars(self) | {"tensors": self.tensors()}

    @classmethod
    def from_dict(cls, stored: Any) -> "Identity":
        match stored:
            case {
                "layers": int(layers),
                "heads": int(heads),
                "width": int(width),
                "weights": str(weights),
                "tokenizer": str(tokenizer),
                "revision": str() | None as revision,
            }:
                tensors = partial(str, stored.get("tensors", ""))
                return cls(layers, heads, width, weights, tokenizer, revision, tensors)
        raise InputError("the model's identity needs layers, heads, width, weights, tokenizer and revision")

    def check(self, offered: "Identity", name: str, holder: str) -> None:
        """Refuse the model `name` unless it is the one that `holder`, such as a scorer file, was made for."""
        if self.revision and offered.revision == self.revision:
            return
        if offered._shape != self._shape:
            difference = f"has {offered._shape}, not {self._shape}"
        elif offered.weights != self.weights and not same_tensors(offered.tensors(), self.tensors()):
            difference = f"has other weights ({offered.weights[:7]}, not {self.weights[:7]})"
        elif offered.tokenizer != self.tokenizer:
            difference = "has the same weights, but another tokenizer"
        else:
            return
        raise InputError(
            f"{holder} was made for another model: {name} {difference}. "
            "Give a plain copy of that model's files, or fit again with this one."
        )

    @property
    def _shape(self) -> str:
        return f"{self.layers} layers of {self.heads} heads and width {self.width}"


def weights_digest(folder: StrPath) -> str:
    """A digest of the weight files that would be loaded from a folder."""
    return digest_of([file_digest(file) for file in weight_files(Path(folder))])


def folder_digest(folder: StrPath) -> str:
    """A digest of all that a result can depend on: weights, config, tokenizer and declared pooling."""
    settings = {str(file.relative_to(folder)): file_digest(file) for file in setting_files(Path(folder))}
    return digest_of([weights_digest(folder), settings])


def digest_of(value: Any) -> str:
    return hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()
