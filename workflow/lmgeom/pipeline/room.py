"""How much a run will download and store, and whether the disk can hold it."""

import os
import shutil
from collections.abc import Iterable, Iterator, Mapping
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from importlib.util import find_spec
from pathlib import Path
from urllib.parse import urlsplit

from lmgeom.encode.model import Model
from lmgeom.entities.vectors.layers import hidden_states
from lmgeom.errors import InputError
from lmgeom.files import StrPath, in_units, size_on_disk
from lmgeom.paraphrase.heads import to_store
from lmgeom.pipeline.layout import SHARED

ENCODING_RULES = ("encode_pairs", "encode_spans")
_MAKE_ROOM = "Make room (`lmgeom clean` removes unused work), or link that folder to a larger disk."
Encodings = Mapping[str, tuple[dict, dict]]  # folder -> the inputs and settings of its jobs


def free_bytes(folder: StrPath = SHARED) -> int:
    """On the disk where `folder` is, or would be made."""
    return shutil.disk_usage(next(filter(os.path.exists, (folder, *Path(folder).parents)))).free


def require_room(needed: int, what: str, remedy: str = _MAKE_ROOM, folder: StrPath = SHARED) -> None:
    if needed > (free := free_bytes(folder)):
        raise InputError(
            f"{what} need {in_units(needed)}, and the disk of {folder} has {in_units(free)} free. {remedy}"
        )


def models_to_download(models: Iterable[dict]) -> Iterator[str]:
    """A line for each model that is not on this machine yet. Refuses those that the cache cannot hold."""
    names = [model for model in models if not Path(model["name"]).expanduser().is_dir()]
    if not (names and find_spec("huggingface_hub")):  # with conda, Snakemake's own Python may lack it
        return
    from huggingface_hub.constants import HF_HUB_CACHE

    from lmgeom.encode.hub import bytes_to_download

    sizes = [bytes_to_download(**model) for model in names]
    for model, size in zip(names, sizes, strict=True):
        if size != 0:
            yield f"Model to download: {model['name']} ({in_units(size) if size else 'of unknown size'})."
    require_room(sum(filter(None, sizes)), "The models", "Make room, or set HF_HOME.", HF_HUB_CACHE)


def to_download(addresses: Mapping[str, str]) -> tuple[int, int]:
    """The bytes still to come into each folder from its address, and how many servers gave no size."""
    from lmgeom.download import announced_size  # no job but a download needs its libraries

    silent: set[str] = set()

    def size(address: str) -> int | None:
        try:
            return None if urlsplit(address).netloc in silent else announced_size(address)
        except OSError:  # the download will say so; its server's other files need not wait here
            silent.add(urlsplit(address).netloc)
            return None

    with ThreadPoolExecutor(3) as pool:
        sizes = dict(zip(addresses, pool.map(size, addresses.values()), strict=True))
    left = [max(0, size - size_on_disk(folder)) for folder, size in sizes.items() if size is not None]
    return sum(left), len(sizes) - len(left)


def to_encode(encodings: Encodings) -> dict[str, int]:
    """The bytes still to be written into each folder whose texts have been tokenized."""
    left = {}
    for folder, (inputs, settings) in encodings.items():
        with suppress(FileNotFoundError, InputError):  # a bad layer or head is reported by its own check
            left[folder] = max(0, 4 * _values(inputs, settings) - size_on_disk(folder))
    return left


def require_room_to_encode(encodings: Encodings) -> None:
    remedy = f"{_MAKE_ROOM} Or store less, with fewer `heads`, `other_layers` or texts."
    require_room(sum(to_encode(encodings).values()), "The encodings", remedy)


def _values(inputs: dict, settings: dict) -> int:
    model = Model.load(inputs["model"])
    if "tokens" not in inputs:
        spans = len(_integers(Path(inputs["inputs"], "places.npy"))) // 3
        return spans * model.width * len(hidden_states(model, settings["layers"]))
    bounds = _integers(Path(inputs["tokens"], "bounds.npy"))
    states = len({model.hidden_state(state) for state in settings["states"]})
    lengths: Iterable[int] = map(int.__sub__, bounds[1:], bounds)
    squares = sum(length**2 for length in lengths)
    return bounds[-1] * states * model.width + squares * len(to_store(model, settings["heads"]))


def _integers(file: StrPath) -> memoryview:
    """A NumPy file of int64, whose header is one line. Snakemake's own Python may have no NumPy."""
    with open(file, "rb") as stream:
        stream.seek(10)
        stream.readline()
        return memoryview(stream.read()).cast("q")
