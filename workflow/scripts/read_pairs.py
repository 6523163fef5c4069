from lmgeom.frames import write_parquet
from lmgeom.paraphrase.evaluation.gold import gold_column
from lmgeom.pipeline.job import job
from lmgeom.readers.pairs import read_pairs

with job(snakemake):
    pairs = read_pairs(snakemake.input.file)
    gold_column(pairs, snakemake.input.file)  # a split that cannot be ranked is refused before it is encoded
    write_parquet(pairs, snakemake.output[0])
