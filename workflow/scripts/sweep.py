import numpy as np

from lmgeom.paraphrase.study import open_draft, save_terms
from lmgeom.paraphrase.terms import compute
from lmgeom.pipeline.job import job

with job(snakemake):
    settings = snakemake.params.settings
    draft, dev = open_draft(dict(snakemake.input.items()), settings)
    pairs = np.array_split(dev.pairs, settings["shards"])[int(snakemake.wildcards.shard)]
    save_terms(compute(draft, dev, pairs), snakemake.output[0])
