"""What happens around a run's jobs, when lmgeom is the whole workflow and not a part of another."""

import logging
import os
from contextlib import ExitStack
from pathlib import Path
from typing import Any

from snakemake.shell import shell

from lmgeom.files import in_units
from lmgeom.pipeline import room
from lmgeom.pipeline.layout import BRIEF
from lmgeom.pipeline.run import Run, exit_on_bad_input
from lmgeom.pipeline.steering import keep_going
from lmgeom.pipeline.terminal import FETCHING_RULES, Failure, Terminal
from lmgeom.pipeline.warm import warm_start


class Conductor:
    def __init__(self, run: Run, workflow: Any, logger: logging.Logger) -> None:
        self._run, self._workflow, self._logger = run, workflow, logger
        self._terminal = Terminal(brief=workflow.is_main_process and bool(os.environ.pop(BRIEF, "")))
        self._until_exit, self._announced = ExitStack(), set[str]()
        run.for_jobs["quiet"] = self._terminal.brief
        run.at_start.append(self._follow)
        for handler in logger.handlers if self._terminal.brief else ():
            if isinstance(handler, logging.StreamHandler) and not isinstance(handler, logging.FileHandler):
                handler.addFilter(self._terminal.shows)

    def begin(self, logs: list[str]) -> None:
        """For `onstart`: the jobs are known, and none has started."""
        workflow, terminal = self._workflow, self._terminal
        terminal.begin(next(iter(logs), ""))
        if workflow.touch or not workflow.is_main_process:
            return
        with exit_on_bad_input():
            self._announce_downloads(self._due("download"))
            for line in room.models_to_download(model for _, model in self._due("fetch_model").values()):
                terminal.say(line)
        self._run.for_jobs["encodings"] = self._due(*room.ENCODING_RULES)
        terminal.on_start = self._announce_encodings
        # A dead address stops only what needs it. Any other failure is likely to make the rest useless.
        keep_going(workflow, True)
        terminal.on_failure = lambda rule: None if rule in FETCHING_RULES else keep_going(workflow, False)
        if not workflow.deployment_settings.deployment_method:  # else each job has a Python of its own
            start = self._until_exit.enter_context(warm_start())
            shell.prefix("set -euo pipefail; " + start.replace("{", "{{").replace("}", "}}"))

    def _follow(self, until_exit: ExitStack) -> None:
        """Only once it is known that the run does more than look."""
        self._terminal.is_following = True
        self._logger.addHandler(self._terminal)
        until_exit.callback(self._end)
        until_exit.enter_context(self._until_exit)

    def _end(self) -> None:
        written = [Path(file) for job in self._workflow.dag.jobs if (file := job.output.get("findings"))]
        self._terminal.end(self._run.folder, written, self._what_is_missing)

    def _what_is_missing(self, failure: Failure) -> str:
        settings = self._run.shared.wanted_by.get(Path(failure.log).name.partition("-")[0], ())
        return f"The file for {' and '.join(settings)} is missing. " if failure.rule == "download" else ""

    def _due(self, *rules: str) -> dict[str, tuple[dict, dict]]:
        """The shared folders that these rules are about to fill, with their inputs and settings."""
        jobs = (job for job in self._workflow.dag.needrun_jobs() if job.rule.name in rules)
        shared = self._run.shared
        return {
            os.path.dirname(job.output[0]): (shared.inputs(job.wildcards), shared.settings(job.wildcards))
            for job in jobs
        }

    def _announce_downloads(self, due: dict[str, tuple[dict, dict]]) -> None:
        if due:
            size, unknown = room.to_download(
                {folder: next(iter(s["mirrors"])) for folder, (_, s) in due.items()}
            )
            sizes = [in_units(size)] * (unknown < len(due)) + [f"{unknown} of unknown size"] * bool(unknown)
            self._terminal.say(
                f"Files to download: {len(due)} ({', and '.join(sizes)}). "
                f"The disk has {in_units(room.free_bytes())} free."
            )
            room.require_room(size, "The downloads")

    def _announce_encodings(self, rule: str) -> None:
        """Their size is known once the texts are tokenized. The jobs themselves refuse a full disk."""
        due = self._run.for_jobs["encodings"]
        if rule in room.ENCODING_RULES and self._announced < due.keys():
            left = room.to_encode(due)
            # At most twice: for the first that are ready, and for the last.
            if left and (not self._announced or left.keys() == due.keys()):
                rest = "" if left.keys() == due.keys() else ", and more for texts not yet tokenized"
                what = "With all texts tokenized, encodings still" if self._announced else "Encodings"
                self._terminal.say(
                    f"{what} to store: {in_units(sum(left.values()))}{rest}. "
                    f"The disk has {in_units(room.free_bytes())} free."
                )
                self._announced = set(left)
