# The run's settings, and the helpers that the other rule files use.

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
    """Add a study's outputs to the run's targets, with its provenance. Returns them all."""
    provenance = run.finish(study, results)
    RESULTS.extend([*results, provenance])
    TABLES.extend([*tables, provenance])
    FIGURES.extend(figures)
    return [*results, *tables, *figures, provenance]


def sized(base, per_input_gb=0):
    """A resource that grows with the job's input, and doubles on each retry."""
    return lambda wildcards, input, attempt: int(base + per_input_gb * gigabytes(input)) * 2 ** (attempt - 1)


def gigabytes(input):
    """Snakemake's own count leaves out what is inside a folder."""
    files = (file for path in map(Path, input) for file in (path, *path.rglob("*")))
    return sum(file.stat().st_size for file in files) / 2**30
