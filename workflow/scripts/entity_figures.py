from pathlib import Path

from lmgeom.pipeline.job import job
from lmgeom.report.entity_figures import FIGURES
from lmgeom.report.entity_results import EntityResults
from lmgeom.report.pdf.style import figure

with job(snakemake):
    results = EntityResults(snakemake.input[0])
    for target in map(Path, snakemake.output):
        with figure(target, example=snakemake.params.example) as canvas:
            FIGURES[target.stem.removeprefix("entities_")](canvas, results)
