from lmgeom.encode.pooled import SpanVectors
from lmgeom.entities.sample.tables import Sample
from lmgeom.entities.vectors.centroids import write_centroids
from lmgeom.pipeline.job import job

with job(snakemake):
    sample, vectors = Sample.load(snakemake.input.sample), SpanVectors(snakemake.input.vectors)
    write_centroids(sample, vectors, snakemake.output[0])
