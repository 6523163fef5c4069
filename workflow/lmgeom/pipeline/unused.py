"""Finding the shared work that no config in this folder uses."""

import os
import re
import shutil
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

import yaml
from snakemake.utils import update_config

from lmgeom.errors import InputError
from lmgeom.files import read_json
from lmgeom.pipeline.config import complete
from lmgeom.pipeline.entities import EntityPlan
from lmgeom.pipeline.layout import RUN_RECORDS, SHARED
from lmgeom.pipeline.paraphrase import ParaphrasePlan
from lmgeom.pipeline.presence import is_dead, others, present
from lmgeom.pipeline.run import Run
from lmgeom.pipeline.shared import KEY

_UNPLANNABLE = (OSError, ValueError, yaml.YAMLError)


def unused_work() -> tuple[list[Path], dict[str, bool]]:
    """The unused folders; and each config that was heeded, with whether it can be planned today.

    Those are the configs in this folder, and any others that were run here. One that cannot be
    planned, as when its data is not mounted, keeps all that its last run used.
    """
    used, configs = set[str](), dict[str, bool]()
    for record in map(read_json, sorted(Path(RUN_RECORDS).glob("*.json"))):
        files, name = record["configfiles"], " ".join(record["configfiles"]) or "a run without a config file"
        # A config in this folder that is gone was deleted; one elsewhere may only be out of reach.
        if all(os.path.exists(file) or os.path.isabs(file) for file in files):
            keys = _keys(files, record["changes"])
            used.update(record["keys"] if keys is None else keys)
            configs[name] = configs.get(name, True) and keys is not None
    for file in _possible_configs():
        if (keys := _keys([file], {})) is not None:
            used.update(keys)
            configs.setdefault(file, True)
    folders = (folder for folder in sorted(Path(SHARED).glob("*/*")) if re.fullmatch(KEY, folder.name))
    return [folder for folder in folders if folder.name not in used], configs


def remove(folders: list[Path]) -> None:
    """Those of `folders` that are still unused: the user may have taken long to agree."""
    still_unused = unused_work()[0]
    refuse_during_a_run()
    for folder in set(folders).intersection(still_unused):
        # Under this name a half-removed folder is never taken for a result.
        folder.rename(folder.with_name(f".removed-{folder.name}"))
        for log in Path(SHARED, "logs", folder.parent.name).glob(f"{folder.name}*"):
            log.unlink()
    for folder in Path(SHARED).glob("*/.removed-*"):
        folder.unlink() if folder.is_symlink() else shutil.rmtree(folder)


def refuse_during_a_run() -> None:
    with present() as own:
        if not all(is_dead(marker, own) for marker in others(own)):
            raise InputError("a run is going in this folder, so nothing was removed. Try again once it ends.")


def _keys(files: list[str], changes: dict) -> list[str] | None:
    config: dict = {}
    with suppress(*_UNPLANNABLE):
        for part in (*(yaml.safe_load(Path(file).read_bytes()) for file in files), changes):
            if not isinstance(part, dict):
                return None
            update_config(config, part)
        run = Run(complete(config))
        for study, plan in (("paraphrase", ParaphrasePlan), ("entities", EntityPlan)):
            if run.settings[study]:
                plan(run)
        return run.shared.keys
    return None


def _possible_configs() -> Iterator[str]:
    for place, folders, files in os.walk("."):
        is_environment = "pyvenv.cfg" in files or "conda-meta" in folders
        folders[:] = [name for name in folders if not (is_environment or name[0] == "." or name == "results")]
        for file in (
            Path(place, name) for name in sorted(files) if name.endswith((".yaml", ".yml", ".json"))
        ):
            with suppress(OSError):
                if file.stat().st_size < 1 << 20 and re.search(rb"paraphrase|entities", file.read_bytes()):
                    yield str(file)
