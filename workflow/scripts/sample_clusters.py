from functools import partial

from lmgeom.encode.model import Model
from lmgeom.encode.spans import is_one_subword
from lmgeom.encode.tokens import Tokenizer
from lmgeom.entities.corpus.catalogue import read_catalogue
from lmgeom.entities.corpus.links import Corpus
from lmgeom.entities.sample.drawing import Sampling, draw_sample
from lmgeom.pipeline.job import job

with job(snakemake):
    files, settings = snakemake.input, snakemake.params.settings
    corpus = Corpus(files.corpus)
    dropped = corpus.dropped()
    catalogue = read_catalogue(files.types, files.redirects, corpus.redirects(), corpus.wiki_titles, dropped)
    accept = partial(is_one_subword, Tokenizer(Model.load(files.model[0]))) if files.model else None
    draw_sample(corpus, Sampling(**settings["sampling"]), dropped, catalogue, accept).save(
        snakemake.output[0]
    )
