from pathlib import Path

import pandas as pd

from lmgeom.encode.model import Model
from lmgeom.paraphrase.general.shipped_data import fitting_sets
from lmgeom.paraphrase.methods.general import General
from lmgeom.paraphrase.scorer import PairScorer
from lmgeom.pipeline.job import job

with job(snakemake):
    files, params, model = snakemake.input, snakemake.params, Model.load(snakemake.input.model)
    published = dict(zip(params.names, map(pd.read_parquet, files.pairs), strict=True))
    data_sets = fitting_sets(published, list(map(Path, files.contrasts)), Path(files.left_out))
    scorer = PairScorer(model.name, General, revision=model.revision, **params.encoder)
    scorer.fit_pairs(data_sets, params.seed).save(snakemake.output[0])
