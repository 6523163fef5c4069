"""What tells one model from another, wherever its files lie. The Snakefile imports this: no NumPy."""

import hashlib
import json
import os
import re
from contextlib import suppress
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

from lmgeom.encode.layout import setting_files, weight_files
from lmgeom.errors import InputError
from lmgeom.files import StrPath, read_json, write_json

_REMEMBER_FROM_BYTES = 2**24


@dataclass(frozen=True)
class Identity:
    """Two models with equal identities give the same vectors. `revision` only says where one came from."""

    layers: int
    heads: int
    width: int
    weights: str  # a digest of the weight files
    tokenizer: str  # a digest of how it splits a text, since saving a tokenizer again rewrites its files
    revision: str | None = field(default=None, compare=False)

    @property
    def short(self) -> str:
        """For a signature: the hub commit, or else the digest of the weights."""
        return self.revision[:7] if self.revision else f"weights:{self.weights[:7]}"

    def to_dict(self) -> dict[str, Any]:
        return asdict(self)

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
                return cls(layers, heads, width, weights, tokenizer, revision)
        raise InputError("the model's identity needs layers, heads, width, weights, tokenizer and revision")

    def check(self, offered: "Identity", name: str, holder: str) -> None:
        """Refuse the model `name` unless it is the one that `holder`, such as a scorer file, was made for."""
        if offered == self or (self.revision and offered.revision == self.revision):
            return
        if offered._shape != self._shape:
            difference = f"has {offered._shape}, not {self._shape}"
        elif offered.weights != self.weights:
            difference = f"has other weight files ({offered.weights[:7]}, not {self.weights[:7]})"
        else:
            difference = "has the same weights, but another tokenizer"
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


def file_digest(path: Path) -> str:
    """A file's SHA-256. A large file is read once, and its digest kept in the user's cache folder."""
    path = path.resolve()
    if path.parent.name == "blobs" and re.fullmatch("[0-9a-f]{64}", path.name):
        return path.name  # as the hub's cache names its large files
    status = path.stat()
    if status.st_size < _REMEMBER_FROM_BYTES:
        return _sha256(path)
    # Unlike the modification time, the change time cannot be set back.
    version = digest_of([str(path), status.st_size, status.st_mtime_ns, status.st_ctime_ns])
    memo = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache", "lmgeom", "sha256", version)
    with suppress(OSError, ValueError):
        return read_json(memo)
    found = _sha256(path)
    with suppress(OSError):  # the home folder may be read-only
        write_json(found, memo)
    return found


def _sha256(path: Path) -> str:
    with open(path, "rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
