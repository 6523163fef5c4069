# The paraphrase study, from distances to tables.


include: "pairs.smk"
include: "pair_methods.smk"


rule evaluate:
    input:
        unpack(pair_plan.evaluate_inputs),
    output:
        metrics=f"{PAIR_WORK}/metrics.parquet",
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


rule paraphrase_results:
    input:
        metrics=pair_plan.each_test("metrics.parquet"),
        selection=pair_plan.each_selection("choice.parquet"),
        heads=pair_plan.each_selection("heads.parquet"),
    output:
        expand(f"{PAIR_OUT}/{{name}}.tsv", name=["metrics", "selection", "heads"]),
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
        rules.paraphrase_results.output,
    output:
        tex=report(
            expand(f"{OUT}/tables/paraphrase_{{name}}.tex", name=["auc", "selection", "comparison"]),
            caption="../workflow/report/paraphrase_tables.rst",
            subcategory="Tables",
            category="Paraphrases",
        ),
        tsv=expand(f"{OUT}/tables/paraphrase_{{name}}.tsv", name=["auc", "selection", "comparison"]),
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
        heads=f"{PAIR_OUT}/heads.tsv",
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
                    [rules.evaluate.output.tsv, *rules.align_extremes.output],
                    model=run.models,
                    dataset=pair_plan.with_test,
                ),
                *(rules.audit.output if pair_plan.audits() else []),
            ],
            rules.paraphrase_tables.output.tex if pair_plan.with_test else [],
            rules.paraphrase_figures.output if PARAPHRASE["methods"] else [],
        ),
