from lmgeom.pipeline.job import job
from lmgeom.report.latex.document import compile_document

with job(snakemake):
    compile_document(
        snakemake.params.name, snakemake.input.tables, snakemake.input.figures, snakemake.output[0]
    )
