"""A job that is forked behaves as one that is started."""

import os
import shlex
import signal
import subprocess
import sys
import time

import pytest

from lmgeom.pipeline.warm import COLD, warm_start

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="jobs are forked on Linux only")


@pytest.fixture(scope="module")
def prefix():
    with pytest.MonkeyPatch.context() as patch:
        patch.delenv(COLD, raising=False)
        with warm_start() as words:
            yield shlex.split(words)


@pytest.fixture
def start(prefix, tmp_path):
    def start(code, threads=1, name="job"):
        (tmp_path / f"tmp.{name}.py").write_text(f"import os, sys, time\n{code}")
        environment = os.environ | {"OMP_NUM_THREADS": str(threads), "WORD": "é"}
        streams = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "encoding": "utf-8"}
        command = [*prefix, sys.executable, f"tmp.{name}.py"]
        return subprocess.Popen(command, cwd=tmp_path, env=environment, **streams)

    return start


def test_a_job_has_its_own_folder_environment_streams_and_state(start, tmp_path):
    code = "print(os.getcwd(), os.environ['WORD'], hasattr(os, 'mark'))\n"
    code += "os.mark = print(__name__, file=sys.stderr)"
    for _ in range(2):
        assert start(code).communicate() == (f"{tmp_path} é False\n", "__main__\n")


@pytest.mark.parametrize(
    ("options", "forked"), [({}, True), ({"threads": 2}, False), ({"name": "score_own"}, False)]
)
def test_which_jobs_are_forked(start, options, forked):
    job = start("print(os.getpid())", **options)
    assert (int(job.communicate()[0]) != job.pid) == forked


@pytest.mark.parametrize(
    ("code", "status", "message"),
    [
        ("sys.exit(1)", 1, ""),
        ("1 / 0", 1, "ZeroDivisionError"),
        ("os.kill(os.getpid(), 9)", 137, ""),
        ("import not_installed", 1, "ModuleNotFoundError"),
    ],
)
def test_a_failure_is_one(start, code, status, message):
    job = start(code, name=f"job{len(code)}")
    assert message in job.communicate()[1]
    assert job.returncode == status


def test_a_job_tidies_up_and_ends_when_its_stand_in_is_killed(start):
    job, began = (
        start("try:\n print(flush=True); time.sleep(60)\nfinally:\n print('tidy', flush=True)"),
        time.time(),
    )
    job.stdout.readline()
    job.send_signal(signal.SIGKILL)
    assert job.communicate()[0] == "tidy\n"
    assert time.time() - began < 30
