"""A Hugging Face model's files, in the hub's usual cache."""

import fnmatch
import sys
from contextlib import suppress
from pathlib import Path
from typing import Any

from huggingface_hub import HfApi, constants, errors, snapshot_download, try_to_load_from_cache
from tqdm import tqdm

from lmgeom.encode.causes import cause_of
from lmgeom.encode.layout import SETTINGS, WEIGHTS, module_folders, network_files
from lmgeom.errors import InputError


class _Silent(tqdm):
    def __init__(self, *args: Any, **options: Any) -> None:
        super().__init__(*args, **options | {"disable": True})


def download(name: str, revision: str | None) -> Path:
    """The folder of one commit, which is also its name."""
    try:
        return _snapshot(name, revision)
    except InputError:
        raise
    except Exception as error:  # the hub lets through those of its HTTP and Xet clients, which vary
        raise InputError(f"model {name!r} {_remedy(name, error)}") from error


def cached(name: str, commit: str) -> Path:
    """The folder of a commit that was downloaded before, without the network."""
    config = try_to_load_from_cache(name, "config.json", revision=commit)
    if not isinstance(config, str) or not network_files(Path(config).parent):
        raise InputError(
            f"model {name!r} is not in {constants.HF_HUB_CACHE}. Set HF_HOME to the cache that holds it, "
            f"or run `hf download {name} --revision {commit}` on a machine with a network."
        )
    return Path(config).parent


def bytes_to_download(name: str, revision: str | None) -> int | None:
    """Of the weights and settings: 0 if the weights are in the cache, and None if the hub does not tell."""
    try:
        if _has_weights(name, revision):
            return 0
        files = HfApi().model_info(name, revision=revision, files_metadata=True, timeout=5).siblings or []
    except Exception:  # `download` will give the cause
        return None
    sizes = {file.rfilename: file.size or 0 for file in files if "/" not in file.rfilename}
    weights = [pattern for pattern in WEIGHTS.values() if fnmatch.filter(sizes, pattern)][:1]
    wanted = {file for pattern in (*SETTINGS, *weights) for file in fnmatch.filter(sizes, pattern)}
    return sum(sizes[file] for file in wanted)


def _has_weights(name: str, revision: str | None) -> bool:
    return any(isinstance(try_to_load_from_cache(name, file, revision=revision), str) for file in WEIGHTS)


def _snapshot(name: str, revision: str | None) -> Path:
    quiet = _has_weights(name, revision) or not sys.stderr.isatty()

    def take(patterns: list[str], at: str | None, ignore: str | None = None) -> Path:
        bars = _Silent if quiet else None
        return Path(
            snapshot_download(
                name, revision=at, allow_patterns=patterns, ignore_patterns=ignore, tqdm_class=bars
            )
        )

    for weights in WEIGHTS.values():
        folder = take([*SETTINGS, weights], revision, ignore="*/*")
        if any(folder.glob(weights)):
            break
    if parts := module_folders(folder):
        # Offline, all but the declared pooling still works, and that says what it lacks.
        with suppress(errors.LocalEntryNotFoundError):
            take([f"{part}/{file}" for part in parts for file in ("config.json", *WEIGHTS)], folder.name)
    return folder


def _remedy(name: str, error: Exception) -> str:
    if isinstance(error, errors.GatedRepoError):
        return f"is gated. Accept its terms at https://huggingface.co/{name}, then log in: `hf auth login`."
    unknown = (errors.RepositoryNotFoundError, errors.RevisionNotFoundError, errors.HFValidationError)
    advice = (
        "Check the name and revision, log in for a private model"
        if isinstance(error, unknown)
        else "Check the name, the network and the disk, and run again (finished files are kept)"
    )
    return (
        f"is not a folder, and could not be fetched from Hugging Face ({cause_of(error)}). "
        f"{advice}, or give a folder written by save_pretrained."
    )
