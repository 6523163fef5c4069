# The paraphrase study, from pairs files to encodings.

from lmgeom.pipeline.paraphrase import ParaphrasePlan

with exit_on_bad_input():
    pair_plan = ParaphrasePlan(run)

PARAPHRASE, PAIR_OUT, PAIR_WORK = pair_plan.settings, pair_plan.folder, pair_plan.work


wildcard_constraints:
    dataset="[^/]+",
    split="dev|test",
    sweep="[^/]+",
    vectors="[^/]+",
    method="[^/]+",


rule check_heads:
    """Refuses a head or hidden state that a model lacks, ahead of the heavy jobs."""
    input:
        list(run.models.values()),
    output:
        touch(f"{PAIR_OUT}/work/heads.checked"),
    log:
        f"{LOGS}/check_heads.log",
    priority: 2
    localrule: True
    conda:
        "../envs/lmgeom.yaml"
    threads: 1
    resources:
        mem_mb=sized(200),
        runtime=sized(5),
    params:
        checks=pair_plan.checks(),
        code=code("check_heads"),
    script:
        "../workflow/scripts/check_heads.py"


rule read_pairs:
    input:
        unpack(shared.inputs),
    output:
        f"{SHARED}/read_pairs/{{key}}/pairs.parquet",
    log:
        f"{SHARED}/logs/read_pairs/{{key}}.log",
    priority: 1
    conda:
        "../envs/lmgeom.yaml"
    threads: 1
    resources:
        mem_mb=sized(1000, 10_000),
        runtime=sized(10, 30),
    params:
        settings=shared.settings,
    script:
        "../workflow/scripts/read_pairs.py"


rule tokenize_pairs:
    input:
        unpack(shared.inputs),
    output:
        tokens=directory(f"{SHARED}/tokenize_pairs/{{key}}/tokens"),
        unread=f"{SHARED}/tokenize_pairs/{{key}}/unread.json",
    log:
        f"{SHARED}/logs/tokenize_pairs/{{key}}.log",
    priority: 1
    conda:
        "../envs/lmgeom.yaml"
    threads: 1
    resources:
        mem_mb=sized(1500, 30_000),
        runtime=sized(10, 100),
    params:
        settings=shared.settings,
    script:
        "../workflow/scripts/tokenize_pairs.py"


rule encode_pairs:
    input:
        unpack(shared.inputs),
    output:
        directory(f"{SHARED}/encode_pairs/{{key}}/{{shard}}"),
    log:
        f"{SHARED}/logs/encode_pairs/{{key}}-{{shard}}.log",
    conda:
        GPU_ENVIRONMENT
    threads: 1
    resources:
        mem_mb=sized(4000),
        runtime=sized(20, 10_000 / len(run.shards)),
        gpu=GPUS,
    params:
        settings=shared.settings,
    script:
        "../workflow/scripts/encode_pairs.py"


rule static_vectors:
    input:
        unpack(shared.inputs),
    output:
        f"{SHARED}/static_vectors/{{key}}/vectors.npz",
    log:
        f"{SHARED}/logs/static_vectors/{{key}}.log",
    conda:
        "../envs/lmgeom.yaml"
    threads: 1
    resources:
        mem_mb=sized(2000),
        runtime=sized(10, 10),
    params:
        settings=shared.settings,
    script:
        "../workflow/scripts/static_vectors.py"
