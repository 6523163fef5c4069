"""Scorer files: those of the first format, and which model they accept."""

import json
import shutil

import numpy as np
import pytest

from lmgeom import InputError, PairScorer
from lmgeom.paraphrase import shipped
from tiny import save_model

MEASURE = {"static": False, "state": 0, "context": None, "weights": "uniform", "cost": "euclidean"}
MEASURE |= {"unit": True, "skip": [], "whiten": False, "loss": "absolute", "threshold": 0.4}
ANCHORED = {"kind": "anchored", "context": 1, "cost": "cosine", "skip": ["special"], "threshold": 0.6}


def version_1(path, model, name, *measures, **fields):
    method = {
        "name": name,
        "measures": [MEASURE | measure for measure in measures],
        "alphas": [0.5],
        "max_heads": 5,
    }
    stored = {"format": "lmgeom scorer", "version": 1, "method": method, "model": model, "revision": None}
    stored |= {"vectors": None, "lowercase": True, "origin": "", "heads": [], "alphas": [], "linear": None}
    path.write_text(json.dumps(stored | {"dev": {}, "statistics": {}} | fields))
    return path


@pytest.mark.parametrize(
    ("name", "measures", "options"),
    [
        ("bertscore", [{"kind": "bertscore", "state": "last", "cost": "cosine"}], {"state": 2}),
        ("wrd", [{"kind": "transport", "state": 1, "cost": "cosine", "weights": "norm"}], {"state": 1}),
        ("fgw", [{"kind": "fused", "loss": "squared"}], {"loss": "squared"}),
        (
            "fgw",
            [{"kind": "transport", "static": True}, {"kind": "gromov", "loss": "squared"}],
            {"loss": "squared", "vectors": "model"},
        ),
        ("anchored", [ANCHORED], {"context": 1, "threshold": 0.6, "weights": "uniform"}),
    ],
)
def test_version_1_gives_what_its_choices_give(tiny_model, sides, tmp_path, name, measures, options):
    tuned = name in ("fgw", "anchored")
    stored = {"heads": ["2/1", "1/2"], "alphas": [0.9, 0.9]} if tuned else {}
    path = version_1(
        tmp_path / "s.json", tiny_model, name, *measures, vectors=options.get("vectors"), **stored
    )
    chosen = {"heads": ["2/1", "1/2"], "alpha": 0.9} if tuned else {}
    expected = PairScorer(tiny_model, name, **options, **chosen).score(*sides)
    np.testing.assert_allclose(PairScorer.load(path).score(*sides), expected, rtol=1e-6)


def test_version_1_of_the_fitted_method(tiny_model, sides, tmp_path):
    linear = {"weights": [2, -3, -5], "intercept": 1, "binary": True, "penalty": 3}
    path = version_1(tmp_path / "s.json", tiny_model, "fitted", ANCHORED, heads=["2/1"], linear=linear)
    options = {"context": 1, "threshold": 0.6, "weights": "uniform", "heads": ["2/1"]}
    word, structure = (
        PairScorer(tiny_model, "anchored", alpha=alpha, **options).score(*sides) for alpha in (0, 1)
    )
    expected = 1 / (1 + np.exp(-(1 + 2 * word - 3 * word**0.5 - 5 * structure**0.5)))
    np.testing.assert_allclose(PairScorer.load(path).table(*sides)["probability"], expected, rtol=1e-6)


def test_a_real_file_of_version_1(sides, tmp_path):
    assert shipped.shipped_default()["version"] == 1
    (tmp_path / "s.json").write_text(json.dumps(shipped.shipped_default()))
    expected = PairScorer(method="anchored").score(*sides)
    np.testing.assert_array_equal(PairScorer.load(tmp_path / "s.json").score(*sides), expected)


@pytest.mark.parametrize("version", [1, 2])
@pytest.mark.parametrize(("other", "message"), [({"seed": 1}, "other weights"), ({"layers": 3}, "3 layers")])
def test_another_folder_must_hold_the_same_model(tiny_model, sides, tmp_path, version, other, message):
    path = version_1(tmp_path / "s.json", tiny_model, "wmd", {"kind": "transport"})
    if version == 2:
        PairScorer.load(path).save(path)
    copy = PairScorer.load(path, model=shutil.copytree(tiny_model, tmp_path / "copy"))
    np.testing.assert_array_equal(copy.score(*sides), PairScorer(tiny_model, "wmd").score(*sides))
    with pytest.raises(InputError, match=message):
        PairScorer.load(path, model=save_model(tmp_path / "other", **other))


def test_a_scorer_moves_with_its_project_and_notices_new_weights(tiny_model, tmp_path):
    shutil.copytree(tiny_model, tmp_path / "A" / "model")
    PairScorer(tmp_path / "A" / "model").save(tmp_path / "A" / "s.json.gz")
    (tmp_path / "A").rename(tmp_path / "B")
    assert str(tmp_path / "B" / "model") in PairScorer.load(tmp_path / "B" / "s.json.gz").signature
    save_model(tmp_path / "B" / "model", seed=1)
    with pytest.raises(InputError, match="other weights"):
        PairScorer.load(tmp_path / "B" / "s.json.gz")
    shutil.rmtree(tmp_path / "B" / "model")
    with pytest.raises(InputError, match="give its new place"):
        PairScorer.load(tmp_path / "B" / "s.json.gz")


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"version": 3}, "upgrade"),
        ({"alphas": [0.5]}, "one α"),
        ({"method": {"name": "evil.py:run", "built_in": True}}, "not built in"),
        ("[1]", "not a scorer"),
        ("{", "not a scorer"),
        pytest.param("[" * 100_000, "not a scorer", id="nested"),
    ],
)
def test_files_that_are_no_scorers(tiny_model, tmp_path, change, message):
    path = tmp_path / "scorer.json"
    PairScorer(tiny_model).save(path)
    path.write_text(change if isinstance(change, str) else json.dumps(json.loads(path.read_text()) | change))
    with pytest.raises(InputError, match=message):
        PairScorer.load(path)


def test_a_scorer_knows_its_vectors_and_moves_with_them(dev, tmp_path):
    (tmp_path / "A").mkdir()
    (tmp_path / "A" / "v.txt").write_text("the 1 0 2\na 0 1 1\nto 3 1 0\nand 1 1 1\n")
    scorer = PairScorer(method="sif", vectors=tmp_path / "A" / "v.txt")
    scorer.fit(dev["sentence1"], dev["sentence2"], dev["label"]).save(tmp_path / "A" / "s.json")
    shutil.copytree(tmp_path / "A", tmp_path / "B")
    (tmp_path / "A" / "v.txt").write_text("the 1 0 2\na 0 1 1\nto 3 2 0\nand 1 1 1\n")
    assert PairScorer.load(tmp_path / "B" / "s.json").score(["the"], ["a"]) == scorer.score(["the"], ["a"])
    with pytest.raises(InputError, match="fitted with other vectors"):
        PairScorer.load(tmp_path / "A" / "s.json").score(["the"], ["a"])
