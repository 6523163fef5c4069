import pandas as pd

from lmgeom.frames import write_parquet
from lmgeom.paraphrase.own_scores import own_scores
from lmgeom.pipeline.job import job
from lmgeom.readers.columns import find_column

with job(snakemake):
    settings, pairs = snakemake.params.settings, pd.read_parquet(snakemake.input.pairs)
    entry, scores = settings["entry"], pd.DataFrame()
    # Dev only gives the threshold for yes or no, so it may lack the column.
    available = "function" in entry or find_column(entry["column"], list(pairs))
    if snakemake.wildcards.split == "test" or ("label" in pairs and available):
        scores = own_scores(pairs, entry, settings["source"]).assign(**settings["names"])
    write_parquet(scores, snakemake.output[0])
