"""The reports of the finished run."""

import io
import shutil

import pandas as pd
import pytest
from typer.testing import CliRunner

from lmgeom import PairScorer
from lmgeom.cli import app
from lmgeom.pipeline.entities import FIGURE_NAMES
from tiny import succeed


def test_the_default_target_writes_the_page(finished):
    page = (finished[0] / "results/run/report.html").read_text(encoding="utf-8")
    assert "On my_set, " in page
    assert "form a clean cluster" in page


def test_evaluate_gives_the_breakdown_from_the_distances(finished):
    folder = finished[0] / "results/run/paraphrase"
    breakdown = pd.read_csv(folder / "breakdown.tsv", sep="\t")
    assert " ".join(breakdown) == "model dataset vectors method category metric value low high"
    assert set(breakdown["metric"]) == {"auc", "average_precision", "accuracy", "f1"}
    command = ["evaluate", str(folder / "distances/tiny/my_set.tsv"), "--resamples", "50"]
    again = pd.read_csv(io.StringIO(CliRunner().invoke(app, command).stdout), sep="\t")
    figures, ranked = ["value", "low", "high"], breakdown.query("metric in ('auc', 'average_precision')")
    assert again[figures].to_numpy() == pytest.approx(ranked[figures].to_numpy(), abs=2e-3, nan_ok=True)


def test_the_extreme_pairs_are_aligned_as_explain_aligns_them(finished):
    folder = finished[0] / "results/run/paraphrase"
    extremes = pd.read_parquet(folder / "extremes/tiny/my_set.parquet")
    distances = pd.read_csv(folder / "distances/tiny/my_set.tsv", sep="\t")
    worst = extremes.query("verdict == 'worst' and alike")
    assert worst["distance"].tolist() == pytest.approx(
        distances.query("label == 1")["anchored"].nlargest(10).tolist()
    )
    scorer = PairScorer.load(folder / "scorers/tiny/my_set/contextual/anchored.json")
    for pair in worst.itertuples():
        expected = scorer.explain(pair.sentence1, pair.sentence2)
        assert (list(pair.tokens1), list(pair.tokens2)) == (expected.tokens_a, expected.tokens_b)
        assert pair.distance == pytest.approx(expected.distance, abs=1e-4)
        masses = pd.DataFrame(list(pair.links)).groupby("a")["mass"].sum()
        assert masses.to_dict() == pytest.approx(expected.links.groupby("a")["mass"].sum().to_dict())


def test_snakemakes_own_report_has_the_captions(finished, tmp_path):
    succeed(*finished, "--report", tmp_path / "snakemake.html")
    page = (tmp_path / "snakemake.html").read_text(encoding="utf-8")
    for caption in (
        "opens offline",
        "table of the paraphrase study",
        "table of the entity study",
        "by cluster size",
    ):
        assert caption in page


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="needs pdflatex")
def test_the_pdf_target_holds_every_figure(finished):
    succeed(*finished, "pdf")
    run = finished[0] / "results/run"
    document, figures = (run / "tables-and-figures.pdf").read_bytes(), list(run.glob("figures/*.pdf"))
    assert len(figures) == 2 + len(FIGURE_NAMES)
    assert all(figure.name.encode() in document for figure in figures)
