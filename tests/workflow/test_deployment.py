"""What the workflow asks of conda and of a scheduler."""

import re
import tomllib

import yaml
from packaging.requirements import Requirement

from tiny import ROOT, small_config, succeed

CONDA_NAMES = {
    "huggingface-hub": "huggingface_hub",
    "isal": "python-isal",
    "matplotlib": "matplotlib-base",
    "torch": "pytorch",
}
HOST_ONLY = {"jsonschema", "snakemake", "typer"}


def pins(name):
    environment = yaml.safe_load((ROOT / "envs" / f"{name}.yaml").read_bytes())
    assert environment["channels"] == ["conda-forge"]
    return dict(package.split("=", 1) for package in environment["dependencies"] if "=" in package)


def test_the_environments_pin_what_the_package_requires():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
    pinned = pins("sources") | pins("lmgeom")
    for required in map(Requirement, project["dependencies"]):
        if required.name not in HOST_ONLY:
            assert pinned[CONDA_NAMES.get(required.name, required.name)] in required.specifier


def test_the_cuda_environment_differs_only_in_its_build_of_pytorch():
    assert pins("cuda") == pins("lmgeom") | {"pytorch": pins("lmgeom")["pytorch"] + "=cuda*"}


def test_every_job_declares_its_needs_and_only_four_rules_a_gpu(tiny_model, tmp_path):
    output = succeed(tmp_path, small_config(tiny_model) | {"device": "cuda"}, "--dry-run")
    needs = dict(re.findall(r"^(?:local)?rule (\w+):\n(?:    .*\n)*?    resources: (.*)", output, re.M))
    del needs["all"]
    assert all("mem_mb=" in line and "runtime=" in line for line in needs.values())
    with_gpu = {rule for rule, line in needs.items() if "gpu=1" in line}
    assert with_gpu == {"encode_pairs", "encode_spans", "entity_cohesion", "entity_controls"}


def test_jobs_of_one_thread_work_in_one_thread(finished):
    jobs = {file.stem: list(map(float, file.read_text().split())) for file in finished[0].glob("watch/*.txt")}
    assert {"encode_pairs", "sweep", "encode_spans", "entity_cohesion"} <= {job.split("-")[0] for job in jobs}
    assert {threads for threads, _, _ in jobs.values()} == {1}
    assert not [job for job, (_, main, others) in jobs.items() if others > 0.05 + 0.02 * main]


def test_libraries_whose_private_names_are_used_have_a_ceiling():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
    capped = {need.name for need in map(Requirement, project["dependencies"]) if "999" not in need.specifier}
    assert {"llvmlite", "numba", "torch", "snakemake"} <= capped


def test_the_published_configs_avoid_what_is_known_to_fail():
    configs = ROOT / "workflow" / "configs"
    assert not [file.name for file in configs.glob("*.yaml") if "url: http://ixa2" in file.read_text()]
    vectors = yaml.safe_load((configs / "paper.yaml").read_bytes())["paraphrase"]["vectors"]
    [glove] = (entry["file"] for entry in vectors if entry["name"] == "GloVe")
    assert glove["mirrors"][0]["checksum"] != glove["checksum"]  # the mirror's is another archive


def test_what_transformers_needs_for_a_sentencepiece_model_is_declared():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
    assert {"protobuf", "sentencepiece"} <= {Requirement(need).name for need in project["dependencies"]}
