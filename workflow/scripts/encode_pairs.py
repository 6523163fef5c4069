from lmgeom.encode.forward import Encoder
from lmgeom.encode.model import Model
from lmgeom.encode.store import unpad, write_shard
from lmgeom.encode.tokens import Tokens
from lmgeom.pipeline.job import job

with job(snakemake):
    settings, model, tokens = (
        snakemake.params.settings,
        Model.load(snakemake.input.model),
        Tokens.load(snakemake.input.tokens),
    )
    states = sorted({model.hidden_state(state) for state in settings["states"]})
    layers = model.hidden_state(settings["layers"] or "last", "paraphrase.heads")
    layers = max(layers, model.depth(model.head_labels()[:1]))  # a hybrid's first layers may have no heads
    encoder = Encoder(model, settings["device"], settings["precision"])
    batches = encoder.run(tokens, states, layers, int(snakemake.wildcards.shard), settings["shards"])
    write_shard(unpad(batches, tokens), snakemake.output[0])
