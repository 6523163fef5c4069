"""Which files in a model's folder are read. The Snakefile imports this: no NumPy."""

from pathlib import Path
from typing import Any

from lmgeom.errors import InputError
from lmgeom.files import read_json

SETTINGS = ["*.json", "*.txt", "*.model"]
# Repositories often hold the same weights in five formats. In transformers' order of preference:
WEIGHTS = {"model.safetensors": "model*.safetensors", "pytorch_model.bin": "pytorch_model*.bin"}


def read_settings(file: Path, absent: Any) -> Any:
    """A JSON file of the same type as `absent`, which stands in if there is no such file."""
    try:
        settings = read_json(file) if file.is_file() else absent
    except ValueError as error:
        raise InputError(f"{file} is not JSON ({error}). Copy or download the model again.") from error
    if not isinstance(settings, type(absent)):
        raise InputError(f"{file} does not hold a model's settings. Copy or download the model again.")
    return settings


def module_folders(folder: Path) -> list[str]:
    """The subfolders that a sentence-transformers pipeline names."""
    return [module["path"] for module in read_settings(folder / "modules.json", []) if module.get("path")]


def network_files(folder: Path) -> list[Path]:
    """The one weight file directly in a folder, or its shards. A listed shard may be missing."""
    for name in WEIGHTS:
        if (folder / name).is_file():
            return [folder / name]
        if shards := read_settings(folder / f"{name}.index.json", {}).get("weight_map"):
            return [folder / shard for shard in sorted(set(shards.values()))]
    return []


def weight_files(folder: Path) -> list[Path]:
    listed = [file for part in _parts(folder) for file in network_files(part)]
    return [file for file in (*listed, *sorted(folder.glob("adapter_model.*"))) if file.is_file()]


def setting_files(folder: Path) -> list[Path]:
    found = (file for part in _parts(folder) for pattern in SETTINGS for file in part.glob(pattern))
    return sorted(filter(Path.is_file, found))


def _parts(folder: Path) -> list[Path]:
    return [folder, *(folder / name for name in module_folders(folder))]
