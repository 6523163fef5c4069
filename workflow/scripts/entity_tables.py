from pathlib import Path

from lmgeom.pipeline.job import job
from lmgeom.report import entity_controls, entity_tables
from lmgeom.report.entity_results import EntityResults
from lmgeom.report.latex.tables import write_table

with job(snakemake):
    results, makers = EntityResults(snakemake.input[0]), entity_tables.TABLES | entity_controls.TABLES
    for target in map(Path, snakemake.output.tex):
        table = makers[target.stem.removeprefix("entities_")](results)
        write_table(table, target, snakemake.params.run_name, snakemake.params.example)
