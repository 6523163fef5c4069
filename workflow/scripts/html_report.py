from lmgeom.files import write_text
from lmgeom.pipeline.job import job
from lmgeom.report.html.page import write_report
from lmgeom.report.views.findings import findings_text

with job(snakemake):
    folder, examples = snakemake.params.folder, snakemake.params.examples
    write_report(folder, examples, snakemake.output[0])
    write_text(findings_text(folder, examples), snakemake.output.findings)
