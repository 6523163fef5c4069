import shutil

from lmgeom.files import atomic
from lmgeom.pipeline.job import job

with job(snakemake), atomic(snakemake.output[0]) as draft:
    shutil.copyfile(snakemake.params.settings["original"], draft)
