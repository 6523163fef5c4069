import pandas as pd

from lmgeom.frames import write_parquet, write_tsv
from lmgeom.paraphrase.audit import agreement
from lmgeom.pipeline.job import job

with job(snakemake):
    table = agreement(pd.concat(map(pd.read_parquet, snakemake.input)))
    write_parquet(table, snakemake.output.parquet)
    write_tsv(table, snakemake.output.tsv)
