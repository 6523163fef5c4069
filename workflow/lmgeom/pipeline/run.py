"""One run of the workflow: its settings and its folders."""

import os
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from importlib.metadata import version
from pathlib import Path
from typing import Any

from lmgeom.checksums import memos
from lmgeom.errors import InputError
from lmgeom.pipeline.edits import CONFIG, PLANNED_AT
from lmgeom.pipeline.fingerprints import PLANNED_FILES, watch
from lmgeom.pipeline.layout import WORKFLOW
from lmgeom.pipeline.shared import SharedWork
from lmgeom.pipeline.steering import steer


class Run:
    def __init__(self, settings: dict) -> None:
        self.settings = settings
        self.folder = f"results/{settings['name']}"
        self.logs = f"{self.folder}/logs"
        self.shared = SharedWork()
        self.models = {model["label"]: self.shared.model(model) for model in settings["models"]}
        self.shards = range(settings["shards"])
        self.encoder = {key: settings[key] for key in ("device", "precision")}
        self.studies: dict[str, dict] = {}  # name -> its description for the provenance
        self.results: dict[str, list[str]] = {}
        self.for_jobs: dict[str, Any] = {"files": PLANNED_FILES, "since": None}
        self.for_jobs["originals"] = self.shared.originals

    @classmethod
    def within(cls, workflow: Any, settings: dict) -> "Run":
        """The run that this Snakemake is to plan. Nothing is written unless it goes on to run jobs."""
        # Jobs must run the code whose digests are taken, not some other installed copy.
        os.environ["PYTHONPATH"] = os.pathsep.join(
            filter(None, [str(WORKFLOW), os.environ.get("PYTHONPATH")])
        )
        if not workflow.is_main_process:
            # A cluster job plans anew, and would take an edited file for the one that the run began with.
            run = cls(settings)
            run.for_jobs["since"] = int(os.environ.setdefault(PLANNED_AT, "0"))
            watch(CONFIG, map(Path, workflow.configfiles))
            return run
        os.environ[PLANNED_AT] = str(time.time_ns())
        if settings["device"] == "cuda":
            # Conda installs a CUDA build only where it finds a driver, and a login node has none.
            os.environ.setdefault("CONDA_OVERRIDE_CUDA", "12.9")
        memos.held = True
        run = cls(settings)
        steer(workflow, run.folder)
        return run

    def finish(self, study: str, results: list[str]) -> str:
        """Close a study once its rules are defined. Returns the path of its provenance."""
        other = "entities" if study == "paraphrase" else "paraphrase"
        self.results[study] = list(map(str, results))
        self.studies[study] = self.shared.take_sources() | {
            "config": {key: value for key, value in self.settings.items() if key != other},
            "models": self.models,
            "versions": {"snakemake": version("snakemake")},
        }
        return f"{self.folder}/{study}/provenance.json"


@contextmanager
def exit_on_bad_input() -> Iterator[None]:
    """Stop reading the Snakefile with the message alone, where Snakemake would show a traceback."""
    try:
        yield
    except (InputError, OSError) as error:
        sys.exit(f"Error: {error}")
