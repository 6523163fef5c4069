"""The paraphrase tables and figures of a large study."""

import re
import shutil
import subprocess

import numpy as np
import pandas as pd
import pytest

from lmgeom.paraphrase.evaluation.gathering import gather
from lmgeom.report.html.paraphrase_charts import head_charts
from lmgeom.report.latex.tables import write_table
from lmgeom.report.pdf.paraphrase import draw_figures
from lmgeom.report.views.paraphrase import tables
from lmgeom.report.views.paraphrase.findings import findings
from lmgeom.report.views.paraphrase.results import ParaphraseResults
from made_up import described, evaluated, labelled_pairs, results_of

SETS = [
    "PAWS",
    "STS-B",
    "SICK",
    "MRPC",
    "PAWS-X (de)",
    "PAWS-X (zh)",
    "JSTS",
    "SugarCrepe++",
    "Method",
    "a_b & 5%",
]
MODELS = ["bert-base-uncased", "paraphrase-multilingual-MiniLM-L12-v2", "xlm-roberta-base"]
METHODS = [
    "edit",
    "Mean-vector cosine",
    "BERTScore",
    "wmd",
    "my_method & co",
    "SIF",
    "fgw-absolute",
    "fgw-squared",
    "wsmd",
    "anchored",
    "fitted",
    "general",
]


@pytest.fixture(scope="module")
def study(tmp_path_factory):
    folder, pairs = tmp_path_factory.mktemp("study"), labelled_pairs(100)
    sets = {name: pairs.rename(columns={"label": "score"} if "S-" in name else {}) for name in SETS}
    parts = evaluated(sets, MODELS, dict(zip(METHODS, np.linspace(0, 3, 12), strict=True)), "PAWS", folder)
    gather(parts | {"selection": []}, folder)
    results = ParaphraseResults(folder / "parquet")
    return {name: make(results) for name, make in tables.TABLES.items()}


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="needs pdflatex")
@pytest.mark.parametrize(
    "preamble",
    [
        r"\documentclass{article}\usepackage{booktabs}",
        r"\documentclass[12pt]{article}\usepackage{booktabs,graphicx}",
        r"\documentclass[11pt,twocolumn]{article}\usepackage{booktabs,graphicx}\textwidth=16cm",
    ],
)
def test_ten_sets_and_three_models_fit_the_page_beside_another_run(study, tmp_path, preamble):
    for name, table in study.items():
        write_table(table, tmp_path / f"{name}.tex", "my_run")
    write_table(study["auc"], tmp_path / "other" / "auc.tex", "my#run é")
    body = "".join(rf"\input{{{name}}}" for name in [*study, "other/auc"])
    (tmp_path / "paper.tex").write_text(rf"{preamble}\begin{{document}}{body}\end{{document}}")
    done = subprocess.run(
        ["pdflatex", "-halt-on-error", "paper"], cwd=tmp_path, capture_output=True, text=True
    )
    assert done.returncode == 0, done.stdout[-2000:]
    assert not re.findall("(?:Overfull|Float too large).*", done.stdout)
    labels = re.findall(r"newlabel\{(.*?)\}", (tmp_path / "paper.aux").read_text())
    assert len(set(labels)) == len(labels)
    assert "tab:my_run:benchmark" in labels
    assert (tmp_path / "benchmark.tex").read_text().count(r"\begin{table*}") == 1


def test_the_benchmark_has_each_method_once_in_its_block(study):
    table = study["benchmark"]
    assert list(table.cells) == ["Block", "Model", "Method", *(s.replace("Method", "“Method”") for s in SETS)]
    assert table.cells.groupby("Block", sort=False).size().tolist() == [1 + 5 * 3, 4 * 3, 2 * 3]
    assert table.cells.iloc[0, :3].tolist() == ["No labels", "", "edit"]
    assert table.cells.notna().all(axis=None)
    assert "BERTScore: layer 17 with bert-base-uncased; layer 37 with paraphrase-" in table.notes
    assert set(table.formats.values()) == {".2f"}


@pytest.mark.parametrize(
    ("skills", "bold"),
    [
        ({"wmd": 0.3, "a": 1.5, "b": 1.49, "anchored": 0.8, "fitted": 3}, {"a", "b", "fitted"}),
        ({"wmd": 0, "a": -1, "anchored": -0.01}, set()),
    ],
)
@pytest.mark.parametrize("name", ["auc", "comparison", "benchmark"])
def test_bold_respects_ties_and_chance(tmp_path, name, skills, bold):
    pairs, random = labelled_pairs(4000), np.random.default_rng(1)
    distances = {
        method: random.normal(size=4000) - skill * pairs["label"] for method, skill in skills.items()
    }
    table = tables.TABLES[name](results_of(tmp_path, pairs, distances))
    assert {table.cells["Method"][row] for row, _ in table.bold} == bold
    assert name != "benchmark" or table.formats == {"d": ".3f"}


def test_pairs_that_share_one_sentence_claim_nothing(tmp_path):
    pairs, random = labelled_pairs(40).assign(sentence1="the same"), np.random.default_rng(0)
    results = results_of(
        tmp_path, pairs, {"wmd": random.normal(size=40), "a": random.normal(size=40) - 3 * pairs["label"]}
    )
    assert "cannot show whether" in " ".join(findings(results, results.metrics.assign(published=np.nan)))
    table = tables.comparison(results)
    assert table.cells["95% interval"].isna().all()
    assert "Intervals are missing on d: too few independent pairs" in table.notes


def test_whole_layers_and_no_heads_at_all_are_drawn(tmp_path):
    names = {"model": "m", "dataset": "d", "vectors": "contextual", "metric": "auc"} | described("anchored")
    values = {"10/2": 0.5, "2/10": 0.6, "2/2": 0.7, "2": 0.8, "2-10": 0.9}
    heads = pd.DataFrame(
        names | {"candidate": name, "alpha": 0.5, "value": value} for name, value in values.items()
    )
    heat = head_charts(heads)["Anchored"]["map"]["data"][0]
    assert (heat["x"], heat["y"]) == (["2", "10", "all"], ["2", "10", "2-10"])
    np.testing.assert_equal(heat["z"], [[0.7, 0.6, 0.8], [0.5, np.nan, np.nan], [np.nan, np.nan, 0.9]])
    for rows in (heads, heads[:0]):
        draw_figures(rows, tmp_path / "heads.svg", tmp_path / "alpha.svg")
        assert ("Anchored (2-10)" in (tmp_path / "alpha.svg").read_text()) == bool(len(rows))
