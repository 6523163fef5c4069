"""Users' own methods: the manual's class and function, and columns of the data."""

import numpy as np
import ot
import pandas as pd
import pytest
from scipy.spatial.distance import cdist
from sklearn.preprocessing import normalize

from lmgeom import HeadMethod, InputError, Method, PairScorer, WordMethod
from lmgeom.paraphrase import methods
from lmgeom.paraphrase.own import files_beside, load_object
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
        ({"name": "reason", "column": "x"}, "is taken"),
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
    ("result", "message"),
    [
        ("[1]", "got 2 pairs"),
        ("None", "a number for each"),
        ("{0: 5, 1: 6}", "not a dict"),
        ("[1, 1e999]", "row 4"),
    ],
)
def test_a_function_that_returns_something_else(tmp_path, result, message):
    (tmp_path / "bad.py").write_text(f"def f(a, b): return {result}")
    with pytest.raises(InputError, match=message):
        own_scores(PAIRS, {"function": "bad.py:f", "higher_is_closer": False}, "p.tsv")


def test_a_subclass_is_taken_at_its_word(tiny_model, sides):
    class Later(methods.find("wmd")):
        state = 2
        skip = ["special"]  # noqa: RUF012

    class Constant(methods.find("anchored")):
        def pair_terms(self, pair):
            return {"word": 1, "structure": np.ones(len(pair.attention[0]))}

    expected = PairScorer(tiny_model, "wmd", state=2, skip=["special"]).score(*sides)
    np.testing.assert_array_equal(PairScorer(tiny_model, Later).score(*sides), expected)
    np.testing.assert_allclose(PairScorer(tiny_model, Constant).score(*sides), 1)
    with pytest.raises(InputError, match="has a setting 'alpha'"):

        class Clash(HeadMethod):
            alpha: float = 2


@pytest.mark.parametrize(
    ("terms", "message"),
    [
        (lambda pair: 0.5, "must return a dict"),
        (lambda pair: {"distance": 0.5}, "lack `word`"),
        (lambda pair: {"word": [0.5]}, "a finite number for each pair"),
        (lambda pair: {"word": pair.attention[0].sum()}, "derive from HeadMethod"),
        (lambda pair: {"word": pair.state(1)[0].sum()}, "list 1 in"),
        (lambda pair: {"word": pair.state(0)[0].__imul__(2).sum()}, "read-only"),
    ],
)
def test_slips_in_a_class_are_named(tiny_model, terms, message):
    class Slip(WordMethod):
        def pair_terms(self, pair):
            return terms(pair)

    with pytest.raises(ValueError, match=message):
        PairScorer(tiny_model, Slip).score(["new"], ["york"])


def test_a_search_prunes_nothing_without_a_bound():
    class Negated(Length):
        def pair_terms(self, pair):
            return {"word": -super().pair_terms(pair)["word"]}

    assert PairScorer(method=Negated).nearest(["a"], ["ab", "abcd", "abc"], k=1)[0].tolist() == [[1]]


def test_two_files_each_get_the_module_beside_them(tmp_path):
    for number in (1, 2):
        (tmp_path / f"{number}").mkdir()
        (tmp_path / f"{number}/beside_own.py").write_text(f"VALUE = {number}")
        (tmp_path / f"{number}/own.py").write_text("from beside_own import VALUE")
    assert [load_object(f"{number}/own.py:VALUE") for number in (1, 2)] == [1, 2]
    assert tmp_path / "2" / "beside_own.py" in files_beside(tmp_path / "2" / "own.py")


def test_options_for_a_models_vectors_leave_the_static_rows():
    found = entries(
        study(vectors=[{"name": "t"}], wmd={"weights": "idf"}, methods=["sif"], sif={"smoothing": "1e-4"})
    )
    assert [(e.vectors, e.method.weights) for e in found if e.name == "wmd"] == [
        ("contextual", "idf"),
        ("t", "uniform"),
    ]
    assert found[-1].method.smoothing == 1e-4
