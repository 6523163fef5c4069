"""`lmgeom clean` frees what no config uses, and nothing else."""

from pathlib import Path
from types import SimpleNamespace

import pytest
import yaml
from typer.testing import CliRunner

from lmgeom.cli import app
from lmgeom.pipeline.config import complete
from lmgeom.pipeline.paraphrase import ParaphrasePlan
from lmgeom.pipeline.presence import present
from lmgeom.pipeline.run import Run


def config(test="a.tsv", **settings):
    return {
        "name": "run",
        "paraphrase": {"datasets": [{"name": "a", "test": test}], "methods": []},
    } | settings


def ran(file, settings, **changes):
    """Leave what a run would, and return its folders."""
    Path(file).parent.mkdir(exist_ok=True)
    Path(file).write_text(yaml.safe_dump(settings))
    run = Run(complete(settings | changes))
    ParaphrasePlan(run)
    run._record(SimpleNamespace(configfiles=[file], config_settings=SimpleNamespace(config=changes)))
    for key in run.shared.keys:
        folder = Path("results/_shared", "download" if key in run.shared.wanted_by else "encode_pairs", key)
        folder.mkdir(parents=True, exist_ok=True)
        (folder / "pairs.tsv").write_bytes(bytes(1000))
    return set(run.shared.keys)


def left():
    return {folder.name for folder in Path("results/_shared").glob("*/*") if folder.is_dir()}


def clean(*options, answer="y\n"):
    return CliRunner().invoke(app, ["clean", *options], input=answer)


@pytest.fixture(autouse=True)
def data(write):
    write(
        {"a.tsv": "a", "b.tsv": "b", "c.tsv": "c", "results/run/report.html": "", "notes.yaml": "- entities"}
    )


def test_it_asks_and_then_removes_what_an_earlier_config_left():
    old, new = ran("config.yaml", config("b.tsv")), ran("config.yaml", config())
    for options, answer in ((), "n\n"), ((), ""), (["--dry-run"], "y\n"):
        clean(*options, answer=answer)
        assert left() == old | new != new
    assert f"Freed {len(old - new)}.0 kB" in clean().output
    assert left() == new
    assert Path("results/run/report.html").exists()


def test_it_keeps_what_other_configs_use(tmp_path_factory):
    kept = ran("config.yaml", config()) | ran("config.yaml", config(), precision="bfloat16")
    kept |= ran(tmp_path_factory.mktemp("elsewhere") / "far.yaml", config(shards=5))
    kept |= ran("unmounted.yaml", config("c.tsv"))
    Path("c.tsv").unlink()
    kept |= ran("trial.yaml", config("b.tsv"))
    Path("more").mkdir()
    Path("trial.yaml").rename("more/never-run.yml")
    ran("deleted.yaml", config(shards=7))
    Path("deleted.yaml").unlink()
    assert left() > kept
    assert "unmounted.yaml last used" in clean("--yes").output
    assert left() == kept


def test_downloads_go_only_when_asked_for():
    ran("config.yaml", config({"url": "http://127.0.0.1/pairs.tsv"}))
    kept = ran("config.yaml", config())
    assert "Keeping 1.0 kB of unused downloads" in clean().output
    assert len(left() - kept) == 1
    assert "download: pairs.tsv" in clean("--downloads").output
    assert left() == kept


def test_it_removes_nothing_during_a_run():
    everything = ran("config.yaml", config("b.tsv")) | ran("config.yaml", config())
    with present():
        assert "a run is going" in str(clean("--yes").exception)
    assert left() == everything
