from lmgeom.encode.pooled import SpanVectors
from lmgeom.entities.measures.agreement import agreements
from lmgeom.entities.sample.tables import Sample
from lmgeom.entities.vectors.centroids import load_centroids
from lmgeom.frames import write_parquet
from lmgeom.pipeline.job import job

with job(snakemake):
    files, params = snakemake.input, snakemake.params
    models = {
        model: (
            Sample.load(files.samples[place]),
            load_centroids(SpanVectors(files.vectors[place]), files.centroids[place]),
        )
        for place, model in enumerate(params.models)
    }
    write_parquet(agreements(models, params.metrics, params.seed), snakemake.output[0])
