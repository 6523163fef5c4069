from lmgeom.files import write_json
from lmgeom.paraphrase.study import open_draft
from lmgeom.pipeline.job import job

with job(snakemake):
    draft, dev = open_draft(dict(snakemake.input.items()), snakemake.params.settings)
    observed = draft.method.observe(draft, [dev])
    write_json(observed.statistics.to_dict() | {"learnt": observed.learnt}, snakemake.output[0])
