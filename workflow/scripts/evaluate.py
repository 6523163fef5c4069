import pandas as pd

from lmgeom.frames import write_parquet, write_tsv
from lmgeom.paraphrase.evaluation.results import evaluate_all, overlap, side_by_side
from lmgeom.pipeline.job import job

with job(snakemake):
    test, params = pd.read_parquet(snakemake.input.pairs), snakemake.params
    scores = pd.concat(map(pd.read_parquet, snakemake.input.scores))
    dev = snakemake.input.get("dev_pairs")
    metrics = evaluate_all(scores, test, params.resamples, params.seed).assign(
        tuned_on=params.tuned_on, also_in_dev=overlap(test, pd.read_parquet(dev)) if dev else 0
    )
    write_parquet(metrics, snakemake.output.metrics)
    distances = side_by_side(scores, test)
    write_parquet(distances, snakemake.output.distances)
    write_tsv(distances, snakemake.output.tsv)
