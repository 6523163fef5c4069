import pandas as pd

from lmgeom.pipeline.job import job
from lmgeom.report.pdf.paraphrase import draw_figures

with job(snakemake):
    draw_figures(pd.read_parquet(snakemake.input.heads), *snakemake.output, snakemake.params.example)
