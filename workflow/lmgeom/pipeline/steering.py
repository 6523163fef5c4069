"""The one place that reaches into Snakemake, for promises that its public means cannot keep.

Handlers run only once the folder is locked, and never for a module. A profile would have to be named
in every command, or lie at the top of the project.
"""

import atexit
import os
from collections.abc import Callable, Iterator
from contextlib import ExitStack
from typing import Any

from snakemake.io import IOFile
from snakemake.settings.enums import RerunTrigger

from lmgeom.checksums import memos
from lmgeom.pipeline.layout import SHARED
from lmgeom.pipeline.presence import present
from lmgeom.pipeline.recovery import recover
from lmgeom.pipeline.shared import SharedWork

_DOWNLOADS_AT_ONCE = 3  # Wikimedia refuses more than about four streams


def steer(
    workflow: Any, folder: str, shared: SharedWork, at_start: list[Callable[[ExitStack], None]]
) -> None:
    """Have Snakemake resume after a crash, and rerun what it must and no more.

    If the run does more than look, each of `at_start` gets a stack that is closed on exit.
    """
    if "downloads" not in workflow.global_resources:  # as --resources would set it
        workflow.register_resource("downloads", _DOWNLOADS_AT_ONCE)
    prepare, is_module = workflow._prepare_dag, not workflow.modifier.is_main_snakefile()

    def prepare_dag(*arguments: Any, **options: Any) -> None:
        """Only now does Snakemake know its command line, and whether it will run anything."""
        if not is_module:  # a module leaves these to the workflow that uses it
            workflow.dag_settings.force_incomplete = True
            # Rules carry digests of their code. This trigger goes by dates, which any reinstall changes.
            workflow.dag_settings.rerun_triggers = set(workflow.rerun_triggers) - {RerunTrigger.CODE}
        prepare(*arguments, **options)
        workflow.dag.forcefiles.update(_unrecorded(workflow.persistence, folder), shared.broken_lists())
        if workflow.executor_plugin and not workflow.dryrun:
            _start(folder, at_start)

    workflow._prepare_dag = prepare_dag


def keep_going(workflow: Any, wanted: bool) -> None:
    """Switch what --keep-going does in mid-run, unless the user gave that option."""
    workflow.scheduler.keepgoing = wanted or workflow.execution_settings.keep_going


def _start(folder: str, at_start: list[Callable[[ExitStack], None]]) -> None:
    memos.save()
    until_exit = ExitStack()
    atexit.register(until_exit.close)
    recover(until_exit.enter_context(present([SHARED, folder])))
    for step in at_start:
        step(until_exit)


def _unrecorded(persistence: Any, folder: str) -> Iterator[str]:
    """Without a record, nothing says which settings made a file, and Snakemake would trust it."""
    for place, folders, files in os.walk(folder):
        paths = (os.path.join(place, name) for name in (*folders, *files))
        yield from (path for path in paths if persistence.metadata(IOFile(path)) is None)
