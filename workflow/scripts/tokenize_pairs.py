import pandas as pd

from lmgeom.encode.model import Model
from lmgeom.encode.tokens import Tokenizer
from lmgeom.files import write_json
from lmgeom.paraphrase.sentences import Sentences
from lmgeom.pipeline.job import job

with job(snakemake):
    pairs, tokenizer = pd.read_parquet(snakemake.input.pairs), Tokenizer(Model.load(snakemake.input.model))
    for plain in (False, True):  # the same texts and tokens, but either pairing may be too long
        sentences = Sentences.of(pairs, f"{snakemake.params.settings['source']}, row", plain, both=True)
        sentences.tokenize(tokenizer)
    sentences.tokens.save(snakemake.output.tokens)
    write_json(vars(sentences.unread), snakemake.output.unread)
