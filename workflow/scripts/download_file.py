from lmgeom.download import fetch
from lmgeom.files import write_json
from lmgeom.pipeline.job import job

with job(snakemake):
    write_json(fetch(target=snakemake.output.file, **snakemake.params.source), snakemake.output.record)
