"""What a change makes the workflow do again: all that depends on it, and nothing else."""

import os
import re
import shutil
from collections import defaultdict
from contextlib import ExitStack, contextmanager

import pytest

from faults import jobs
from lmgeom.files import read_json
from tiny import ROOT, planned_rules, succeed

TUNING = {"select", "score_pairs", "evaluate"}
SOLVING = TUNING | {"sweep", "audit_sweep"}
SCORING = SOLVING | {"dev_statistics"}
MEASURING = {"entity_centroids", "entity_cohesion", "entity_controls", "entity_summary"}
SPANS = MEASURING | {"tokenize_spans", "encode_spans"}
PAIRS = SCORING | {"tokenize_pairs", "encode_pairs"}
DEV_ONLY = {"dev_statistics", "sweep", "audit_sweep", "select"}
OWN_FOLDER = SCORING | MEASURING | {"score_own"}
COMPUTING = PAIRS | SPANS | {"read_pairs", "static_vectors", "score_own", "read_corpus", "sample_clusters"}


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


def test_a_copied_project_with_the_code_installed_anew_and_commented_has_nothing_to_do(
    finished, checkout, tmp_path
):
    folder, config = finished
    copy = shutil.copytree(folder, tmp_path / "a {copy}")
    for file in (*checkout.glob("workflow/**/*.py"), *copy.glob("*.py")):
        file.write_bytes(file.read_bytes() + b"# A comment.\n")
    assert planned_rules(copy, config, root=checkout) == set()

    shutil.rmtree(copy / ".snakemake")  # results whose records are lost are not trusted
    shutil.rmtree(next(copy.glob("results/_shared/encode_pairs/*/1")))  # and a lost shard is made again
    assert_reruns(copy, config, OWN_FOLDER | {"encode_pairs"})


@pytest.mark.parametrize(
    ("settings", "expected"),
    [
        ({"paraphrase.alphas": [0.5, 0.9]}, SOLVING),
        ({"paraphrase.max_heads": 2, "entities.draws": 3}, TUNING | {"entity_controls", "entity_summary"}),
        ({"paraphrase.resamples": 60}, {"evaluate"}),
        ({"paraphrase.methods": ["wsmd", "fgw", "anchored", "fitted", "sif"]}, {"evaluate"}),
        ({"paraphrase.state": 1}, SCORING | {"encode_pairs"}),
        ({"entities.max_mentions": 10}, SPANS | {"sample_clusters"}),
        ({"seed": 1}, TUNING | SPANS | {"audit_sweep", "sample_clusters"}),
        ({"precision": "bfloat16"}, SCORING | MEASURING | {"encode_pairs", "encode_spans"}),
        ({"name": "second"}, OWN_FOLDER),
    ],
)
def test_a_new_setting(finished, settings, expected):
    folder, config = finished
    for setting, value in settings.items():
        config = changed(config, setting, value)
    assert_reruns(folder, config, expected)


def computing_jobs(folder, config, **options):
    """The outputs of each computing rule that would run."""
    found = defaultdict(set)
    for rule, files in jobs(succeed(folder, config, "--dry-run", **options))[0]:
        if rule in COMPUTING:
            found[rule].add(files)
    return found


def sweeps(planned):
    return {file.split("/")[-2] for file in planned["sweep"]}


def test_a_new_vector_set_solves_no_gromov_wasserstein_problem_on_dev(finished):
    folder, config = finished
    vectors = [*config["paraphrase"]["vectors"], {"name": "table"}]
    planned = computing_jobs(folder, changed(config, "paraphrase.vectors", vectors))
    assert set(planned) == TUNING | {"static_vectors", "sweep"}
    assert sweeps(planned) == {"wmd.table"}


@pytest.mark.parametrize(
    ("files", "expected"),
    [
        (["held-out.tsv"], PAIRS - DEV_ONLY | {"read_pairs", "static_vectors", "score_own"}),
        (["v.txt", "types.csv"], TUNING | SPANS | {"static_vectors", "sweep", "sample_clusters"}),
        (["tiny/model.safetensors"], PAIRS | SPANS),
    ],
)
def test_other_bytes_of_the_same_size_and_date(finished, files, expected):
    with ExitStack() as edits:
        for file in files:
            edits.enter_context(edited(finished[0] / file, lambda old: old[:-1] + bytes([old[-1] ^ 1])))
        assert_reruns(*finished, expected)


def with_a_constant(source):
    return source + b"CHANGED = 1\n"


def test_a_users_function_reruns_alone(finished):
    with edited(finished[0] / "mine.py", with_a_constant):
        assert_reruns(*finished, {"score_own", "evaluate"})


def test_a_methods_file_leaves_the_other_methods_alone(finished, checkout):
    with (
        edited(finished[0] / "drift.py", with_a_constant),
        edited(checkout / "workflow/lmgeom/paraphrase/methods/wsmd.py", with_a_constant),
    ):
        planned = computing_jobs(*finished, root=checkout)
    assert set(planned) <= SCORING
    assert {name.casefold() for name in sweeps(planned)} == {"wsmd", "drift"}
    assert {file.split("/")[-2] for file in planned["score_pairs"]} == {"wsmd", "Drift"}


def test_new_solver_code_encodes_nothing(finished, checkout):
    with (
        edited(checkout / "workflow/lmgeom/transport/frank_wolfe.py", with_a_constant),
        edited(checkout / "workflow/lmgeom/clusters/nearest.py", with_a_constant),
    ):
        planned = planned_rules(*finished, root=checkout) & COMPUTING
    assert SOLVING | MEASURING - {"entity_centroids"} <= planned <= SCORING | MEASURING


def test_a_new_table_style_recomputes_no_result(finished, checkout):
    with edited(checkout / "workflow/lmgeom/report/latex/layout.py", with_a_constant):
        planned = planned_rules(*finished, root=checkout)
    assert {"paraphrase_tables", "entity_tables"} <= planned
    assert not planned & (COMPUTING | {"paraphrase_results", "entity_results"})


def test_every_script_is_tracked_by_its_digest(finished):
    """In its key, or in the parameters that Snakemake recorded."""
    rules = "".join(file.read_text() for file in ROOT.glob("rules/*.smk")).split("\nrule ")
    scripts = {
        rule.partition(":")[0]: (found[1], rule)
        for rule in rules
        if (found := re.search(r"scripts/(\w+)\.py", rule))
    }
    assert {name for name, _ in scripts.values()} == {
        file.stem for file in ROOT.glob("workflow/scripts/*.py")
    }
    records = (file for file in finished[0].glob(".snakemake/metadata/**/*") if file.is_file())
    with_code = {record["rule"] for record in map(read_json, records) if "'code': " in str(record["params"])}
    for rule, (name, text) in scripts.items():
        assert f'code("{name}")' in text or "shared.settings" in text or rule in with_code, name


def test_results_are_the_same_for_other_cores_and_shards_and_after_a_detour(finished):
    """The test of a killed run shows the same of the entity study."""
    folder, config = finished
    study = config["paraphrase"] | {"methods": ["fgw"], "own": [], "vectors": []}
    config = config | {"name": "detour", "shards": 1, "paraphrase": study, "entities": None}

    def metrics(name):
        return set((folder / "results" / name / "paraphrase/metrics.tsv").read_text().splitlines())

    for resamples, same in ((10, False), (study["resamples"], True)):
        target = "results/detour/paraphrase/metrics.tsv"
        succeed(folder, changed(config, "paraphrase.resamples", resamples), target, cores=3)
        assert (metrics("detour") < metrics("run")) == same
    assert any("fgw" in row for row in metrics("detour"))
