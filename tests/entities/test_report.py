"""Tables and figures of samples that lack something: words, titles, types, strays or a Latin script."""

import shutil
import subprocess
from collections import Counter

import pandas as pd
import pytest

from lmgeom.encode.forward import Encoder
from lmgeom.encode.model import Model
from lmgeom.encode.pooled import SpanVectors, pool, write_pooled
from lmgeom.encode.tokens import Tokenizer
from lmgeom.entities.measures.agreement import agreements
from lmgeom.entities.measures.size_matching import match_sizes
from lmgeom.entities.sample.drawing import Sampling, draw_sample
from lmgeom.entities.summaries.results import summarise
from lmgeom.entities.vectors.assignment import load_assignments, write_assignments
from lmgeom.entities.vectors.centroids import load_centroids, write_centroids
from lmgeom.entities.vectors.tokenizing import tokenize_sample
from lmgeom.errors import InputError
from lmgeom.frames import write_parquet
from lmgeom.report.latex.tables import write_table
from lmgeom.report.pdf.entities import FIGURES
from lmgeom.report.pdf.style import figure
from lmgeom.report.views.entities.results import EntityResults
from lmgeom.report.views.entities.tables import TABLES

SAMPLES = {
    "one entity and no words": [(f"Rome {letter}", 0, 4, "Rome", "") for letter in "ABC"],
    "awkward names": [
        (f"Rome and {letter}{number}", 0, 4, entity, kind)
        for number, (entity, kind) in enumerate([("東京", "場所"), ("_$x^{ & 5%", "word"), ("Жуков", "")])
        for letter in "ABC"
    ],
    "several names, some shared": [
        (f"{name} is {number}{letter}", 0, len(name), f"{letter} Paris", "")
        for letter in "ABCDEF"
        for number, name in enumerate([f"{letter} Paris", "Paris", "Rome"])
    ],
}


def results_of(rows, model, folder, titles=False, map_names=()):
    corpus = pd.DataFrame(rows, columns=["text", "start", "end", "entity", "type"]).assign(expression="name")
    model, metrics = Model.fetch(model), ["euclidean"]
    sample = draw_sample([corpus], Sampling(3, titles=titles), Counter())
    sample, inputs = tokenize_sample(sample, Tokenizer(model), 3)
    write_pooled(pool(Encoder(model, "cpu"), inputs, [0]), folder / "vectors")
    vectors = SpanVectors([folder / "vectors"])
    write_centroids(sample, vectors, folder / "centroids")
    layers = list(load_centroids(vectors, folder / "centroids"))
    write_assignments(sample, layers, folder / "nearest", metrics, "cpu", (0, 1))
    found = load_assignments(sample, layers, [folder / "nearest"], metrics)
    draws = match_sizes(sample, layers[0][1], metrics, 3, 0, 0, "cpu").assign(layer=0)
    tables = summarise(sample, found, draws, (0, "euclidean"), 2, 3, 0, map_names)
    tables["agreement"] = agreements({"tiny": (sample, layers)}, metrics, 0)
    for name, table in tables.items():
        write_parquet(table.assign(model="tiny"), folder / f"{name}.parquet")
    return EntityResults(folder)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(("sample", "titles"), list(zip(SAMPLES, (True, False, False), strict=True)))
def test_every_table_and_figure_is_made(sample, titles, tiny_model, tmp_path):
    results = results_of(SAMPLES[sample], tiny_model, tmp_path, titles)
    for name, make in TABLES.items():
        write_table(make(results), tmp_path / f"{name}.tex", "run")
        assert "nan" not in (tmp_path / f"{name}.tex").read_text().split()
    for name, draw in FIGURES.items():
        with figure(tmp_path / f"{name}.pdf") as canvas:
            draw(canvas, results)
    if shutil.which("pdflatex"):
        body = "".join(rf"\input{{{name}}}" for name in TABLES)
        source = rf"\documentclass{{article}}\usepackage{{booktabs}}\begin{{document}}{body}\end{{document}}"
        subprocess.run(["pdflatex", "-halt-on-error", source], cwd=tmp_path, capture_output=True, check=True)


def test_equal_vectors_all_go_to_the_first_cluster(tiny_model, tmp_path):
    results = results_of(SAMPLES["awkward names"], tiny_model, tmp_path, map_names=["and", "東京"])
    assert TABLES["cohesion"](results).cells.to_numpy().tolist() == [
        ["Entities", pytest.approx(100 / 3)],
        ["Ordinary words", 100],
    ]
    assert TABLES["context_strays"](results).cells.to_numpy().tolist() == [
        ["Жуков", "_$x^{ & 5% [word]"],
        ["東京 [場所]", "_$x^{ & 5% [word]"],
    ]
    assert TABLES["ambiguous"](results).cells.iloc[0].tolist()[1:4] == [1, 9, pytest.approx(100 / 3)]
    assert results.main("map")["cluster"].unique().tolist() == ["and", "東京"]


def test_an_unknown_name_for_the_map_is_refused(tiny_model, tmp_path):
    with pytest.raises(InputError, match="no cluster is named 'Paris'"):
        results_of(SAMPLES["awkward names"], tiny_model, tmp_path, map_names=["Paris"])
