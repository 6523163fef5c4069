"""The paraphrase findings say what the figures show, whichever way they fall."""

import re

import numpy as np
import pytest

from lmgeom.report.views.paraphrase.findings import findings
from made_up import labelled_pairs, results_of


def found(folder, size, **skills):
    """Every method has the same noise. A pair of skills is for the first half, "easy", and the rest."""
    pairs = labelled_pairs(size).assign(category=np.repeat(["easy", "hard"], size // 2))
    noise, labels = np.random.default_rng(0).normal(size=size // 2).repeat(2), pairs["label"].to_numpy()
    distances = {
        name: noise - labels * np.repeat(skill, size // np.size(skill)) for name, skill in skills.items()
    }
    results = results_of(folder, pairs, distances, 50)
    own = [{"name": "mine"}] * ("mine" in skills)
    return " ".join(findings(results, results.metrics.assign(published=np.nan), own))


@pytest.mark.parametrize(
    ("size", "skills", "expected", "absent"),
    [
        (
            60,
            {"wmd": -1, "edit": -2},
            "no method does clearly better than chance: the highest AUC is 0.1",
            "gain",
        ),
        (
            3000,
            {"wmd": 0, "edit": 0.15},
            "no method does much better than chance: the highest AUC is 0.5",
            "gain",
        ),
        (60, {"wmd": 3, "edit": 0}, "“WMD” has the highest AUC, 0.9", "against"),
        (60, {"wmd": 9, "edit": 9}, "“WMD” and “edit” share the highest AUC, 1.000.", "gain"),
        (60, dict.fromkeys(["wmd", "a", "b", "c"], 9), "“WMD”, “a” and 2 other methods share", "hardest"),
        (
            60,
            {"wmd": 0, "general": 3},
            "“general” was fitted to labels. The best with no labels is “WMD”",
            "apart",
        ),
        (60, {"wmd": (0, 9), "edit": (9, 0.5)}, "“edit” is “hard” (30 pairs), at 0.6", "labels"),
        (60, {"wmd": (0, 9), "edit": (9, 0.5)}, "there “WMD” gives 1.000.", "labels"),
        (60, {"wmd": (0, 9), "edit": (9, 0.5)}, "cannot tell it apart from “WMD”", "more than sampling"),
    ],
)
def test_an_outcome_is_put_into_words(tmp_path, size, skills, expected, absent):
    text = found(tmp_path, size, **skills)
    assert expected in text
    assert absent not in text


@pytest.mark.parametrize(
    ("skills", "expected"),
    [
        (
            (0, 1, 9),
            r"AUC 0\.7\d+ on d: clearly behind “edit” \(1.000\), and clearly ahead of “WMD” \(0.500\)\.",
        ),
        ((9, 0, 1), r"AUC 0.500 on d: clearly behind “WMD” \(1.000\)\."),
        ((0, 0, 9), r"AUC 0.500 on d: clearly behind “edit” \(1.000\), and within sampling noise of “WMD”"),
        ((0, 9, 1), r"AUC 1.000 on d: the highest, and clearly ahead of “WMD”"),
        ((0, (9, np.nan), 1), r"AUC 1.000 on d \(100 of 200 pairs\): the highest"),
        ((0, np.nan, 1), "no figure"),
    ],
)
def test_the_users_own_method_gets_a_sentence(tmp_path, skills, expected):
    text = found(tmp_path, 200, **dict(zip(["wmd", "mine", "edit"], skills, strict=True)))
    assert re.search(f"Your method “mine” has {expected}", text), text
