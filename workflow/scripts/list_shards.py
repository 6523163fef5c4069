from pathlib import Path

from lmgeom.files import size_on_disk, write_json
from lmgeom.pipeline.job import job

with job(snakemake):
    sizes = {Path(shard).name: size_on_disk(shard) for shard in snakemake.input}
    write_json(sizes, snakemake.output[0])
