# The entity study.

from lmgeom.pipeline.entities import FIGURE_NAMES, RESULT_NAMES, TABLE_NAMES, EntityPlan

with exit_on_bad_input():
    entity_plan = EntityPlan(run)

ENTITIES = entity_plan.settings
ENTITY_WORK = f"{OUT}/entities/work"


rule check_entity_layers:
    input:
        list(entity_plan.models.values()),
    output:
        f"{ENTITY_WORK}/layers.json",
    log:
        f"{LOGS}/check_entity_layers.log",
    priority: 2
    localrule: True
    conda:
        "../envs/lmgeom.yaml"
    threads: 1
    resources:
        mem_mb=sized(200),
        runtime=sized(5),
    params:
        labels=list(entity_plan.models),
        layer=ENTITIES["layer"],
        layers=entity_plan.layers,
        code=code("check_entity_layers"),
    script:
        "../workflow/scripts/check_entity_layers.py"


rule read_corpus:
    input:
        unpack(shared.inputs),
    output:
        directory(f"{SHARED}/read_corpus/{{key}}/{{shard}}"),
    log:
        f"{SHARED}/logs/read_corpus/{{key}}-{{shard}}.log",
    priority: 1
    conda:
        "../envs/sources.yaml"
    threads: 1
    resources:
        mem_mb=sized(2000, 200),
        runtime=sized(15, entity_plan.reading_minutes),
    params:
        settings=shared.settings,
    script:
        "../workflow/scripts/read_corpus.py"


rule sample_clusters:
    input:
        unpack(shared.inputs),
    output:
        directory(f"{SHARED}/sample_clusters/{{key}}/sample"),
    log:
        f"{SHARED}/logs/sample_clusters/{{key}}.log",
    priority: 1
    conda:
        "../envs/lmgeom.yaml"
    threads: 1
    resources:
        mem_mb=sized(3000, 500),
        runtime=sized(15, 30),
    params:
        settings=shared.settings,
    script:
        "../workflow/scripts/sample_clusters.py"


rule tokenize_spans:
    input:
        unpack(shared.inputs),
    output:
        sample=directory(f"{SHARED}/tokenize_spans/{{key}}/sample"),
        inputs=directory(f"{SHARED}/tokenize_spans/{{key}}/inputs"),
    log:
        f"{SHARED}/logs/tokenize_spans/{{key}}.log",
    priority: 1
    conda:
        "../envs/lmgeom.yaml"
    threads: 1
    resources:
        mem_mb=sized(1500, 40000),
        runtime=sized(10, 100),
    params:
        settings=shared.settings,
    script:
        "../workflow/scripts/tokenize_spans.py"


rule encode_spans:
    input:
        unpack(shared.inputs),
    output:
        directory(f"{SHARED}/encode_spans/{{key}}/{{shard}}"),
    log:
        f"{SHARED}/logs/encode_spans/{{key}}-{{shard}}.log",
    conda:
        GPU_ENVIRONMENT
    threads: 1
    resources:
        mem_mb=sized(3000, 2000),
        runtime=sized(20, 2000 / len(run.shards)),
        gpu=GPUS,
    params:
        settings=shared.settings,
    script:
        "../workflow/scripts/encode_spans.py"


rule entity_centroids:
    input:
        unpack(entity_plan.encoded),
    output:
        directory(f"{ENTITY_WORK}/{{model}}/centroids"),
    log:
        f"{LOGS}/entity_centroids/{{model}}.log",
    conda:
        "../envs/lmgeom.yaml"
    threads: 1
    resources:
        mem_mb=sized(1500, 40),
        runtime=sized(10, 1),
    params:
        code=code("entity_centroids"),
    script:
        "../workflow/scripts/entity_centroids.py"


rule entity_cohesion:
    input:
        unpack(entity_plan.encoded),
        centroids=rules.entity_centroids.output[0],
    output:
        directory(f"{ENTITY_WORK}/{{model}}/cohesion/{{shard}}"),
    log:
        f"{LOGS}/entity_cohesion/{{model}}-{{shard}}.log",
    conda:
        GPU_ENVIRONMENT
    threads: 1
    resources:
        mem_mb=sized(2000, 40),
        runtime=sized(10, 10 / len(run.shards)),
        gpu=GPUS,
    params:
        settings=entity_plan.search,
        shards=len(run.shards),
        code=code("entity_cohesion"),
    script:
        "../workflow/scripts/entity_cohesion.py"


rule entity_controls:
    input:
        unpack(entity_plan.encoded),
    output:
        f"{ENTITY_WORK}/{{model}}/controls/{{shard}}.parquet",
    log:
        f"{LOGS}/entity_controls/{{model}}-{{shard}}.log",
    conda:
        GPU_ENVIRONMENT
    threads: 1
    resources:
        mem_mb=sized(2000, 40),
        runtime=sized(10, 2 * ENTITIES["draws"] / len(run.shards)),
        gpu=GPUS,
    params:
        settings=entity_plan.search | entity_plan.matching,
        draws=ENTITIES["draws"],
        shards=len(run.shards),
        code=code("entity_controls"),
    script:
        "../workflow/scripts/entity_controls.py"


rule entity_summary:
    input:
        unpack(entity_plan.encoded),
        centroids=rules.entity_centroids.output[0],
        assignments=expand(rules.entity_cohesion.output, shard=run.shards, allow_missing=True),
        draws=expand(rules.entity_controls.output, shard=run.shards, allow_missing=True),
        layers=rules.check_entity_layers.output[0],
    output:
        directory(f"{ENTITY_WORK}/{{model}}/summary"),
    log:
        f"{LOGS}/entity_summary/{{model}}.log",
    conda:
        "../envs/lmgeom.yaml"
    threads: 1
    resources:
        mem_mb=sized(3500, 40),
        runtime=sized(20, 2),
    params:
        metrics=ENTITIES["metrics"],
        settings=entity_plan.summary,
        code=code("entity_summary"),
    script:
        "../workflow/scripts/entity_summary.py"


rule entity_agreement:
    input:
        **entity_plan.all_encoded(),
        centroids=expand(rules.entity_centroids.output, model=entity_plan.models),
    output:
        f"{ENTITY_WORK}/agreement.parquet",
    log:
        f"{LOGS}/entity_agreement.log",
    conda:
        "../envs/lmgeom.yaml"
    threads: 1
    resources:
        mem_mb=sized(2500, 40),
        runtime=sized(10, 1),
    params:
        models=list(entity_plan.models),
        metrics=ENTITIES["metrics"],
        seed=SETTINGS["seed"],
        code=code("entity_agreement"),
    script:
        "../workflow/scripts/entity_agreement.py"


rule entity_results:
    input:
        summaries=expand(rules.entity_summary.output, model=entity_plan.models),
        agreement=rules.entity_agreement.output[0],
    output:
        tsv=expand(f"{OUT}/entities/{{name}}.tsv", name=RESULT_NAMES),
        parquet=directory(f"{OUT}/entities/parquet"),
    log:
        f"{LOGS}/entity_results.log",
    conda:
        "../envs/lmgeom.yaml"
    threads: 1
    resources:
        mem_mb=sized(1000, 20000),
        runtime=sized(5, 20),
    params:
        order=list(entity_plan.models),  # Snakemake overlooks a new order of the same inputs
        code=code("entity_results"),
    script:
        "../workflow/scripts/entity_results.py"


rule entity_tables:
    input:
        rules.entity_results.output.parquet,
    output:
        tex=report(
            expand(f"{OUT}/tables/entities_{{name}}.tex", name=TABLE_NAMES),
            caption="../workflow/report/entity_tables.rst",
            category="Entities",
            subcategory="Tables",
        ),
        tsv=expand(f"{OUT}/tables/entities_{{name}}.tsv", name=TABLE_NAMES),
    log:
        f"{LOGS}/entity_tables.log",
    localrule: True
    conda:
        "../envs/lmgeom.yaml"
    threads: 1
    resources:
        mem_mb=sized(1000, 20000),
        runtime=sized(5),
    params:
        example=entity_plan.example,
        run_name=SETTINGS["name"],
        code=code("entity_tables"),
    script:
        "../workflow/scripts/entity_tables.py"


rule entity_figures:
    input:
        rules.entity_results.output.parquet,
    output:
        report(
            expand(f"{OUT}/figures/entities_{{name}}.pdf", name=FIGURE_NAMES),
            caption="../workflow/report/entity_figures.rst",
            category="Entities",
            subcategory="Figures",
        ),
    log:
        f"{LOGS}/entity_figures.log",
    localrule: True
    conda:
        "../envs/lmgeom.yaml"
    threads: 1
    resources:
        mem_mb=sized(1000),
        runtime=sized(5),
    params:
        example=entity_plan.example,
        code=code("entity_figures"),
    script:
        "../workflow/scripts/entity_figures.py"


rule entities:
    input:
        finish(
            "entities",
            rules.entity_results.output,
            rules.entity_tables.output.tex,
            rules.entity_figures.output,
        ),
