from lmgeom.encode.pooled import SpanVectors
from lmgeom.entities.measures.size_matching import match_sizes
from lmgeom.entities.sample.tables import Sample
from lmgeom.frames import write_parquet
from lmgeom.pipeline.job import job

with job(snakemake):
    sample, vectors = Sample.load(snakemake.input.sample), SpanVectors(snakemake.input.vectors)
    scores = match_sizes(sample, vectors, shard=int(snakemake.wildcards.shard), **snakemake.params.settings)
    write_parquet(scores, snakemake.output[0])
