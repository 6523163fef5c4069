from pathlib import Path

import pandas as pd

from lmgeom.encode.model import Model
from lmgeom.paraphrase.live import LiveModel
from lmgeom.paraphrase.sentences import Sentences
from lmgeom.paraphrase.word_source import MODEL_TABLE, WordSource
from lmgeom.pipeline.job import job

with job(snakemake):
    files, texts = snakemake.input, Sentences.of(pd.read_parquet(snakemake.input.pairs), both=True).texts
    live = LiveModel(Model.load(files.model), "cpu", "float32", None) if files.get("model") else None
    source = WordSource(MODEL_TABLE if live else Path(files.file), snakemake.params.settings["lowercase"])
    source.for_texts(texts, live).save(snakemake.output[0])
