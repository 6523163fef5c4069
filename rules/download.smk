# Getting files and models. What needs the network runs on the host, never on a compute node.


rule download:
    output:
        file=f"{SHARED}/download/{{key}}/{{file}}",
        record=f"{SHARED}/download/{{key}}/{{file}}.json",
    log:
        f"{SHARED}/logs/download/{{key}}-{{file}}.log",
    wildcard_constraints:
        key=shared.keys_to_download(),
    localrule: True
    conda:
        "../envs/sources.yaml"
    threads: 1
    resources:
        mem_mb=sized(500),
        runtime=sized(240),
        downloads=1,
    params:
        source=shared.settings,
    script:
        "../workflow/scripts/download_file.py"


rule unpack:
    input:
        unpack(shared.inputs),
    output:
        f"{SHARED}/unpack/{{key}}/{{file}}",
    log:
        f"{SHARED}/logs/unpack/{{key}}-{{file}}.log",
    conda:
        "../envs/sources.yaml"
    threads: 1
    resources:
        mem_mb=sized(500),
        runtime=sized(10, 10),
    params:
        settings=shared.settings,
    script:
        "../workflow/scripts/unpack.py"


rule copy_input:
    """For a local file whose path Snakemake cannot take, such as `a{1}.tsv`."""
    output:
        f"{SHARED}/copy_input/{{key}}/{{file}}",
    log:
        f"{SHARED}/logs/copy_input/{{key}}-{{file}}.log",
    localrule: True
    conda:
        "../envs/sources.yaml"
    threads: 1
    resources:
        mem_mb=sized(200),
        runtime=sized(30),
    params:
        settings=shared.settings,
    script:
        "../workflow/scripts/copy_input.py"


rule list_shards:
    input:
        shared.shards,
    output:
        f"{SHARED}/{{stage,encode_pairs|encode_spans}}/{{key}}/shards.json",
    log:
        f"{SHARED}/logs/{{stage}}/{{key}}.log",
    localrule: True
    conda:
        "../envs/sources.yaml"
    threads: 1
    resources:
        mem_mb=sized(200),
        runtime=sized(5),
    params:
        code=code("list_shards"),
    script:
        "../workflow/scripts/list_shards.py"


rule fetch_model:
    output:
        f"{SHARED}/fetch_model/{{key}}/model.json",
    log:
        f"{SHARED}/logs/fetch_model/{{key}}.log",
    priority: 2
    localrule: True
    conda:
        "../envs/lmgeom.yaml"
    threads: 1
    resources:
        mem_mb=sized(1000),
        runtime=sized(60),
    params:
        model=shared.settings,
    script:
        "../workflow/scripts/fetch_model.py"
