from lmgeom.encode.model import Model
from lmgeom.entities.vectors.layers import hidden_states
from lmgeom.files import write_json
from lmgeom.pipeline.job import job

with job(snakemake):
    main_and_last = {}
    for label, record in zip(snakemake.params.labels, snakemake.input, strict=True):
        model = Model.load(record)
        main_and_last[label] = model.hidden_state(snakemake.params.layer, "entities.layer"), model.layers
        hidden_states(model, snakemake.params.layers)
    write_json(main_and_last, snakemake.output[0])
