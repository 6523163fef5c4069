"""The real workflow, on the example with a tiny model."""

import json
import runpy
import shutil
import subprocess
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import roc_auc_score

from lmgeom import PairScorer
from lmgeom.readers.pairs import read_pairs
from tiny import EXAMPLE, snakemake


def results(folder, name):
    return pd.read_csv(folder / "results" / "run" / "paraphrase" / name, sep="\t")


def test_metrics_follow_from_the_distances(finished):
    metrics, distances = (
        results(finished[0], "metrics.tsv"),
        results(finished[0], "distances/tiny/my_set.tsv"),
    )
    assert len(metrics) == 18
    for row in metrics.itertuples():
        own = distances[
            row.method if row.vectors == "contextual" else f"{row.method} ({row.vectors})"
        ].dropna()
        assert row.value == pytest.approx(roc_auc_score(distances["label"][own.index], -own), abs=1e-3)
        assert (row.unscored, row.also_in_dev) == (len(distances) - len(own), 1)
        assert row.low <= row.value <= row.high or own.round(9).nunique() == 1
    assert distances["reason"][130] == "empty sentence"


def test_the_library_gives_the_workflows_distances_for_every_method_and_pair(finished, monkeypatch):
    monkeypatch.chdir(finished[0])
    pairs, distances = read_pairs("held-out.tsv"), results(finished[0], "distances/tiny/my_set.tsv")
    for vectors, method in results(finished[0], "metrics.tsv")[["vectors", "method"]].to_numpy():
        file = Path(f"results/run/paraphrase/scorers/tiny/my_set/{vectors}/{method}.json")
        if method == "my overlap++":
            score = runpy.run_path("mine.py")["overlap"]
            found = np.where(pairs["sentence1"] == "", np.nan, score(pairs["sentence1"], pairs["sentence2"]))
        else:
            if file.exists():
                scorer = PairScorer.load(file, method="drift.py:Drift" if method == "Drift" else None)
            else:
                scorer = PairScorer("tiny", method, None if vectors == "contextual" else "v.txt")
            found = scorer.score(pairs["sentence1"], pairs["sentence2"])
        expected = distances[method if vectors == "contextual" else f"{method} ({vectors})"]
        np.testing.assert_allclose(found, expected, atol=1e-5, rtol=1e-4, err_msg=method)


def test_the_audit_agrees_with_pot(finished):
    audit = results(finished[0], "audit.tsv")
    assert audit["sweep"].tolist() == ["fgw-absolute", "gw-absolute", "wsmd"]
    assert (audit["agree"] >= 0.9).all()


def test_the_provenance(finished):
    record = json.loads((finished[0] / "results/run/paraphrase/provenance.json").read_text())
    assert {"held-out.tsv", "v.txt"} <= set(record["inputs"])
    assert {"torch", "numba", "snakemake"} <= set(record["versions"])
    assert record["config"]["precision"] == "float32"
    assert record["stages"]["encode_pairs"]["jobs"] == 4


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="needs pdflatex")
def test_tables_compile_and_carry_their_caveats(finished, tmp_path):
    tables = sorted((finished[0] / "results/run/tables").glob("paraphrase_*.tex"))
    body = "".join(table.read_text() for table in tables)
    assert len(tables) == 4
    assert "model-written example" not in body
    assert "also in dev" in body
    (tmp_path / "all.tex").write_text(
        rf"\documentclass{{article}}\usepackage{{booktabs}}\begin{{document}}{body}\end{{document}}"
    )
    latex = subprocess.run(
        ["pdflatex", "-halt-on-error", "all.tex"], cwd=tmp_path, capture_output=True, text=True
    )
    assert latex.returncode == 0, latex.stdout


def test_nothing_that_selects_or_fits_depends_on_test_data(finished):
    folder, config = finished
    scorers = [
        str(path.relative_to(folder)) for path in folder.glob("results/run/paraphrase/scorers/**/*.json")
    ]
    everything = snakemake(folder, config, *scorers, "--forceall", "--dry-run").stdout
    assert len(scorers) == 8
    assert "dev.tsv" in everything
    assert "held-out.tsv" not in everything


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"alpha": [0.5]}, "unknown key `alpha`; did you mean `alphas`?"),
        ({"datasets": [{"name": "a", "dev": "nowhere.tsv"}]}, "there is no file nowhere.tsv"),
        ({"heads": ["3/1"]}, "paraphrase.heads"),
    ],
)
def test_a_bad_config_is_refused_before_any_heavy_job(tiny_model, tmp_path, settings, message):
    study = {"datasets": [{"name": "a", "dev": str(EXAMPLE / "dev.tsv"), "test": str(EXAMPLE / "test.tsv")}]}
    result = snakemake(tmp_path, {"name": "bad", "models": [tiny_model], "paraphrase": study | settings})
    assert result.returncode != 0
    assert message in result.stdout
    assert "Traceback" not in result.stdout
    assert "rule encode_pairs" not in result.stdout
