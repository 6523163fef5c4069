import io
import subprocess
import sys

import pandas as pd
import pytest
import yaml
from typer.testing import CliRunner

from lmgeom import InputError, PairScorer
from lmgeom.cli import app
from lmgeom.pipeline.config import complete
from lmgeom.pipeline.shared import from_example
from tiny import EXAMPLE


def lmgeom(*arguments):
    return CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False)


def table(result):
    assert result.exit_code == 0, result.output
    return pd.read_csv(io.StringIO(result.stdout), sep="\t")


def test_score_a_spreadsheets_file(tiny_model, tmp_path):
    path = tmp_path / "pairs.csv"
    path.write_bytes('\ufeffID;Sentence1;Sentence2\r\nx;"=a city; new";é york\r\ny;;york\r\n'.encode())
    result = lmgeom("score", path, "--model", tiny_model, "--method", "wmd")
    scores = table(result)
    assert scores["sentence1"][0] == "'=a city; new"
    assert scores["distance"][0] == pytest.approx(
        PairScorer(tiny_model, "wmd").score(["=a city; new"], ["é york"])[0]
    )
    assert scores["reason"][1] == "empty sentence"
    assert "1 of 2 pairs have no distance" in result.stderr


def test_fit_then_score(tiny_model, tmp_path):
    scorer = tmp_path / "scorer.json"
    assert "held-out" in lmgeom("fit", EXAMPLE / "dev.tsv", "-o", scorer, "--model", tiny_model).stderr
    scores = table(lmgeom("score", EXAMPLE / "test.tsv", "--scorer", scorer))
    assert len(scores) == 130
    assert scores["probability"].between(0, 1).all()
    with pytest.raises(InputError, match="already fixes the choice of alpha"):
        lmgeom("score", EXAMPLE / "test.tsv", "--scorer", scorer, "--alpha", 0.5)


def test_a_fit_on_several_files_gives_each_its_figure(tiny_model, tmp_path):
    pairs, scorer = (
        pd.read_csv(EXAMPLE / "dev.tsv", sep="\t")[["sentence1", "sentence2"]],
        tmp_path / "s.json",
    )
    pairs[:12].assign(label=[0, 1] * 6).to_csv(labelled := tmp_path / "a.csv", index=False)
    pairs[12:24].assign(score=range(12)).to_csv(graded := tmp_path / "b.csv", index=False)
    said = lmgeom("fit", labelled, graded, "-o", scorer, "--model", tiny_model, "--method=general").stderr
    dev = PairScorer.load(scorer).recipe.dev
    assert f"auc {dev['value']:.4f} on {labelled}, and {dev['sets'][str(labelled)]:.4f} on held-out" in said
    assert f"spearman {dev['sets'][str(graded)]:.4f} on held-out folds of {graded}" in said


def test_explain(tiny_model, tmp_path):
    result = lmgeom(
        "explain", "$a_b$ from york", "york from $a_b$", "-o", tmp_path / "pair.pdf", "--model", tiny_model
    )
    assert float(result.stdout) > 0
    assert (tmp_path / "pair.pdf").read_bytes().startswith(b"%PDF")


def test_a_copied_example_is_what_its_config_reads(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    lmgeom("init", "--example")
    config = yaml.safe_load((tmp_path / "config.yaml").read_bytes())
    assert config["entities"] == {"mentions": "example/mentions.tsv"}
    (tmp_path / "example/mentions.tsv").write_text("edited")
    assert [from_example(complete(config)[study]) for study in ("paraphrase", "entities")] == [True, False]


def test_inputs_and_configs_are_never_overwritten(tmp_path):
    lmgeom("init", tmp_path)
    config = tmp_path / "config.yaml"
    for arguments in (["init", tmp_path], ["score", config, "-o", config], ["fit", config, "-o", config]):
        with pytest.raises(InputError, match=r"already exists|overwrite"):
            lmgeom(*arguments)


def run_main(*arguments):
    script = "import atexit, sys; atexit.register(lambda: print(*sys.modules))\n"
    script += "from lmgeom.cli import main; main()"
    return subprocess.run([sys.executable, "-c", script, *arguments], capture_output=True, text=True)


def test_a_mistyped_path_is_an_error_with_no_traceback():
    result = run_main("score", "no-such.tsv")
    assert result.returncode == 1
    assert "no-such.tsv" in result.stderr
    assert "Traceback" not in result.stderr


def test_help_loads_nothing_heavy():
    assert not {"numpy", "pandas", "torch", "numba", "snakemake"} & set(run_main("--help").stdout.split())


def test_parallel_files_with_several_references(tmp_path):
    texts, first, second = (tmp_path / name for name in "abc")
    first.write_text("a b c d\nx y\nz\n")
    second.write_bytes(b"a x y z\r\na b\r\n\r\n")
    texts.write_text("a b c x\na b\n\n")
    result = lmgeom("score", texts, first, second, "--method", "edit")
    assert table(result)[:2][["distance", "reference", "sentence2"]].to_numpy().tolist() == [
        [0.25, 1, "a b c d"],
        [0, 2, "a b"],
    ]
    assert "1 of 3 pairs have no distance" in result.stderr
    piped = CliRunner().invoke(
        app, ["score", "-", str(first), "--method=edit", "--mean"], input=texts.read_text()
    )
    assert piped.stdout == "0.625\n"
    against = PairScorer(method="edit").against(iter(["a b", "c"]), [["a x", "c"], ["a b", "d"]])
    assert against[["distance", "reference"]].to_numpy().tolist() == [[0, 2], [0, 1]]
    with pytest.raises(InputError, match=r"references\[0\] must be a list"):
        PairScorer(method="edit").against(["a", "b"], ["c", "d"])
    first.write_text("one line\n")
    with pytest.raises(InputError, match=r"has 3 lines, but .* has 1"):
        lmgeom("score", texts, first, "--method", "edit")


def test_nothing_to_score_is_no_result(tmp_path):
    (blank := tmp_path / "blank").write_text("\n")
    (empty := tmp_path / "empty").write_text("")
    with pytest.raises(InputError, match="no mean, since 1 of 1 pairs have no distance: empty sentence"):
        lmgeom("score", blank, blank, "--method=edit", "--mean")
    for files in ([empty], [blank, "--queries", empty], [empty, "--queries", blank]):
        with pytest.raises(InputError, match=f"{empty} is empty"):
            lmgeom("nearest", *files, "--method=edit")


def test_other_columns_reach_the_output_and_unread_text_is_counted(tiny_model, tmp_path):
    path = tmp_path / "pairs.tsv"
    path.write_text("hyp\tref\tdistance\tgenre\nnew york 😍\tnew york 🤮\t7\tnews\n咖啡。\t股票。\t8\tweb\n")
    result = lmgeom("score", path, "--model", tiny_model, "--columns", "sentence1=hyp,sentence2=ref")
    assert table(result)[["distance_2", "genre", "unread"]][:1].to_numpy().tolist() == [[7, "news", 2]]
    assert "1 of 2 pairs hold tokens that the model cannot read" in result.stderr
    assert "xlm-roberta-base" in result.stderr


def test_options_reach_the_method(tiny_model):
    options = ["--method", "bertscore", "--layer", 1, "--option", "measure=recall"]
    result = lmgeom("score", EXAMPLE / "test.tsv", "--model", tiny_model, *options)
    assert "bertscore state=1 measure=recall" in result.stderr
    assert (1 - table(result)["recall"]).tolist() == pytest.approx(table(result)["distance"].tolist())
    assert "measure=" in lmgeom("methods").stdout


def test_explain_in_the_terminal(tiny_model):
    lines = lmgeom(
        "explain", "new york city", "new york dog", "--model", tiny_model, "--method=wmd"
    ).stdout.split("\n")
    assert lines[2].split()[:2] == ["city", "dog"]
    assert float(lines[2].split()[2]) == pytest.approx(float(lines[0].split()[1]), abs=1e-3)


def test_explain_counts_special_tokens_with_the_rest(tiny_model):
    options = ["--model", tiny_model, "--method=wmd"]
    head, _, *rows = lmgeom("explain", "york", "new york city", *options).stdout.splitlines()
    assert rows[-1].startswith("(the rest)")
    assert not [row for row in rows if row.split()[:2] == ["·", "·"]]
    shares = [float(row.split()[2]) for row in rows]
    assert sum(shares) == pytest.approx(float(head.split()[1]), abs=2e-3)


@pytest.mark.parametrize("command", ["score", "fit"])
def test_no_input_of_a_scorer_is_overwritten(tiny_model, tmp_path, command):
    vectors, pairs = tmp_path / "v.txt", EXAMPLE / "dev.tsv"
    vectors.write_text("the 1 0\na 0 1\n")
    attempts = [
        ["--vectors", vectors, "-o", vectors],
        ["--model", tiny_model, "-o", f"{tiny_model}/config.json"],
    ]
    if command == "score":
        PairScorer(vectors=vectors).save(tmp_path / "s.json")
        attempts.append(["--scorer", tmp_path / "s.json", "-o", vectors])
    for options in attempts:
        with pytest.raises(InputError, match="would overwrite"):
            lmgeom(command, pairs, *options)
    assert vectors.read_text() == "the 1 0\na 0 1\n"


def test_nearest(tmp_path):
    (tmp_path / "texts").write_text("a b c d\n\nx y\na b c e\n")
    (tmp_path / "queries").write_text("x z\n")
    result = lmgeom("nearest", tmp_path / "texts", "--method", "edit")
    assert table(result)[["query", "neighbour", "distance"]].to_numpy().tolist() == [
        [1, 4, 0.25],
        [3, 1, 1],
        [4, 1, 0.25],
    ]
    assert "1 of 4 lines have no neighbour" in result.stderr
    result = lmgeom(
        "nearest", tmp_path / "texts", "--queries", tmp_path / "queries", "-k", 2, "--method=edit"
    )
    assert table(result)["sentence2"].tolist() == ["x y", "a b c d"]
    with pytest.raises(InputError, match="is a table of pairs"):
        lmgeom("nearest", EXAMPLE / "dev.tsv", "--method=edit")
