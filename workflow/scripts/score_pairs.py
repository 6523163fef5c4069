import pandas as pd

from lmgeom.frames import write_parquet
from lmgeom.paraphrase import methods
from lmgeom.paraphrase.study import files_of, labelled, open_recipe, open_split
from lmgeom.pipeline.job import job

with job(snakemake):
    for split, target in snakemake.output.items():
        files, tables = files_of(snakemake.input, split), []
        for row in snakemake.params.settings["rows"] if files else ():
            sentences = open_split(files, methods.from_spec(row["method"]), row.get("encoder"))
            if split == "test" or "label" in sentences.table:  # dev gives the threshold for yes or no
                recipe = open_recipe(dict(snakemake.input.items()), row["method"], sentences.model)
                tables.append(labelled(recipe.table(sentences), row["names"]))
        write_parquet(pd.concat(tables) if tables else pd.DataFrame(), target)
