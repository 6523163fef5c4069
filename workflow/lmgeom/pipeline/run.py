"""One run of the workflow: its settings and its folders."""

import os
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from functools import partial
from importlib.metadata import version
from typing import Any

from snakemake.settings.enums import RerunTrigger

from lmgeom.errors import InputError
from lmgeom.pipeline.layout import WORKFLOW
from lmgeom.pipeline.recovery import announce, take_over
from lmgeom.pipeline.shared import SharedWork, folder_checksum


class Run:
    def __init__(self, settings: dict) -> None:
        # Jobs must run the code whose digests are taken, not some other installed copy.
        os.environ["PYTHONPATH"] = os.pathsep.join(
            filter(None, [str(WORKFLOW), os.environ.get("PYTHONPATH")])
        )
        self.settings = settings
        self.folder = f"results/{settings['name']}"
        self.logs = f"{self.folder}/logs"
        self.shared = SharedWork()
        self.models = {model["label"]: self.shared.model(model) for model in settings["models"]}
        self.shared.take_sources()  # models belong to both studies, and are recorded apart
        self.shards = range(settings["shards"])
        self.encoder = {key: settings[key] for key in ("device", "precision")}
        self.studies: dict[str, dict] = {}  # name -> its description for the provenance
        self.results: dict[str, list[str]] = {}
        self._rules: set[str] = set()

    def prepare_snakemake(self, workflow: Any) -> None:
        """Set Snakemake up to resume after a crash, and to rerun no more than it must."""
        if not workflow.is_main_process:
            announce()
            return
        take_over(self.folder)
        if self.settings["device"] == "cuda":
            # Conda installs a CUDA build only where it finds a driver, and a login node has none.
            os.environ.setdefault("CONDA_OVERRIDE_CUDA", "12.9")
        if workflow.modifier.is_main_snakefile():  # as a module, leave these to the workflow that uses it
            workflow.execute = partial(_execute, workflow, workflow.execute)

    def finish(self, study: str, results: list[str], rules: Iterable[str]) -> str:
        """Close a study once its rules are defined. Returns the path of its provenance."""
        other = "entities" if study == "paraphrase" else "paraphrase"
        self.results[study] = list(map(str, results))
        self.studies[study] = sources = self.shared.take_sources()
        own_rules = [rule for rule in rules if rule not in self._rules]
        sources["local_files"] |= {
            model["name"]: contents
            for model in self.settings["models"]
            if (contents := folder_checksum(model))
        }
        sources |= {
            "config": {key: value for key, value in self.settings.items() if key != other},
            "models": self.models,
            "rules": own_rules,
            "versions": {"snakemake": version("snakemake")},
        }
        self._rules.update(own_rules)
        return f"{self.folder}/{study}/provenance.json"


def _execute(workflow: Any, execute: Callable, *arguments: Any, **options: Any) -> Any:
    """Snakemake hands the workflow these settings only after the Snakefile has been read."""
    workflow.dag_settings.force_incomplete = True
    # Rules carry digests of their code. This trigger goes by dates, which any reinstall changes.
    workflow.dag_settings.rerun_triggers = set(workflow.rerun_triggers) - {RerunTrigger.CODE}
    return execute(*arguments, **options)


@contextmanager
def exit_on_bad_input() -> Iterator[None]:
    """Stop reading the Snakefile with the message alone, where Snakemake would show a traceback."""
    try:
        yield
    except (InputError, OSError) as error:
        sys.exit(f"Error: {error}")
