from pathlib import Path

from lmgeom.pipeline.job import job
from lmgeom.report.latex.tables import write_table
from lmgeom.report.views.entities.results import EntityResults
from lmgeom.report.views.entities.tables import TABLES

with job(snakemake):
    results = EntityResults(snakemake.input[0])
    for target in map(Path, snakemake.output.tex):
        table = TABLES[target.stem.removeprefix("entities_")](results)
        write_table(table, target, snakemake.params.run_name, snakemake.params.example)
