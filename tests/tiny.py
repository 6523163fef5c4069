"""Small, randomly initialised models with the vocabulary of tests/data, and a way to run the workflow."""

import os
import signal
import subprocess
import sys
from pathlib import Path

import pandas as pd
import yaml

ROOT = Path(__file__).parents[1]
EXAMPLE = ROOT / "tests" / "data"  # not the bundled example, which may change


def save_model(folder, kind="bert", layers=2, heads=2, width=16, positions=64, seed=0, extra_words=()):
    import string

    import torch
    from transformers import AutoConfig, AutoModel, BertTokenizer

    characters = string.ascii_lowercase + string.digits
    pieces = [
        "[PAD]",
        "[UNK]",
        "[CLS]",
        "[SEP]",
        "[MASK]",
        "new",
        "york",
        "city",
        *characters,
        *string.punctuation,
        *extra_words,
    ]
    for file in sorted(EXAMPLE.glob("*.tsv")):
        pieces += filter(str.isalpha, file.read_text(encoding="utf-8").lower().split())
    vocabulary = {
        piece: i for i, piece in enumerate(dict.fromkeys([*pieces, *(f"##{c}" for c in characters)]))
    }
    BertTokenizer(vocab=vocabulary, model_max_length=positions).save_pretrained(folder)
    config = AutoConfig.for_model(
        kind,
        vocab_size=len(vocabulary),
        hidden_size=width,
        num_hidden_layers=layers,
        num_attention_heads=heads,
        intermediate_size=4 * width,
        max_position_embeddings=positions + 2,
        initializer_range=0.3,  # the usual 0.02 makes every head attend evenly
        pad_token_id=0,
    )
    torch.manual_seed(seed)
    AutoModel.from_config(config).save_pretrained(folder)
    return str(folder)


def awkward_mentions():
    """The example's mentions, with one name that LaTeX and spreadsheets would act on."""
    return pd.read_csv(EXAMPLE / "mentions.tsv", sep="\t").replace({"entity": {"Rome": "=AT&T 100% _x_ $1"}})


def small_config(model):
    """Every stage of both studies on the example, with one tuned method."""
    splits = {"name": "example", "dev": str(EXAMPLE / "dev.tsv"), "test": str(EXAMPLE / "test.tsv")}
    paraphrase = {"datasets": [splits], "methods": ["fgw"], "losses": ["absolute"], "alphas": [0.5, 0.99]}
    return {
        "name": "run",
        "models": [model],
        "paraphrase": paraphrase | {"resamples": 50, "audit": 10},
        "entities": {"mentions": str(EXAMPLE / "mentions.tsv"), "draws": 2},
    }


def start(folder, config, *arguments, cores=2, root=ROOT, python=sys.executable, wrapper=()):
    """Start the real workflow in `folder`, in a process group of its own. `stdout` holds both streams."""
    Path(folder, "run.yaml").write_text(yaml.safe_dump(config), encoding="utf-8")
    command = [*wrapper, python, "-m", "snakemake", *arguments, "--snakefile", root / "Snakefile"]
    command += ["--configfile", "run.yaml", "--cores", str(cores)]
    environment = os.environ | {"PATH": f"{Path(python).parent}{os.pathsep}{os.environ['PATH']}"}
    streams = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "text": True}
    return subprocess.Popen(command, cwd=folder, env=environment, process_group=0, **streams)


def snakemake(folder, config, *arguments, **options):
    """Run the real workflow to its end."""
    with start(folder, config, *arguments, **options) as process:
        try:
            output = process.communicate()[0]
        except KeyboardInterrupt:
            os.killpg(process.pid, signal.SIGINT)
            raise
    return subprocess.CompletedProcess(process.args, process.returncode, output)


def succeed(folder, config, *arguments, **options):
    result = snakemake(folder, config, *arguments, **options)
    assert result.returncode == 0, result.stdout
    return result.stdout


def tables(folder, name="run"):
    """The bytes of each of a run's tables."""
    run = Path(folder, "results", name)
    files = [*run.rglob("*.tsv"), *run.rglob("*.tex")]
    assert files
    return {str(file.relative_to(run)): file.read_bytes() for file in files}


def planned_rules(folder, config, *arguments, **options):
    """The rules that a run would start."""
    headings = map(str.split, succeed(folder, config, *arguments, "--dry-run", **options).splitlines())
    return {words[1][:-1] for words in headings if len(words) == 2 and words[0] in ("rule", "localrule")}
