from dataclasses import replace

from lmgeom.frames import write_parquet
from lmgeom.paraphrase.evaluation.ranking import Gold
from lmgeom.paraphrase.study import labelled, load_terms, open_draft, open_split
from lmgeom.paraphrase.terms import merge
from lmgeom.paraphrase.tuning import single_heads, summary, tune
from lmgeom.pipeline.job import job

with job(snakemake):
    files, settings = dict(snakemake.input.items()), snakemake.params.settings
    dev = open_split(files)
    draft = replace(open_draft(files, settings, dev), **settings["static"])
    terms = merge([load_terms(shards) for name, shards in files.items() if name.startswith("terms")])
    gold = Gold.of(dev.table, "dev")
    recipe = tune(draft, terms, dev, gold, settings["seed"])
    recipe.save(snakemake.output.scorer)
    write_parquet(labelled(summary(recipe), snakemake.wildcards), snakemake.output.choice)
    write_parquet(labelled(single_heads(draft, terms, gold), snakemake.wildcards), snakemake.output.heads)
