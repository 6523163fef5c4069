# The paraphrase study, from encodings to each method's distances.


rule dev_statistics:
    input:
        unpack(pair_plan.statistics_inputs),
    output:
        f"{PAIR_WORK}/statistics/{{sweep}}.json",
    log:
        f"{LOGS}/dev_statistics/{{model}}-{{dataset}}-{{sweep}}.log",
    conda:
        "../envs/lmgeom.yaml"
    threads: 1
    resources:
        mem_mb=sized(2000, 500),
        runtime=sized(10, 1),
    params:
        settings=lambda wildcards: pair_plan.sweep_settings("dev_statistics", wildcards),
    script:
        "../workflow/scripts/dev_statistics.py"


rule sweep:
    """The terms of every head and α on dev."""
    input:
        unpack(pair_plan.sweep_inputs),
    output:
        f"{PAIR_WORK}/dev/{{sweep}}/{{shard}}.npz",
    log:
        f"{LOGS}/sweep/{{model}}-{{dataset}}-{{sweep}}-{{shard}}.log",
    conda:
        "../envs/lmgeom.yaml"
    threads: 1
    resources:
        mem_mb=sized(2000, min(1000, 2500 / len(run.shards))),  # the part of the encodings that it maps
        runtime=sized(15, 3 * len(PARAPHRASE["alphas"]) / len(run.shards)),
    params:
        settings=lambda wildcards: pair_plan.sweep_settings("sweep", wildcards),
    script:
        "../workflow/scripts/sweep.py"


rule select:
    input:
        unpack(pair_plan.select_inputs),
    output:
        scorer=f"{PAIR_OUT}/scorers/{{model}}/{{dataset}}/{{vectors}}/{{method}}.json",
        choice=f"{PAIR_WORK}/selected/{{vectors}}/{{method}}/choice.parquet",
        heads=f"{PAIR_WORK}/selected/{{vectors}}/{{method}}/heads.parquet",
    log:
        f"{LOGS}/select/{{model}}-{{dataset}}-{{vectors}}-{{method}}.log",
    conda:
        GPU_ENVIRONMENT
    threads: 1
    resources:
        mem_mb=sized(3000, 6000),
        runtime=sized(30, 30),
        gpu=pair_plan.gpus,
    params:
        settings=pair_plan.select_settings,
    script:
        "../workflow/scripts/select_on_dev.py"


rule score_pairs:
    """One method's distances, or those of all the baselines."""
    input:
        unpack(pair_plan.score_inputs),
    output:
        test=f"{PAIR_WORK}/scores/{{vectors}}/{{method}}/test.parquet",
        dev=f"{PAIR_WORK}/scores/{{vectors}}/{{method}}/dev.parquet",
    log:
        f"{LOGS}/score_pairs/{{model}}-{{dataset}}-{{vectors}}-{{method}}.log",
    conda:
        GPU_ENVIRONMENT
    threads: 1
    resources:
        mem_mb=sized(3000, 1000),  # the fitted method maps every head
        runtime=sized(30, 2),
        gpu=pair_plan.gpus,
    params:
        settings=pair_plan.score_settings,
    script:
        "../workflow/scripts/score_pairs.py"


rule score_own:
    """The distances from a user's function or column, whatever the model."""
    input:
        unpack(pair_plan.own_inputs),
    output:
        f"{PAIR_OUT}/work/own/{{dataset}}/{{method}}.{{split}}.parquet",
    log:
        f"{LOGS}/score_own/{{dataset}}-{{method}}-{{split}}.log",
    conda:
        "../envs/lmgeom.yaml"
    threads: 1
    resources:
        mem_mb=sized(4000),
        runtime=sized(60),
    params:
        settings=pair_plan.own_settings,
    script:
        "../workflow/scripts/score_own.py"


rule align_extremes:
    """The best and worst test pairs, with their token alignments."""
    input:
        unpack(pair_plan.extremes_inputs),
    output:
        f"{PAIR_OUT}/extremes/{{model}}/{{dataset}}.parquet",
    log:
        f"{LOGS}/align_extremes/{{model}}-{{dataset}}.log",
    conda:
        "../envs/lmgeom.yaml"
    threads: 1
    resources:
        mem_mb=sized(2000),
        runtime=sized(10),
    params:
        settings=pair_plan.extremes_settings,
    script:
        "../workflow/scripts/align_extremes.py"


rule audit_sweep:
    input:
        unpack(pair_plan.audit_inputs),
    output:
        f"{PAIR_WORK}/audit/{{sweep}}.parquet",
    log:
        f"{LOGS}/audit_sweep/{{model}}-{{dataset}}-{{sweep}}.log",
    conda:
        "../envs/lmgeom.yaml"
    threads: 1
    resources:
        mem_mb=sized(2000, 100),
        runtime=sized(20),
    params:
        settings=lambda wildcards: pair_plan.sweep_settings("audit_sweep", wildcards),
        size=PARAPHRASE["audit"],
        seed=SETTINGS["seed"],
    script:
        "../workflow/scripts/audit_sweep.py"


rule audit:
    """How often the compiled solver and POT agree, on a seeded sample of each dev sweep."""
    input:
        pair_plan.audits(),
    output:
        tsv=f"{PAIR_OUT}/audit.tsv",
        parquet=f"{PAIR_OUT}/work/audit.parquet",
    log:
        f"{LOGS}/audit.log",
    localrule: True
    conda:
        "../envs/lmgeom.yaml"
    threads: 1
    resources:
        mem_mb=sized(1000),
        runtime=sized(5),
    params:
        order=pair_plan.audits(),
        code=code("audit"),
    script:
        "../workflow/scripts/audit.py"
