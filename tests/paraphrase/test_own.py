"""Users' own methods: the manual's class and function, and columns of the data."""

import numpy as np
import ot
import pandas as pd
import pytest
from scipy.spatial.distance import cdist
from sklearn.preprocessing import normalize

from lmgeom import HeadMethod, InputError, Method, PairScorer
from lmgeom.paraphrase import methods
from lmgeom.paraphrase.own_scores import own_scores
from lmgeom.pipeline.config import complete
from lmgeom.pipeline.pair_entries import entries
from own_files import save_own_files


@pytest.fixture(autouse=True)
def own_files(tmp_path, monkeypatch):
    save_own_files(tmp_path)
    monkeypatch.chdir(tmp_path)


def study(**settings):
    datasets = [{"name": "a", "dev": "dev.tsv"}]
    return complete({"name": "run", "paraphrase": {"datasets": datasets, **settings}})["paraphrase"]


def test_the_manuals_class_gives_its_formula(tiny_model, sides, plain_pass):
    def formula(a, b):
        (_, x, first), (_, y, second) = plain_pass(a), plain_pass(b)
        cost = cdist(normalize(x[0]), normalize(y[0]))
        plan, gaps = ot.emd([], [], cost), np.subtract.outer(first[2].mean(0), second[2].mean(0)) ** 2
        return np.sum(plan * (0.1 * cost + 0.9 * gaps))

    scorer = PairScorer(tiny_model, "drift.py:Drift", heads=["2/1"], alpha=0.9, power=2)
    np.testing.assert_allclose(scorer.score(*sides), list(map(formula, *sides)), rtol=1e-4)
    assert "drift power=2.0" in scorer.signature


def test_its_scorer_file_opens_only_with_the_class(tiny_model, dev, sides):
    fitted = PairScorer(tiny_model, "drift.py:Drift").fit(dev["sentence1"], dev["sentence2"], dev["label"])
    fitted.save("s.json")
    with pytest.raises(InputError, match="not built in"):
        PairScorer.load("s.json")
    np.testing.assert_array_equal(
        PairScorer.load("s.json", method="drift.py:Drift").score(*sides), fitted.score(*sides)
    )


def test_one_file_in_the_registry_is_a_whole_method(tiny_model, sides, tmp_path, monkeypatch):
    (tmp_path / "mine.py").unlink()
    monkeypatch.setattr(methods, "__path__", [*methods.__path__, str(tmp_path)])
    monkeypatch.setattr(methods, "names", methods.names.__wrapped__)
    [*_, entry] = entries(study(methods=["drift"], drift={"power": 3}, alphas=[0.2]))
    assert (entry.title, entry.method.power, entry.method.alphas) == ("Attention drift", 3, (0.2,))
    assert PairScorer(tiny_model, "drift").score(*sides).all()
    with pytest.raises(InputError, match=r"paraphrase\.drift\.power"):
        study(drift={"power": "high"})


class Length(Method):
    def pair_terms(self, pair):
        return {"word": abs(len(pair.texts[0]) - len(pair.texts[1]))}


class OneNumber(HeadMethod):
    def pair_terms(self, pair):
        return {"word": 0, "structure": 1}


def test_a_class_needs_no_model_and_is_told_of_a_wrong_shape(tiny_model):
    assert PairScorer(method=Length).score(["abc", ""], ["a", "b"]).tolist() == pytest.approx(
        [2, np.nan], nan_ok=True
    )
    with pytest.raises(InputError, match=r"`structure` of onenumber .* each pair and head"):
        PairScorer(tiny_model, OneNumber).score(["new"], ["york"])


@pytest.mark.parametrize(
    ("own", "message"),
    [
        ({"name": "WMD", "column": "x"}, "is taken"),
        ({"name": "x", "method": "drift.py:Nothing"}, "defines no Nothing"),
        ({"name": "x", "method": "mine.py:overlap"}, "subclass of lmgeom.Method"),
        ({"name": "x", "method": "wmd", "options": {"layer": 1}}, "wmd has no option 'layer'"),
        ({"name": "x", "method": "wmd", "options": {"state": -1}}, "state must be a whole number from 0"),
        ({"name": "x", "column": "a", "function": "b"}, "exactly one of"),
    ],
)
def test_bad_entries(own, message):
    with pytest.raises(InputError, match=message):
        entries(study(own=[own]))


PAIRS = pd.DataFrame(
    {"row": [2, 3, 4], "sentence1": ["a b", " ", "a"], "sentence2": ["b c", "b", "a"], "Mine": ["1", "2", ""]}
)


def test_a_function_and_a_column():
    scores = own_scores(PAIRS, {"function": "mine.py:overlap", "higher_is_closer": False}, "p.tsv")
    np.testing.assert_allclose(scores["distance"], [2 / 3, np.nan, 0])
    scores = own_scores(PAIRS, {"column": "mine", "higher_is_closer": True}, "p.tsv")
    assert (scores["distance"][0], scores["reason"].tolist()) == (-1, ["", "empty sentence", "no value"])


@pytest.mark.parametrize(
    ("result", "message"), [("[1]", "got 2 pairs"), ("None", "a number for each"), ("[1, 1e999]", "row 4")]
)
def test_a_function_that_returns_something_else(tmp_path, result, message):
    (tmp_path / "bad.py").write_text(f"def f(a, b): return {result}")
    with pytest.raises(InputError, match=message):
        own_scores(PAIRS, {"function": "bad.py:f", "higher_is_closer": False}, "p.tsv")
