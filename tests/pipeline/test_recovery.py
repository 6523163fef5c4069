"""Recovery removes what a dead run left, and nothing that is alive or someone else's."""

import os
import time
from pathlib import Path
from types import SimpleNamespace

import pytest

from lmgeom.pipeline import presence
from lmgeom.pipeline.presence import FOLDER, present
from lmgeom.pipeline.recovery import recover

OUTPUT = "results/_shared/encode_pairs/key/0"
LEFT = {
    ".snakemake/locks/1.input.lock": "mine.tsv\nresults/_shared/read_pairs/key/pairs.parquet\n",
    ".snakemake/locks/1.output.lock": f"{OUTPUT}\nresults/run/report.html\n",
    "results/_shared/encode_pairs/key/.partial-a/0/values": "",
}
FOREIGN = {
    ".snakemake/locks/0.input.lock": "results/run/paraphrase/metrics.tsv\n",
    ".snakemake/locks/0.output.lock": "results/run/my-plot.pdf\nplots/a.pdf\n",
    "results/_shared/encode_pairs/key/.partial-b/other.tsv": "",
    "results/run/.partial-c/0": "",
    "results/run/notes.txt": "",
}
NO_PROCESS = 2**22 + 1  # beyond the largest id


@pytest.fixture
def is_cleared(write):
    """Runs a recovery beside one other process's marker."""
    left, foreign = write(LEFT), write(FOREIGN)

    def run(machine=None, pid=NO_PROCESS, started=None, silent_for=0):
        name = f"{machine or presence._machine()}-{pid}-{started or time.time_ns()}"
        [marker] = write({FOLDER / name: f"results/_shared\nresults/run\n{OUTPUT}"})
        os.utime(marker, (time.time() - silent_for,) * 2)
        with present() as own:
            recover(own)
        assert all(map(Path.exists, foreign))
        [cleared] = {not file.exists() for file in (*left, marker)}
        return cleared

    return run


def test_a_dead_process_on_this_machine(is_cleared):
    assert is_cleared()


def test_a_dead_process_whose_id_is_taken(is_cleared):
    assert is_cleared(pid=os.getpid(), started=1)


def test_a_live_process_that_holds_no_lock(is_cleared):
    assert not is_cleared(pid=os.getpid(), silent_for=1000)


def test_a_dead_run_with_a_job_that_still_holds_its_lock(is_cleared, monkeypatch):
    monkeypatch.setattr(presence, "_is_running", lambda *_: False)  # as in another container
    with present([OUTPUT]):
        assert not is_cleared()


def test_another_machine_that_has_long_been_silent(is_cleared):
    assert is_cleared("abc", silent_for=1000)


@pytest.mark.parametrize("beats", [True, False])
def test_another_machine_is_watched_until_it_beats_or_stays_silent(is_cleared, monkeypatch, beats):
    def sleep(seconds):
        for marker in FOLDER.iterdir():
            if beats or not marker.name.startswith("abc-"):
                os.utime(marker, (marker.stat().st_mtime + seconds,) * 2)

    monkeypatch.setattr(presence, "time", SimpleNamespace(sleep=sleep, time_ns=time.time_ns))
    assert is_cleared("abc", silent_for=10) != beats


def test_nothing_is_touched_where_no_run_died(write):
    files = write(LEFT)
    with present() as own:
        recover(own)
    assert all(map(Path.exists, files))
    assert not list(FOLDER.iterdir())


def test_a_live_process_beats(write, monkeypatch):
    monkeypatch.setattr(presence, "BEAT_SECONDS", 0.001)
    with present() as marker:
        os.utime(marker, (1, 1))
        deadline = time.monotonic() + 10
        while marker.stat().st_mtime == 1:
            assert time.monotonic() < deadline
