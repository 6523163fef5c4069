from lmgeom.encode.pooled import SpanVectors
from lmgeom.entities.sample.tables import Sample
from lmgeom.entities.summaries.results import summarise
from lmgeom.files import atomic, read_json
from lmgeom.frames import write_parquet
from lmgeom.pipeline.job import job

with job(snakemake), atomic(snakemake.output[0]) as draft:
    files, model = snakemake.input, snakemake.wildcards.model
    sample, vectors, layer = (
        Sample.load(files.sample),
        SpanVectors(files.vectors),
        read_json(files.layers)[model],
    )
    measured = files.centroids, files.assignments, files.draws
    for name, table in summarise(sample, vectors, *measured, layer, **snakemake.params.settings).items():
        table.insert(0, "model", model)
        write_parquet(table, draft / f"{name}.parquet")
