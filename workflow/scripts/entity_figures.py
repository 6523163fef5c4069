from pathlib import Path

from lmgeom.pipeline.job import job
from lmgeom.report.pdf.entities import FIGURES
from lmgeom.report.pdf.style import figure
from lmgeom.report.views.entities.results import EntityResults

with job(snakemake):
    results = EntityResults(snakemake.input[0])
    for target in map(Path, snakemake.output):
        with figure(target, example=snakemake.params.example) as canvas:
            FIGURES[target.stem.removeprefix("entities_")](canvas, results)
