from lmgeom.encode.model import Model
from lmgeom.paraphrase.heads import members
from lmgeom.pipeline.job import job

with job(snakemake):
    checks = snakemake.params.checks
    for model, states in zip(map(Model.load, snakemake.input), checks["states"], strict=True):
        for head in checks["heads"]:
            members(model, str(head), "paraphrase.heads")
        for state in states:
            model.hidden_state(state, "paraphrase.state, or a method's state or context")
