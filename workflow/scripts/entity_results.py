from pathlib import Path

import pandas as pd

from lmgeom.files import atomic
from lmgeom.frames import write_parquet, write_tsv
from lmgeom.pipeline.job import job

with job(snakemake), atomic(snakemake.output.parquet) as draft:
    for target in map(Path, snakemake.output.tsv):
        files = [Path(folder, f"{target.stem}.parquet") for folder in snakemake.input.summaries]
        files = [snakemake.input.agreement] if target.stem == "agreement" else files
        parts = list(map(pd.read_parquet, files))
        table = pd.concat(list(filter(len, parts)) or parts[:1], ignore_index=True)
        write_parquet(table, draft / f"{target.stem}.parquet")
        write_tsv(table, target)
