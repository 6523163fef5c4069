from pathlib import Path

from lmgeom.pipeline.job import job
from lmgeom.report.latex.tables import write_table
from lmgeom.report.views.paraphrase.results import ParaphraseResults
from lmgeom.report.views.paraphrase.tables import TABLES

with job(snakemake):
    results = ParaphraseResults(Path(snakemake.input[0]).parent)
    for target in map(Path, snakemake.output.tex):
        table = TABLES[target.stem.removeprefix("paraphrase_")](results)
        write_table(table, target, snakemake.params.run_name, snakemake.params.example)
