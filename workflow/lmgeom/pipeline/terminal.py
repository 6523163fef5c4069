"""What a person sees of a run: progress by stage, and at the end its findings or what went wrong."""

import logging
import os
import re
import shutil
import sys
import time
from collections import Counter
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

from snakemake_interface_logger_plugins.common import LogEvent

FETCHING_RULES = ("download", "fetch_model")
# Each stage's rules, by the start of their names. The first match counts.
_STAGES = {
    "Fetching files and models": (*FETCHING_RULES, "unpack", "copy_input", "check_"),
    "Reading and tokenizing": ("read_", "sample_", "tokenize_", "static_vectors"),
    "Encoding": ("encode_", "list_shards"),
    "Tuning on dev": ("dev_statistics", "sweep", "select", "audit"),
    "Scoring pairs": ("score_", "align_extremes", "evaluate", "compare"),
    "Writing the results": ("paraphrase", "entity_results", "entity_tables", "entity_figures", "entities"),
    "Measuring entities": ("entity_",),
}
_MOST_CAUSES = 5
_QUIET_SECONDS = 60  # a stage that has run this long reports when it is half done


def stage_of(rule: str) -> str:
    return next((stage for stage, rules in _STAGES.items() if rule.startswith(rules)), "Writing the results")


class Failure(NamedTuple):
    rule: str
    log: str
    told: str | None = None  # by a cluster, as for a job that it refused or killed

    @property
    def cause(self) -> str:
        text = ""
        with suppress(OSError):
            text = Path(self.log).read_text(encoding="utf-8", errors="replace")
        if found := re.search(r"(?ms).*^Error: (.*)", text):
            return found[1].strip()
        if "Traceback (most recent call last)" in text:
            return f"{self.rule} failed with {text.strip().splitlines()[-1]}\nThe traceback is in {self.log}."
        return (
            f"{self.rule} ended without giving a cause in {self.log}; see above, and Snakemake's log. "
            "If it was killed for its memory or time, use fewer --cores, more `shards` or --set-resources."
            f"\n{self.told or ''}"
        ).strip()


class Terminal(logging.Handler):
    """Follows Snakemake's log. With `brief`, it stands in for that log on the screen while jobs run."""

    def __init__(self, brief: bool) -> None:
        super().__init__(logging.INFO)
        self.brief, self.is_following, self.log = brief, False, ""
        self.on_start: Callable[[str], None] = lambda rule: None
        self.on_failure: Callable[[str], None] = lambda rule: None
        self.failures: dict[int, Failure] = {}
        self._planned, self._done = Counter[str](), Counter[str]()
        self._running: dict[int, str] = {}
        self._began: dict[str, float] = {}
        self._errors: list[str] = []
        self._is_up_to_date = self._is_interrupted = False
        self._started = time.monotonic()

    def shows(self, record: logging.LogRecord) -> bool:
        """Whether Snakemake's own line goes to the screen in a brief run."""
        if not self.is_following:  # a dry run, or any other that only looks
            return getattr(record, "event", None) != LogEvent.WORKFLOW_STARTED
        if self._planned:
            return False
        return record.levelno >= logging.WARNING or str(record.msg).startswith("Creating conda environment")

    def emit(self, record: Any) -> None:
        match getattr(record, "event", None):
            case LogEvent.RUN_INFO:
                for rule, count in record.stats.items():
                    if rule != "total":
                        self._planned[stage_of(rule)] += count
            case LogEvent.JOB_INFO:
                stage = self._running[record.jobid] = stage_of(record.rule_name)
                self._began.setdefault(stage, time.monotonic())
                self.on_start(record.rule_name)
                self._redraw()
            case LogEvent.JOB_FINISHED if record.job_id in self._running:
                self.failures.pop(record.job_id, None)  # a retry has worked
                self._finish(self._running.pop(record.job_id))
            case LogEvent.JOB_ERROR if not self._is_interrupted:
                self._running.pop(record.jobid, None)
                log = str(next(iter(record.log), self.log))
                self.failures[record.jobid] = Failure(record.rule_name, log, record.rule_msg)
                if self.brief and len(self.failures) <= _MOST_CAUSES:  # the other jobs may go on for hours
                    self.say(f"{self._clock()}  A job of {record.rule_name} failed: see {log}")
                self.on_failure(record.rule_name)
            case _ if record.levelno >= logging.ERROR:
                self._errors.append(record.getMessage())
            case _:
                self._is_up_to_date |= str(record.msg).startswith("Nothing to be done")
                self._is_interrupted |= str(record.msg).startswith("Terminating processes on user request")

    def say(self, text: str) -> None:
        print(("\r\033[K" if self.brief and sys.stderr.isatty() else "") + text, file=sys.stderr, flush=True)

    def begin(self, log: str) -> None:
        self.log = os.path.relpath(log) if log else ""
        if self.brief:
            self.say(f"Running {_jobs(self._planned.total())}. Snakemake's own log is {self.log}")

    def end(self, folder: str, findings: list[Path], notes: Callable[[Failure], str]) -> None:
        """The last lines of a run. Findings are results, and go to standard output."""
        left = self._planned.total() - self._done.total()
        if self._is_interrupted:
            self.say("Stopped on request.")
        elif self.failures:
            self._explain(notes)
        elif self.brief and left and (self._errors or self._began):
            self.say("\n".join(self._errors[:1]) or "Stopped.")
        elif self._is_up_to_date and self.brief:
            self.say("Nothing to be done: the results are up to date.")
        if left and self._began:
            finished = f"Finished work is kept in {folder}. Run the same command again to go on."
            self.say(f"\n{left} of {_jobs(self._planned.total())} not done. {finished}")
        elif findings and (self._began or self._is_up_to_date):
            with suppress(OSError):
                print(_summary(Path(folder), findings), flush=True)

    def _explain(self, notes: Callable[[Failure], str]) -> None:
        causes = list(dict.fromkeys(notes(failure) + failure.cause for failure in self.failures.values()))
        for cause in causes[:_MOST_CAUSES]:
            self.say(f"\nError: {cause}")
        if len(causes) > _MOST_CAUSES:
            self.say(f"\n{len(causes) - _MOST_CAUSES} more jobs failed; {self.log} names their logs.")

    def _finish(self, stage: str) -> None:
        self._done[stage] += 1
        done, planned = self._done[stage], self._planned[stage]
        is_slow = time.monotonic() - self._began[stage] > _QUIET_SECONDS
        if self.brief and (done == planned or (done == planned // 2 and is_slow)):
            self.say(f"{self._clock()}  {stage}: {done} of {_jobs(planned)} done")
        self._redraw()

    def _redraw(self) -> None:
        if self.brief and sys.stderr.isatty() and self._running:
            stages = dict.fromkeys(self._running.values())
            line = ", ".join(f"{stage} {self._done[stage]}/{self._planned[stage]}" for stage in stages)
            line = f"{self._clock()}  {line} ..."[: shutil.get_terminal_size().columns - 1]
            print(f"\r\033[K{line}", end="", file=sys.stderr, flush=True)

    def _clock(self) -> str:
        return "{:3}:{:02}".format(*divmod(round(time.monotonic() - self._started), 60))


def _summary(folder: Path, findings: list[Path]) -> str:
    """The whole run's findings if it made the report, or else those of each study that it made."""
    if (whole := folder / "findings.txt") in findings:
        findings, places = [whole], f"Report: {folder.absolute() / 'report.html'}"
    else:
        places = "Results: " + " and ".join(str(file.parent.absolute()) for file in findings)
        if (tables := folder.absolute() / "tables").is_dir():
            places += f"\nTables for a paper: {tables}"
    return "\n".join(["", *(file.read_text(encoding="utf-8") for file in findings), places])


def _jobs(count: int) -> str:
    return f"{count} job{'s' * (count != 1)}"
