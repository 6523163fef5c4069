import pandas as pd

from lmgeom.encode.pooled import SpanVectors
from lmgeom.entities.sample.tables import Sample
from lmgeom.entities.summaries.results import summarise
from lmgeom.entities.vectors.assignment import load_assignments
from lmgeom.entities.vectors.centroids import load_centroids
from lmgeom.files import atomic, read_json
from lmgeom.frames import write_parquet
from lmgeom.pipeline.job import job

with job(snakemake), atomic(snakemake.output[0]) as draft:
    files, model = snakemake.input, snakemake.wildcards.model
    sample, vectors, metrics = Sample.load(files.sample), SpanVectors(files.vectors), snakemake.params.metrics
    assignments = load_assignments(
        sample, load_centroids(vectors, files.centroids), files.assignments, metrics
    )
    draws = pd.concat(filter(len, map(pd.read_parquet, files.draws)))
    layer, last = read_json(files.layers)[model]
    tables = summarise(sample, assignments, draws, (layer, metrics[0]), last, **snakemake.params.settings)
    for name, table in tables.items():
        table.insert(0, "model", model)
        write_parquet(table, draft / f"{name}.parquet")
