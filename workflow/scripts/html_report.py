from lmgeom.files import write_text
from lmgeom.pipeline.job import job
from lmgeom.report.html.page import write_report
from lmgeom.report.views.findings import run_findings

with job(snakemake):
    folder, examples = snakemake.params.folder, snakemake.params.examples
    write_report(folder, examples, snakemake.output[0])
    studies = (
        f"{study.capitalize()}{' (the model-written example)' * examples[study]}\n"
        + "".join(f"- {sentence}\n" for sentence in sentences)
        for study, sentences in run_findings(folder, examples).items()
    )
    write_text("\n".join(studies), snakemake.output.findings)
