"""One run of the workflow: its settings and its folders."""

import json
import os
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from importlib.metadata import version
from pathlib import Path
from typing import Any

from lmgeom.checksums import memos
from lmgeom.errors import InputError
from lmgeom.files import write_json
from lmgeom.pipeline.edits import CONFIG, PLANNED_AT
from lmgeom.pipeline.fingerprints import PLANNED_FILES, digest, watch
from lmgeom.pipeline.layout import RUN_RECORDS, WORKFLOW
from lmgeom.pipeline.shared import SharedWork
from lmgeom.pipeline.steering import steer
from lmgeom.process import collect_garbage_rarely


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
        self.for_jobs: dict[str, Any] = {"files": PLANNED_FILES, "since": None, "quiet": False}
        self.for_jobs |= {"originals": self.shared.originals, "encodings": {}}
        self.at_start: list[Callable[[ExitStack], None]] = []

    @classmethod
    def within(cls, workflow: Any, settings: dict) -> "Run":
        """The run that this Snakemake is to plan. Nothing is written unless it goes on to run jobs."""
        collect_garbage_rarely()  # the syntax trees behind the code digests are many small objects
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
        run.at_start.append(lambda _: run._record(workflow))
        steer(workflow, run.folder, run.shared, run.at_start)
        return run

    def _record(self, workflow: Any) -> None:
        """For `lmgeom clean`, which could not otherwise know of --config, or of a config kept elsewhere."""
        paths = dict.fromkeys(Path(file).resolve() for file in workflow.configfiles)
        files = [
            str(path.relative_to(Path.cwd()) if path.is_relative_to(Path.cwd()) else path) for path in paths
        ]
        changes = json.loads(json.dumps(dict(workflow.config_settings.config), default=str))
        record = {"configfiles": files, "changes": changes, "keys": self.shared.keys}
        with suppress(OSError):  # the jobs will report a full disk
            write_json(record, f"{RUN_RECORDS}/{digest([files, changes])}.json")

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
