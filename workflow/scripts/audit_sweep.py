from lmgeom.frames import write_parquet
from lmgeom.paraphrase.audit import audit
from lmgeom.paraphrase.study import load_terms, open_draft
from lmgeom.pipeline.job import job

with job(snakemake):
    files, params = dict(snakemake.input.items()), snakemake.params
    problems = audit(
        *open_draft(files, params.settings), load_terms(files["terms"]), params.size, params.seed
    )
    write_parquet(problems.assign(sweep=snakemake.wildcards.sweep), snakemake.output[0])
