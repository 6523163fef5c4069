"""Recognising the same weights in other files. `save_pretrained` renames tensors, and drops task heads."""

import hashlib
import json
import mmap
import re
from collections import Counter
from pathlib import Path

from lmgeom.encode.layout import network_files, weight_files

_PLACE = re.compile(r"\.(\d+\..*)\.")  # "3.attention.self.query": the part of a name that saving keeps
_POOLER = "pooler:"


def tensor_digests(folder: str) -> str:
    """A short digest of each tensor. There are none unless all the weights are one set of safetensors."""
    files = weight_files(Path(folder))
    if files != network_files(Path(folder)) or any(file.suffix != ".safetensors" for file in files):
        return ""
    try:
        return " ".join(sorted(digest for file in files for digest in _digests(file)))
    except ValueError:  # a damaged file, which loading refuses with the remedy
        return ""


def same_tensors(digests: str, others: str) -> bool:
    """Whether one holds all of the other's. What it holds besides is then a head, which is never run."""
    sides = [digests.split(), others.split()]
    if not (_POOLER in digests and _POOLER in others):  # transformers makes one up where there is none
        sides = [[digest for digest in side if not digest.startswith(_POOLER)] for side in sides]
    fewer, more = map(Counter, sorted(sides, key=len))
    return bool(fewer) and fewer <= more


def _digests(file: Path) -> list[str]:
    with open(file, "rb") as opened:
        contents = memoryview(mmap.mmap(opened.fileno(), 0, access=mmap.ACCESS_READ))
    body = 8 + int.from_bytes(contents[:8], "little")
    if body > len(contents):
        raise ValueError("the header is longer than the file")
    tensors = json.loads(bytes(contents[8:body]))
    tensors.pop("__metadata__", None)
    digests = []
    for name, tensor in tensors.items():
        start, end = tensor["data_offsets"]
        digest = hashlib.sha256(ascii(_PLACE.findall(f".{name}")).encode())
        digest.update(contents[body + start : body + end])
        digests.append(_POOLER * ("pooler" in name.split(".")) + digest.hexdigest()[:8])
    return digests
