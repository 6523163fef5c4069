from dataclasses import replace

from lmgeom.frames import write_parquet
from lmgeom.paraphrase import scorer_file
from lmgeom.paraphrase.fitting.dev import Dev, fit
from lmgeom.paraphrase.study import choice, files_of, labelled, load_terms, open_draft, single_heads
from lmgeom.paraphrase.terms import merge
from lmgeom.pipeline.job import job

with job(snakemake):
    settings, dev_sets = snakemake.params.settings, []
    for place, name in enumerate(settings["dev_sets"]):
        files = files_of(snakemake.input, f"dev{place}")
        draft, sentences = open_draft(files, settings)
        sentences.live = dev_sets[0].sentences.live if dev_sets else sentences.live  # the model loads once
        swept = [load_terms(shards) for key, shards in files.items() if key.startswith("terms")]
        dev_sets.append(Dev(name, sentences, settings["seed"], merge(swept) if swept else None))
    recipe = fit(replace(draft, **settings["static"]), dev_sets, observed=bool(swept))
    scorer_file.save(recipe, snakemake.output.scorer)
    write_parquet(labelled(choice(recipe), settings["names"]), snakemake.output.choice)
    heads = single_heads(dev_sets[0] if settings["single_heads"] else None)
    write_parquet(labelled(heads, settings["names"]), snakemake.output.heads)
