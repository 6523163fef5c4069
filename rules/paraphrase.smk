# The paraphrase study, from distances to tables.


include: "pairs.smk"
include: "pair_methods.smk"
include: "default_scorer.smk"


PAIR_RESULTS = ["metrics", "breakdown", "comparisons", "selection", "heads"]
PAIR_TABLES = ["auc", "selection", "comparison", "benchmark"]


rule evaluate:
    input:
        unpack(pair_plan.evaluate_inputs),
    output:
        metrics=f"{PAIR_WORK}/metrics.parquet",
        breakdown=f"{PAIR_WORK}/breakdown.parquet",
        comparisons=f"{PAIR_WORK}/comparisons.parquet",
        distances=f"{PAIR_WORK}/distances.parquet",
        tsv=f"{PAIR_OUT}/distances/{{model}}/{{dataset}}.tsv",
    log:
        f"{LOGS}/evaluate/{{model}}-{{dataset}}.log",
    conda:
        "../envs/lmgeom.yaml"
    threads: 1
    resources:
        mem_mb=sized(1500, 20_000),
        runtime=sized(10, 1000),
    params:
        tuned_on=pair_plan.tuned_on,
        resamples=PARAPHRASE["resamples"],
        seed=SETTINGS["seed"],
        order=pair_plan.evaluate_inputs,  # Snakemake overlooks a new order of the same inputs
        code=code("evaluate"),
    script:
        "../workflow/scripts/evaluate.py"


rule compare:
    """Paired tests between the methods of several models. With one model, `evaluate` has made them all."""
    input:
        unpack(pair_plan.compare_inputs),
    output:
        f"{PAIR_OUT}/work/{{dataset}}.comparisons.parquet",
    log:
        f"{LOGS}/compare/{{dataset}}.log",
    conda:
        "../envs/lmgeom.yaml"
    threads: 1
    resources:
        mem_mb=sized(1500, 20_000),
        runtime=sized(10, 1000),
    params:
        resamples=PARAPHRASE["resamples"],
        seed=SETTINGS["seed"],
        order=pair_plan.compare_inputs,
        code=code("compare"),
    script:
        "../workflow/scripts/compare.py"


rule paraphrase_results:
    input:
        metrics=pair_plan.each_test("metrics.parquet"),
        breakdown=pair_plan.each_test("breakdown.parquet"),
        comparisons=(
            expand(rules.compare.output, dataset=pair_plan.with_test)
            if len(run.models) > 1
            else pair_plan.each_test("comparisons.parquet")
        ),
        audit=[rules.audit.output.parquet] if pair_plan.audits() else [],
        selection=pair_plan.each_selection("choice.parquet"),
        heads=pair_plan.each_selection("heads.parquet"),
    output:
        tsv=expand(f"{PAIR_OUT}/{{name}}.tsv", name=PAIR_RESULTS),
        parquet=expand(f"{PAIR_OUT}/parquet/{{name}}.parquet", name=[*PAIR_RESULTS, "audit"]),
    log:
        f"{LOGS}/paraphrase_results.log",
    localrule: True
    conda:
        "../envs/lmgeom.yaml"
    threads: 1
    resources:
        mem_mb=sized(1000),
        runtime=sized(5),
    params:
        order=pair_plan.each_test("") + pair_plan.each_selection(""),
        code=code("paraphrase_results"),
    script:
        "../workflow/scripts/paraphrase_results.py"


rule paraphrase_tables:
    input:
        rules.paraphrase_results.output.parquet,
    output:
        tex=report(
            expand(f"{OUT}/tables/paraphrase_{{name}}.tex", name=PAIR_TABLES),
            caption="../workflow/report/paraphrase_tables.rst",
            subcategory="Tables",
            category="Paraphrases",
        ),
        tsv=expand(f"{OUT}/tables/paraphrase_{{name}}.tsv", name=PAIR_TABLES),
    log:
        f"{LOGS}/paraphrase_tables.log",
    localrule: True
    conda:
        "../envs/lmgeom.yaml"
    threads: 1
    resources:
        mem_mb=sized(1000),
        runtime=sized(5),
    params:
        example=pair_plan.example,
        run_name=SETTINGS["name"],
        code=code("paraphrase_tables"),
    script:
        "../workflow/scripts/paraphrase_tables.py"


rule paraphrase_figures:
    input:
        heads=f"{PAIR_OUT}/parquet/heads.parquet",
    output:
        report(
            expand(f"{OUT}/figures/paraphrase_{{name}}.pdf", name=["heads", "alpha"]),
            caption="../workflow/report/paraphrase_figures.rst",
            category="Paraphrases",
            subcategory="Figures",
        ),
    log:
        f"{LOGS}/paraphrase_figures.log",
    localrule: True
    conda:
        "../envs/lmgeom.yaml"
    threads: 1
    resources:
        mem_mb=sized(1000),
        runtime=sized(5),
    params:
        example=pair_plan.example,
        code=code("paraphrase_figures"),
    script:
        "../workflow/scripts/paraphrase_figures.py"


rule paraphrase:
    input:
        finish(
            "paraphrase",
            [
                *rules.check_heads.output,
                *rules.paraphrase_results.output,
                *expand(
                    [
                        rules.evaluate.output.tsv,
                        rules.evaluate.output.distances,
                        *rules.align_extremes.output,
                    ],
                    model=run.models,
                    dataset=pair_plan.with_test,
                ),
                *(rules.audit.output if pair_plan.audits() else []),
            ],
            rules.paraphrase_tables.output.tex if pair_plan.with_test else [],
            rules.paraphrase_figures.output if PARAPHRASE["methods"] else [],
        ),
