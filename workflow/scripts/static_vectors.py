import pandas as pd

from lmgeom.encode.model import Model
from lmgeom.encode.tokens import Tokenizer
from lmgeom.paraphrase.sentences import Sentences
from lmgeom.paraphrase.word_source import WordSource, model_table_vectors
from lmgeom.pipeline.job import job

with job(snakemake):
    texts = Sentences.of(pd.read_parquet(snakemake.input.pairs)).texts
    if snakemake.input.get("file"):
        vectors = WordSource(snakemake.input.file).for_texts(texts, snakemake.params.settings["lowercase"])
    else:
        from lmgeom.encode.forward import Encoder

        model = Model.load(snakemake.input.model)
        vectors = model_table_vectors(Tokenizer(model), Encoder(model, "cpu"), texts)
    vectors.save(snakemake.output[0])
