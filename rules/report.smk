# What is made of the studies' results.

from lmgeom.pipeline.shared import from_example


report: "../workflow/report/workflow.rst"


rule provenance:
    input:
        lambda wildcards: run.results[wildcards.study],
    output:
        f"{OUT}/{{study,paraphrase|entities}}/provenance.json",
    log:
        f"{LOGS}/provenance/{{study}}.log",
    localrule: True
    conda:
        "../envs/lmgeom.yaml"
    threads: 1
    resources:
        mem_mb=sized(200),
        runtime=sized(5),
    params:
        description=lambda wildcards: run.studies[wildcards.study],
        logs=LOGS,
        code=code("provenance"),
    script:
        "../workflow/scripts/provenance.py"


rule findings:
    """For a run of one study alone. The report writes those of a whole run."""
    input:
        rules.provenance.output,
        lambda wildcards: run.results[wildcards.study],
    output:
        findings=f"{OUT}/{{study,paraphrase|entities}}/findings.txt",
    log:
        f"{LOGS}/findings/{{study}}.log",
    conda:
        "../envs/lmgeom.yaml"
    threads: 1
    resources:
        mem_mb=sized(1500, 5000),
        runtime=sized(5, 10),
    params:
        folder=lambda wildcards, output: str(Path(output[0]).parents[1]),
        examples=lambda wildcards: {wildcards.study: from_example(SETTINGS[wildcards.study])},
        code=code("study_findings"),
    script:
        "../workflow/scripts/study_findings.py"


rule tables:
    input:
        TABLES,


rule report:
    """One page that opens offline."""
    input:
        RESULTS,
    output:
        report(f"{OUT}/report.html", caption="../workflow/report/page.rst", category="Findings"),
        findings=f"{OUT}/findings.txt",
    log:
        f"{LOGS}/report.log",
    conda:
        "../envs/lmgeom.yaml"
    threads: 1
    resources:
        mem_mb=sized(1500, 5000),
        runtime=sized(5, 10),
    params:
        folder=lambda wildcards, output: str(Path(output[0]).parent),
        examples={study: from_example(SETTINGS[study]) for study in run.studies},
        code=code("html_report"),
    script:
        "../workflow/scripts/html_report.py"


rule pdf:
    """Every table and figure in one file. Needs pdflatex, so it is not part of the default target."""
    input:
        tables=[table for table in TABLES if table.endswith(".tex")],
        figures=FIGURES,
    output:
        f"{OUT}/tables-and-figures.pdf",
    log:
        f"{LOGS}/pdf.log",
    localrule: True
    conda:
        "../envs/lmgeom.yaml"
    threads: 1
    resources:
        mem_mb=sized(1000),
        runtime=sized(5),
    params:
        name=SETTINGS["name"],
        code=code("pdf"),
    script:
        "../workflow/scripts/pdf.py"
