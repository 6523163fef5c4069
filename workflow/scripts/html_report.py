from lmgeom.pipeline.job import job
from lmgeom.report.html.page import write_report

with job(snakemake):
    write_report(snakemake.params.folder, snakemake.params.examples, snakemake.output[0])
