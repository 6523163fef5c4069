from lmgeom.frames import write_parquet
from lmgeom.paraphrase.evaluation.gold import gold_column, gold_columns
from lmgeom.pipeline.job import job
from lmgeom.readers.pairs import read_pairs

with job(snakemake):
    settings = snakemake.params.settings
    pairs = read_pairs(snakemake.input.file, **settings["reading"])
    # A split that cannot be judged is refused before it is encoded.
    (gold_column if settings["must_vary"] else gold_columns)(pairs, snakemake.input.file)
    write_parquet(pairs, snakemake.output[0])
