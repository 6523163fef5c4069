from lmgeom.frames import write_parquet, write_tsv
from lmgeom.paraphrase.evaluation.results import Evaluation
from lmgeom.pipeline.job import job

with job(snakemake):
    params, output, names = snakemake.params, snakemake.output, snakemake.wildcards
    evaluation = Evaluation.read(dict(snakemake.input.items()), names.model, params.resamples, params.seed)
    write_parquet(evaluation.metrics(params.tuned_on).assign(dataset_path=names.dataset), output.metrics)
    write_parquet(evaluation.breakdown(), output.breakdown)
    write_parquet(evaluation.comparisons(), output.comparisons)
    distances = evaluation.distances()
    write_parquet(distances, output.distances)
    write_tsv(distances, output.tsv)
