from pathlib import Path

import pandas as pd

from lmgeom.paraphrase.evaluation.gathering import gather
from lmgeom.pipeline.job import job

with job(snakemake):
    parts = {name: list(map(pd.read_parquet, files)) for name, files in snakemake.input.items()}
    gather(parts, Path(snakemake.output.tsv[0]).parent)
