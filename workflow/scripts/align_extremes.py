import pandas as pd

from lmgeom.frames import write_parquet
from lmgeom.paraphrase import methods
from lmgeom.paraphrase.extremes import extremes
from lmgeom.paraphrase.study import open_recipe, open_split
from lmgeom.pipeline.job import job

with job(snakemake):
    files, settings = dict(snakemake.input.items()), snakemake.params.settings
    test = open_split(files, methods.from_spec(settings["method"]))
    scores = pd.read_parquet(files["scores"], filters=[("method", "==", settings["name"])])
    recipe = open_recipe(files, settings["method"], test.model)
    write_parquet(extremes(recipe, test, scores["distance"]), snakemake.output[0])
