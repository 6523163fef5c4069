from lmgeom.files import write_json
from lmgeom.pipeline.job import job
from lmgeom.pipeline.provenance import provenance

with job(snakemake):
    record = provenance(snakemake.params.description, snakemake.input, snakemake.params.logs)
    write_json(record, snakemake.output[0])
