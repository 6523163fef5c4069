"""What a job refuses to file, and what the provenance makes of the jobs' records."""

import os
import time
from pathlib import Path
from types import SimpleNamespace

import pytest

from lmgeom.files import read_json
from lmgeom.pipeline import job as job_module
from lmgeom.pipeline.fingerprints import code
from lmgeom.pipeline.job import job
from lmgeom.pipeline.provenance import provenance
from lmgeom.pipeline.run import Run

FILES = {"a.tsv": "1", "b{1}.tsv": "1", "mine.py": "import util", "util.py": "X = 1", "m/config.json": "{}"}


@pytest.fixture
def run(write, monkeypatch):
    monkeypatch.setattr(job_module, "collect_garbage_rarely", lambda: None)
    monkeypatch.setattr(os, "environ", os.environ.copy())
    write(FILES)
    model = {"name": "m", "label": "m", "revision": None}
    return Run({"name": "run", "models": [model], "shards": 1, "device": "auto", "precision": "float32"})


def perform(run, rule="rule", inputs=(), output="out", params=(), wildcards=(), work=lambda: None):
    log = Path(run.logs, f"{rule}-{output}.log")
    log.parent.mkdir(parents=True, exist_ok=True)
    given = {"input": inputs, "output": [output], "params": params, "wildcards": wildcards, "log": [log]}
    with job(SimpleNamespace(rule=rule, threads=1, config={"planned": run.for_jobs}, **given)):
        Path(output).touch()
        work()


def planned(run):
    """A job that depends on each of the files."""
    copy_key = Path(run.shared.source("b{1}.tsv", "")).parent.name
    inputs = [run.shared.source("a.tsv", ""), run.models["m"]]
    params = [{"methods": [{"code": code("unpack", Path("mine.py"))}]}]
    return {"inputs": inputs, "params": params, "wildcards": [copy_key]}


@pytest.mark.parametrize("name", FILES)
@pytest.mark.parametrize("when", ["before", "during", "undone", "deleted"])
def test_an_edit_fails_the_job_and_leaves_no_result(run, capsys, name, when):
    needs, file = planned(run), Path(name)

    def edit():
        before = file.stat()
        file.write_text(FILES[name] if when == "undone" else "X = 2")
        os.utime(file, ns=(0, before.st_mtime_ns + (when == "undone")))

    if when == "before":
        edit()
    with pytest.raises(SystemExit):
        perform(run, **needs, work=file.unlink if when == "deleted" else edit)
    assert f"{name} changed while the run was going" in capsys.readouterr().err
    assert not Path("out").exists()


def test_a_comment_a_new_date_and_another_jobs_file_fail_nothing(run, write):
    needs = planned(run)
    run.shared.source(str(write({"other.tsv": "1"})[0]), "")
    write({"util.py": "X = 1  # one", "a.tsv": "1", "other.tsv": "22"})
    perform(run, **needs | {"params": [*needs["params"], "other.tsv"]})
    assert Path("out").exists()


def test_a_cluster_job_notices_an_edit_from_before_its_own_plan(run):
    needs = planned(run)
    run.for_jobs["since"] = time.time_ns()
    perform(run, **needs)
    run.for_jobs["since"] = Path("util.py").stat().st_ctime_ns - 1
    with pytest.raises(SystemExit):
        perform(run, **needs)


def test_a_message_names_the_users_file_and_not_its_copy(run, capsys):
    with pytest.raises(SystemExit):
        perform(run, work=Path(run.shared.source("b{1}.tsv", "")).read_bytes)
    assert "'b{1}.tsv'" in capsys.readouterr().err


DESCRIPTION = {"downloads": [], "models": {}, "config": {}, "local_files": {}, "versions": {}}


def test_the_provenance_counts_only_the_jobs_behind_the_results(run):
    perform(run, "read", output="pairs")
    for shards in (["0", "1", "2"], ["0", "1"]):
        for shard in shards:
            perform(run, "encode", ["pairs"], shard)
        perform(run, "gather", shards, "result")
    perform(run, "gather", ["2"], "dropped")
    stages = provenance(DESCRIPTION, ["result"], run.logs)["stages"]
    assert [(rule, row["jobs"]) for rule, row in stages.items()] == [
        ("read", 1),
        ("encode", 2),
        ("gather", 1),
    ]


def test_the_provenance_tells_the_precision_in_force(run, monkeypatch):
    from lmgeom import devices

    monkeypatch.setattr(devices, "precision_in_force", lambda device, precision: f"{precision} on {device}")
    perform(run, "encode", output="vectors", params=[run.encoder])
    perform(run, "measure", ["vectors"], params=[{"device": "cpu"}])
    assert read_json(f"{run.logs}/measure-out.log.json")["precision"] is None
    assert provenance(DESCRIPTION, ["out"], run.logs)["precisions"] == ["float32 on auto"]
