# The paraphrase study, from encodings to each method's distances.


rule dev_statistics:
    input:
        unpack(pair_plan.dev_inputs),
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
        measure=pair_plan.measure,
        code=code("dev_statistics"),
    script:
        "../workflow/scripts/dev_statistics.py"


rule sweep:
    """Every head and α on dev. On test, only equation 6's Gromov-Wasserstein term."""
    input:
        unpack(pair_plan.sweep_inputs),
    output:
        f"{PAIR_WORK}/{{split}}/{{sweep}}/{{shard}}.npz",
    log:
        f"{LOGS}/sweep/{{model}}-{{dataset}}-{{split}}-{{sweep}}-{{shard}}.log",
    conda:
        "../envs/lmgeom.yaml"
    threads: 1
    resources:
        mem_mb=sized(2000, min(1000, 2500 / len(run.shards))),  # the part of the encodings that it maps
        runtime=sized(15, 3 * len(PARAPHRASE["alphas"]) / len(run.shards)),
    params:
        settings=pair_plan.sweep_settings,
        code=code("sweep"),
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
        "../envs/lmgeom.yaml"
    threads: 1
    resources:
        mem_mb=sized(2000, 6000),
        runtime=sized(10, 30),
    params:
        settings=pair_plan.select_settings,
        code=code("select_on_dev"),
    script:
        "../workflow/scripts/select_on_dev.py"


rule score_test:
    input:
        unpack(pair_plan.score_inputs),
    output:
        f"{PAIR_WORK}/scores/{{vectors}}/tuned/{{method}}.parquet",
    log:
        f"{LOGS}/score_test/{{model}}-{{dataset}}-{{vectors}}-{{method}}.log",
    conda:
        "../envs/lmgeom.yaml"
    threads: 1
    resources:
        mem_mb=sized(1500, 1000),  # the fitted method maps every head
        runtime=sized(10, 2),
    params:
        heads=PARAPHRASE["heads"],
        code=code("score_test"),
    script:
        "../workflow/scripts/score_test.py"


rule score_baselines:
    input:
        unpack(pair_plan.baseline_inputs),
    output:
        f"{PAIR_WORK}/scores/{{vectors}}/baselines.parquet",
    log:
        f"{LOGS}/score_baselines/{{model}}-{{dataset}}-{{vectors}}.log",
    conda:
        "../envs/lmgeom.yaml"
    threads: 1
    resources:
        mem_mb=sized(2000, 500),
        runtime=sized(10, 2),
    params:
        methods=pair_plan.baselines,
        code=code("score_baselines"),
    script:
        "../workflow/scripts/score_baselines.py"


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
        code=code("align_extremes"),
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
        settings=pair_plan.sweep_settings,
        size=PARAPHRASE["audit"],
        seed=SETTINGS["seed"],
        code=code("audit_sweep"),
    script:
        "../workflow/scripts/audit_sweep.py"


rule audit:
    """How often the compiled solver and POT agree, on a seeded sample of each dev sweep."""
    input:
        pair_plan.audits(),
    output:
        f"{PAIR_OUT}/audit.tsv",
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


rule default_scorer:
    """A general distance, chosen on every dev split at once. With default-scorer.yaml, the shipped one."""
    input:
        unpack(pair_plan.default_inputs),
    output:
        f"{PAIR_OUT}/default.json",
    log:
        f"{LOGS}/default_scorer.log",
    conda:
        "../envs/lmgeom.yaml"
    threads: 1
    resources:
        mem_mb=sized(2000, 500),
        runtime=sized(20),
    params:
        datasets=pair_plan.with_dev,
        code=code("default_scorer"),
    script:
        "../workflow/scripts/default_scorer.py"
