"""What a change makes the workflow do again: all that depends on it, and nothing else."""

import os
import re
import shutil
from contextlib import contextmanager

import pytest

from faults import jobs
from tiny import ROOT, planned_rules, succeed, tables

TUNING = {"select", "score_test", "evaluate"}
SOLVING = TUNING | {"sweep", "audit_sweep"}
SCORING = SOLVING | {"dev_statistics", "score_baselines"}
MEASURING = {"entity_centroids", "entity_cohesion", "entity_controls", "entity_summary"}
SPANS = MEASURING | {"tokenize_spans", "encode_spans"}
PAIRS = SCORING | {"tokenize_pairs", "encode_pairs"}
COMPUTING = PAIRS | SPANS | {"read_pairs", "static_vectors", "read_corpus", "sample_clusters"}


def assert_reruns(folder, config, expected, **options):
    """Exactly these computing rules rerun, and the tables of their studies alone."""
    planned = planned_rules(folder, config, **options)
    assert planned & COMPUTING == expected
    assert ("paraphrase_tables" in planned) == ("evaluate" in expected)
    assert ("entity_tables" in planned) == ("entity_summary" in expected)


def changed(config, setting, value):
    key, _, rest = setting.partition(".")
    return config | {key: changed(config.get(key, {}), rest, value) if rest else value}


@contextmanager
def edited(file, change):
    """Change a file's bytes for a while, keeping its modification time."""
    before, status = file.read_bytes(), file.stat()

    def write(contents):
        file.write_bytes(contents)
        os.utime(file, ns=(status.st_atime_ns, status.st_mtime_ns))

    write(change(before))
    try:
        yield
    finally:
        write(before)


@pytest.fixture(scope="module")
def checkout(tmp_path_factory):
    """A copy of the workflow, with today's dates on its files."""
    copy = tmp_path_factory.mktemp("checkout")
    skip = shutil.ignore_patterns("example", "__pycache__")
    for name in ("envs", "rules", "workflow"):
        shutil.copytree(ROOT / name, copy / name, ignore=skip, copy_function=shutil.copy)
    shutil.copy(ROOT / "Snakefile", copy)
    return copy


def test_the_same_code_installed_anew_has_nothing_to_do(finished, checkout):
    assert planned_rules(*finished, root=checkout) == set()


@pytest.mark.parametrize(
    ("setting", "value", "expected"),
    [
        ("paraphrase.alphas", [0.5, 0.9], SOLVING),
        ("paraphrase.max_heads", 2, TUNING),
        ("paraphrase.resamples", 60, {"evaluate"}),
        ("paraphrase.methods", ["wsmd", "fgw", "anchored", "fitted"], {"evaluate"}),
        ("paraphrase.anchored.weights", "norm", TUNING | {"sweep"}),
        ("paraphrase.state", 1, SCORING | {"encode_pairs"}),
        ("entities.draws", 3, {"entity_controls", "entity_summary"}),
        ("entities.max_mentions", 10, SPANS | {"sample_clusters"}),
        ("seed", 1, TUNING | SPANS | {"audit_sweep", "sample_clusters"}),
        ("precision", "bfloat16", SCORING | MEASURING | {"encode_pairs", "encode_spans"}),
        ("name", "second", SCORING | MEASURING),
    ],
)
def test_a_new_setting(finished, setting, value, expected):
    folder, config = finished
    assert_reruns(folder, changed(config, setting, value), expected)


def test_a_new_vector_set_solves_no_gromov_wasserstein_problem(finished):
    folder, config = finished
    vectors = [*config["paraphrase"]["vectors"], {"name": "table"}]
    planned, _ = jobs(succeed(folder, changed(config, "paraphrase.vectors", vectors), "--dry-run"))
    assert [files.split("/")[-2] for rule, files in planned if rule == "sweep"] == ["wmd.table"]
    assert {rule for rule, _ in planned} & COMPUTING == TUNING | {
        "static_vectors",
        "sweep",
        "score_baselines",
    }


def test_a_new_model_revision(finished):
    folder, config = finished
    models = [{"name": config["models"][0], "revision": "v2"}]
    assert_reruns(folder, config | {"models": models}, PAIRS | SPANS)


@pytest.mark.parametrize(
    ("file", "expected"),
    [
        (
            "held-out.tsv",
            PAIRS - {"dev_statistics", "select", "audit_sweep"} | {"read_pairs", "static_vectors"},
        ),
        ("v.txt", TUNING | {"static_vectors", "sweep", "score_baselines"}),
        ("types.csv", SPANS | {"sample_clusters"}),
        ("tiny/model.safetensors", PAIRS | SPANS),
    ],
)
def test_other_bytes_of_the_same_size_and_date(finished, file, expected):
    with edited(finished[0] / file, lambda contents: contents[:-1] + bytes([contents[-1] ^ 1])):
        assert_reruns(*finished, expected)


@pytest.mark.parametrize(
    ("module", "expected"), [("transport/frank_wolfe.py", SCORING), ("clusters/nearest.py", MEASURING)]
)
def test_new_solver_code(finished, checkout, module, expected):
    with edited(checkout / "workflow" / "lmgeom" / module, lambda source: source + b"CHANGED = 1\n"):
        planned = planned_rules(*finished, root=checkout) & COMPUTING
    assert expected - {"dev_statistics", "entity_centroids"} <= planned <= expected


def test_a_new_table_style_recomputes_no_result(finished, checkout):
    with edited(
        checkout / "workflow/lmgeom/report/latex/tables.py", lambda source: source + b"CHANGED = 1\n"
    ):
        planned = planned_rules(*finished, root=checkout)
    assert {"paraphrase_tables", "entity_tables"} <= planned
    assert not planned & (COMPUTING | {"paraphrase_results", "entity_results"})


def test_every_script_is_tracked_by_its_digest():
    rules = "".join(file.read_text() for file in ROOT.glob("rules/*.smk")).split("\nrule ")
    scripts = [(rule, found[1]) for rule in rules if (found := re.search(r"scripts/(\w+)\.py", rule))]
    assert {name for _, name in scripts} == {file.stem for file in ROOT.glob("workflow/scripts/*.py")}
    for rule, name in scripts:
        assert f'code("{name}")' in rule or "shared.settings" in rule, name


def test_results_are_the_same_for_other_cores_and_shards_and_after_a_detour(finished):
    folder, config = finished
    config = config | {"name": "detour", "shards": 1}
    succeed(folder, changed(config, "paraphrase.resamples", 10), "tables", cores=3)
    assert tables(folder, "detour") != tables(folder)
    succeed(folder, config, "tables", cores=3)
    assert tables(folder, "detour") == tables(folder)


def test_results_whose_records_are_lost_are_not_trusted(finished, tmp_path):
    folder, config = finished
    shutil.copytree(folder, tmp_path / "copy", ignore=shutil.ignore_patterns(".snakemake"))
    assert_reruns(tmp_path / "copy", changed(config, "paraphrase.alphas", [0.1]), SCORING | MEASURING)
