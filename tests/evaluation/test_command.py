"""`lmgeom evaluate`, on the files that people have."""

import io

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import roc_auc_score
from typer.testing import CliRunner

from lmgeom import InputError
from lmgeom.cli import app
from lmgeom.frames import write_tsv
from lmgeom.paraphrase.evaluation.results import Evaluation
from lmgeom.pipeline.config import load_schema
from made_up import labelled_pairs, scores
from tiny import EXAMPLE

PAIRS = labelled_pairs(80)
NOISE = np.random.default_rng(0).normal(size=(2, 80)) - PAIRS["label"].to_numpy()


def lmgeom(*arguments, **options):
    return CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False, **options)


def table(result):
    assert result.exit_code == 0, result.output
    return pd.read_csv(io.StringIO(result.stdout), sep="\t")


def aucs(result):
    return table(result).query("metric == 'auc'").set_index("method")["value"].to_dict()


def test_the_workflows_distances_give_the_workflows_results(tmp_path):
    pairs = PAIRS.assign(
        category=list("ab") * 10 + ["c"] * 60, group=(PAIRS.index // 2).astype(str), number=range(80)
    )
    own = scores({"wmd": NOISE[0], "length": np.round(9 * NOISE[1])})
    defaults = load_schema()["properties"]
    resamples = defaults["paraphrase"]["properties"]["resamples"]["default"]
    workflow = Evaluation(pairs, own, (pairs, own), resamples, defaults["seed"]["default"])
    write_tsv(workflow.distances(), file := tmp_path / "d.tsv")
    found = table(lmgeom("evaluate", file, "--dev", file, "--comparisons", tmp_path / "c.tsv"))
    compared = pd.read_csv(tmp_path / "c.tsv", sep="\t")
    for ours, theirs in ((found, workflow.breakdown()), (compared, workflow.comparisons())):
        pd.testing.assert_frame_equal(
            ours.drop(columns="why_no_interval"),
            theirs[list(ours)].drop(columns="why_no_interval"),
            check_dtype=False,
        )
    assert set(found["metric"]) == {"auc", "average_precision", "accuracy", "f1", "choice"}


def test_the_output_of_score_is_piped_in():
    scored = lmgeom("score", EXAMPLE / "test.tsv", "--method", "edit")
    expected = roc_auc_score(table(scored)["label"], -table(scored)["distance"])
    assert aucs(lmgeom("evaluate", "-", input=scored.stdout)) == pytest.approx({"distance": expected})


def test_a_users_own_columns(tmp_path):
    file = tmp_path / "mine.csv"
    columns = {"pair_id": range(80), "gold": PAIRS["label"], "mine": NOISE[0], "BLEURT 20": -NOISE[1]}
    pd.DataFrame(columns).to_csv(file, index=False)
    mine, bleurt = (roc_auc_score(PAIRS["label"], -values) for values in NOISE)
    command = ["evaluate", file, "--columns", "label=gold"]
    plain = lmgeom(*command)
    assert aucs(plain) == pytest.approx({"mine": mine, "BLEURT 20": 1 - bleurt})
    assert "BLEURT 20: 80 of 80 pairs have a value; below chance" in plain.stderr
    assert "rows count as independent" in plain.stderr
    assert aucs(lmgeom(*command, "--higher-is-closer", "bleurt_20")) == pytest.approx(
        {"mine": mine, "BLEURT 20": bleurt}
    )
    assert aucs(lmgeom(*command, "--distance", "mine")) == pytest.approx({"mine": mine})


def test_a_method_called_score_is_not_judged_against_itself(tmp_path):
    write_tsv(PAIRS.assign(score=-NOISE[0]), file := tmp_path / "s.tsv")
    assert set(table(lmgeom("evaluate", file, "--higher-is-closer", "score"))["metric"]) == {
        "auc",
        "average_precision",
    }


@pytest.mark.parametrize(
    ("columns", "options", "message"),
    [
        ({}, [], "has no column of distances"),
        ({"d": ["1", "oops", *"2" * 78]}, [], "row 3: cannot read d 'oops'"),
        ({"d": NOISE[0]}, ["--distance", "e"], "has no column 'e'"),
        ({"d": NOISE[0], "label": 1}, [], "every pair has the same label"),
        ({"d": NOISE[0], "label": ["", *"1" * 79]}, [], "row 2: the label is missing"),
        ({"d": NOISE[0], "label": NOISE[1]}, ["--dev", "s.tsv"], "need a 0 or 1 `label`"),
        ({"d": NOISE[0]}, ["--comparisons", "s.tsv"], "would overwrite"),
        ({"d": NOISE[0]}, ["--comparisons", "c.tsv", "-o", "c.tsv"], "are the same"),
    ],
)
def test_bad_input_is_named(tmp_path, monkeypatch, columns, options, message):
    monkeypatch.chdir(tmp_path)
    write_tsv(PAIRS.drop(columns="row").assign(**columns), "s.tsv")
    with pytest.raises(InputError, match=message):
        lmgeom("evaluate", "s.tsv", *options)
