from pathlib import Path

from lmgeom.archives import extract
from lmgeom.pipeline.job import job

with job(snakemake):
    extract(Path(snakemake.input.archive), snakemake.params.settings["member"], Path(snakemake.output[0]))
