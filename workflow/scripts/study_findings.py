from lmgeom.files import write_text
from lmgeom.pipeline.job import job
from lmgeom.report.views.findings import findings_text

with job(snakemake):
    write_text(findings_text(snakemake.params.folder, snakemake.params.examples), snakemake.output.findings)
