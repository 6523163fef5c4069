"""The wheel carries the whole workflow, and it runs outside the checkout."""

import os
import re
import subprocess
import sys
import zipfile

import pandas as pd
import pytest
import yaml

from tiny import ROOT


@pytest.fixture(scope="module")
def installed(tmp_path_factory):
    """Runs Python with the unpacked wheel ahead of the checkout."""
    site = tmp_path_factory.mktemp("site")
    subprocess.run(
        [sys.executable, "-m", "hatchling", "build", "--target", "wheel", "--directory", site],
        cwd=ROOT,
        check=True,
    )
    with zipfile.ZipFile(next(site.glob("*.whl"))) as wheel:
        wheel.extractall(site)

    def python(folder, *arguments):
        environment = os.environ | {"PYTHONPATH": str(site)}
        result = subprocess.run(
            [sys.executable, *arguments], cwd=folder, env=environment, capture_output=True, text=True
        )
        output = result.stdout + result.stderr
        assert result.returncode == 0, output
        assert str(ROOT / "workflow") not in output
        return output

    return python


def test_init_then_run(installed, tmp_path):
    lmgeom = ["-c", "from lmgeom.cli import main; main()"]
    installed(tmp_path, *lmgeom, "init", "study")
    plan = installed(
        tmp_path / "study", *lmgeom, "run", "--dry-run", "--config", "name=other", "--", "report"
    )
    assert "results/other/report.html" in plan
    assert "bundled/workflow/example/dev.tsv" in plan


def test_as_the_module_that_the_manual_shows(installed, tiny_model, tmp_path):
    snakefile = re.search(
        r"```snakemake\n(.*?)```", (ROOT / "docs/config.md").read_text(encoding="utf-8"), re.DOTALL
    )[1]
    (tmp_path / "Snakefile").write_text(snakefile)
    study = {"datasets": [{"name": "a", "test": {"example": "test.tsv"}}], "methods": [], "resamples": 10}
    settings = {"name": "inner", "models": [tiny_model], "shards": 1, "paraphrase": study}
    (tmp_path / "outer.yaml").write_text(yaml.safe_dump({"geometry": settings}))
    installed(tmp_path, "-m", "snakemake", "geometry_all", "--cores", "2", "--configfile", "outer.yaml")
    assert len(pd.read_csv(tmp_path / "results/inner/paraphrase/metrics.tsv", sep="\t")) == 6
    assert "bundled example" in (tmp_path / "results/inner/report.html").read_text(encoding="utf-8")
    assert "model-written example" in (tmp_path / "results/inner/tables/paraphrase_benchmark.tex").read_text()
