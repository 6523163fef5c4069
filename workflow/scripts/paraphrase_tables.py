from lmgeom.frames import read_tsv
from lmgeom.pipeline.job import job
from lmgeom.report.latex.tables import write_table
from lmgeom.report.paraphrase_tables import auc_table, comparison_table, selection_table

with job(snakemake):
    metrics, selection = map(read_tsv, snakemake.input[:2])
    tables = auc_table(metrics), selection_table(selection), comparison_table(metrics)
    for table, target in zip(tables, snakemake.output.tex, strict=True):
        write_table(table, target, snakemake.params.run_name, snakemake.params.example)
