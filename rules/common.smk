# The run's settings, and the helpers that the other rule files use.

from lmgeom.files import read_json, size_on_disk
from lmgeom.pipeline.conductor import Conductor
from lmgeom.pipeline.config import complete
from lmgeom.pipeline.edits import PLANNED_AT
from lmgeom.pipeline.fingerprints import code
from lmgeom.pipeline.layout import SHARED
from lmgeom.pipeline.run import Run, exit_on_bad_input
from lmgeom.pipeline.shared import KEY

with exit_on_bad_input():
    run = Run.within(workflow, complete(config))

# Every script is handed the config, and unlike a parameter it outdates nothing.
config = config | {"planned": run.for_jobs}


envvars:
    PLANNED_AT,


SETTINGS, OUT, LOGS, shared = run.settings, run.folder, run.logs, run.shared
GPUS = int(SETTINGS["device"] == "cuda")
GPU_ENVIRONMENT = "../envs/cuda.yaml" if GPUS else "../envs/lmgeom.yaml"
RESULTS, TABLES, FIGURES = [], [], []  # each study adds its own


wildcard_constraints:
    key=KEY,
    shard=r"\d+",
    model="[^/]+",


def finish(study, results, tables, figures):
    """Add a study's outputs to the run's targets, with its provenance. Returns them, and its findings."""
    provenance = run.finish(study, results)
    RESULTS.extend([*results, provenance])
    TABLES.extend([*tables, provenance])
    FIGURES.extend(figures)
    return [*results, *tables, *figures, provenance, f"{OUT}/{study}/findings.txt"]


def sized(base, per_input_gb=0):
    """A resource that grows with the job's input, and doubles on each retry. The rate may be a function."""

    def resource(wildcards, input, attempt):
        rate = per_input_gb(wildcards) if callable(per_input_gb) else per_input_gb
        return int(base + (rate and rate * gigabytes(input))) * 2 ** (attempt - 1)

    return resource


def gigabytes(input):
    """Snakemake's own count leaves out what is inside a folder, or behind a list of shards."""
    lists = [path for path in input if Path(path).name == "shards.json" and Path(path).exists()]
    return (sum(map(size_on_disk, input)) + sum(sum(read_json(path).values()) for path in lists)) / 2**30
