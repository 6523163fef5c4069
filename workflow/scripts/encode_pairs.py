from lmgeom.encode.forward import Encoder
from lmgeom.encode.model import Model
from lmgeom.encode.store import unpad, write_shard
from lmgeom.encode.tokens import Tokens
from lmgeom.paraphrase.heads import to_store
from lmgeom.pipeline.job import job

with job(snakemake):
    settings, model, tokens = (
        snakemake.params.settings,
        Model.load(snakemake.input.model),
        Tokens.load(snakemake.input.tokens),
    )
    states = sorted({model.hidden_state(state) for state in settings["states"]})
    heads = to_store(model, settings["heads"])
    layers = model.depth(model.head_labels()[head] for head in heads[-1:])
    encoder = Encoder(model, settings["device"], settings["precision"])
    batches = encoder.run(tokens, states, layers, int(snakemake.wildcards.shard), settings["shards"])
    write_shard(unpad(batches, tokens), snakemake.output[0], heads)
