from lmgeom.frames import write_parquet
from lmgeom.paraphrase.evaluation.results import Evaluation
from lmgeom.pipeline.job import job

with job(snakemake):
    evaluation = Evaluation.read(
        dict(snakemake.input.items()), "", snakemake.params.resamples, snakemake.params.seed
    )
    write_parquet(evaluation.comparisons(), snakemake.output[0])
