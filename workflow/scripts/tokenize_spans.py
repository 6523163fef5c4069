from lmgeom.encode.model import Model
from lmgeom.encode.tokens import Tokenizer
from lmgeom.entities.sample.tables import Sample
from lmgeom.entities.vectors.tokenizing import tokenize_sample
from lmgeom.pipeline.job import job

with job(snakemake):
    sample, tokenizer = Sample.load(snakemake.input.sample), Tokenizer(Model.load(snakemake.input.model))
    readable, inputs = tokenize_sample(sample, tokenizer, **snakemake.params.settings)
    readable.save(snakemake.output.sample)
    inputs.save(snakemake.output.inputs)
