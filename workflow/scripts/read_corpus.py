from lmgeom.entities.corpus.links import write_corpus
from lmgeom.pipeline.job import job

with job(snakemake):
    shard = int(snakemake.wildcards.shard)
    write_corpus(snakemake.input.file, snakemake.output[0], shard=shard, **snakemake.params.settings)
