"""The commands that run the whole workflow from an installed package."""

import os
import sys
from pathlib import Path
from typing import Annotated

import typer

from lmgeom.errors import InputError
from lmgeom.pipeline.layout import ROOT, SNAKEFILE
from lmgeom.process import refuse_windows

app = typer.Typer()


@app.command()
def init(folder: Annotated[Path, typer.Argument(help="Created if need be.")] = Path()) -> None:
    """Write a commented config.yaml to edit."""
    target = folder / "config.yaml"
    if target.exists():
        raise InputError(f"{target} already exists, and was left as it is")
    folder.mkdir(parents=True, exist_ok=True)
    target.write_bytes((ROOT / "config.yaml").read_bytes())
    print(f"Wrote {target}. Edit it, then run `lmgeom run --cores 2` in its folder.", file=sys.stderr)


@app.command(context_settings={"allow_extra_args": True, "ignore_unknown_options": True})
def run() -> None:
    """Run the workflow in this folder. Options and targets go to Snakemake, such as --cores 2."""
    refuse_windows()
    # From argv, since the parser drops a "--", which Snakemake needs between a list option and a target.
    arguments = sys.argv[sys.argv.index("run") + 1 :]
    os.execv(
        sys.executable,
        [sys.executable, "-m", "snakemake", "--snakefile", str(SNAKEFILE), *arguments],
    )
