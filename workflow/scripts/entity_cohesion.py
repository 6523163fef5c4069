from lmgeom.encode.pooled import SpanVectors
from lmgeom.entities.sample.tables import Sample
from lmgeom.entities.vectors.assignment import write_assignments
from lmgeom.entities.vectors.centroids import load_centroids
from lmgeom.pipeline.job import job

with job(snakemake):
    files, shard = snakemake.input, (int(snakemake.wildcards.shard), snakemake.params.shards)
    sample, layers = Sample.load(files.sample), load_centroids(SpanVectors(files.vectors), files.centroids)
    write_assignments(sample, layers, snakemake.output[0], shard=shard, **snakemake.params.settings)
