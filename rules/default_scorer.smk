# Fitting the scorer that ships with the package.


rule default_scorer:
    """Run it with workflow/configs/default-scorer.yaml."""
    input:
        model=run.models[pair_plan.splits.first_model],
        pairs=[
            pair_plan.splits.files(pair_plan.splits.first_model, dataset, "dev")["pairs"]
            for dataset in pair_plan.with_dev
        ],
        contrasts=sorted(HERE.glob("workflow/contrasts/*.yaml")),
        left_out=HERE / "workflow/configs/pawsx-test-ids.txt",
    output:
        f"{PAIR_OUT}/general.json",
    log:
        f"{LOGS}/default_scorer.log",
    conda:
        GPU_ENVIRONMENT
    threads: 1
    resources:
        mem_mb=sized(5000),
        runtime=sized(60),
        gpu=GPUS,
    params:
        names=list(map(pair_plan.dataset_name, pair_plan.with_dev)),
        encoder=run.encoder,
        seed=SETTINGS["seed"],
        code=code("default_scorer"),
    script:
        "../workflow/scripts/default_scorer.py"
