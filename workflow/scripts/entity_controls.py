from functools import partial
from itertools import product

import pandas as pd

from lmgeom.encode.pooled import SpanVectors
from lmgeom.entities.measures.size_matching import match_sizes
from lmgeom.entities.sample.tables import Sample
from lmgeom.frames import write_parquet
from lmgeom.pipeline.job import job

with job(snakemake):
    sample, vectors = Sample.load(snakemake.input.sample), SpanVectors(snakemake.input.vectors)
    params, shard = snakemake.params, int(snakemake.wildcards.shard)
    tables = [
        match_sizes(sample, partial(vectors.read, layer), draw=draw, **params.settings).assign(layer=layer)
        for draw, layer in list(product(range(params.draws), vectors.layers))[shard :: params.shards]
    ]
    write_parquet(pd.concat(tables or [pd.DataFrame()]), snakemake.output[0])
