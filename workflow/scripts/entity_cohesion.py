from lmgeom.encode.pooled import SpanVectors
from lmgeom.entities.sample.tables import Sample
from lmgeom.entities.vectors.assignment import write_assignments
from lmgeom.pipeline.job import job

with job(snakemake):
    files, shard = snakemake.input, int(snakemake.wildcards.shard)
    sample, vectors = Sample.load(files.sample), SpanVectors(files.vectors)
    settings = snakemake.params.settings
    write_assignments(sample, vectors, files.centroids, folder=snakemake.output[0], shard=shard, **settings)
