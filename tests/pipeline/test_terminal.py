"""How a brief run ends, for each way in which it can go wrong."""

import logging
from pathlib import Path

import pytest
from snakemake_interface_logger_plugins.common import LogEvent

from lmgeom.pipeline.terminal import Terminal

STARTED = {"event": LogEvent.JOB_INFO, "jobid": 1, "rule_name": "sweep"}
FAILED = STARTED | {"event": LogEvent.JOB_ERROR, "log": ["job.log"], "rule_msg": "TIMEOUT"}
FINISHED = {"event": LogEvent.JOB_FINISHED, "job_id": 1}
CTRL_C = {"msg": "Terminating processes on user request, this might take some time."}


@pytest.mark.parametrize(
    ("log", "records", "ending"),
    [
        (
            "working\nError: Bad row.\nMend it.\n",
            [STARTED, FAILED],
            "Error: Bad row.\nMend it.\n\n1 of 1 job not",
        ),
        (
            "Traceback (most recent call last):\n  x\nKeyError: 3\n",
            [STARTED, FAILED],
            "failed with KeyError: 3",
        ),
        ("", [STARTED, FAILED], "--set-resources.\nTIMEOUT"),
        ("", [STARTED, CTRL_C, FAILED], "Stopped on request.\n\n1 of 1 job not done"),
        ("", [{"msg": "Job needs gpu=1", "levelno": logging.ERROR}], "Job needs gpu=1"),
        ("Error: Once.", [STARTED, FAILED, STARTED, FINISHED], "1 of 1 job done\n\nFound.\n\nReport: "),
    ],
)
def test_the_ending(write, capsys, log, records, ending):
    write({"job.log": log, "run/findings.txt": "Found.\n"})
    terminal = Terminal(brief=True)
    for record in ({"event": LogEvent.RUN_INFO, "stats": {"sweep": 1, "total": 1}}, *records):
        terminal.handle(logging.makeLogRecord({"levelno": logging.INFO} | record))
    terminal.end("run", [Path("run/findings.txt")], lambda failure: "")
    shown = capsys.readouterr()
    assert ending in shown.err + shown.out
    assert bool(shown.out) == (FINISHED in records)
