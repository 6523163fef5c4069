from lmgeom.encode.forward import Encoder
from lmgeom.encode.model import Model
from lmgeom.encode.pooled import pool, write_pooled
from lmgeom.encode.spans import Inputs
from lmgeom.entities.vectors.layers import hidden_states
from lmgeom.pipeline.job import job

with job(snakemake):
    settings, model = snakemake.params.settings, Model.load(snakemake.input.model)
    layers = hidden_states(model, settings["layers"])
    encoder = Encoder(model, settings["device"], settings["precision"])
    inputs, shard = Inputs.load(snakemake.input.inputs), int(snakemake.wildcards.shard)
    write_pooled(pool(encoder, inputs, layers, shard, settings["shards"]), snakemake.output[0])
