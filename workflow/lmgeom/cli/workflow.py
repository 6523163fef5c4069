"""The commands that run the whole workflow from an installed package."""

import os
import re
import shutil
import sys
from itertools import groupby
from pathlib import Path
from typing import Annotated

import typer

from lmgeom.errors import InputError
from lmgeom.files import in_units, size_on_disk
from lmgeom.pipeline.layout import BRIEF, ROOT, SHARED, SNAKEFILE, WORKFLOW
from lmgeom.process import refuse_windows

app = typer.Typer()


@app.command()
def init(
    folder: Annotated[Path, typer.Argument(help="Created if need be.")] = Path(),
    example: Annotated[bool, typer.Option("--example", help="Copy the example's data to edit too.")] = False,
) -> None:
    """Write a commented config.yaml to edit."""
    target = folder / "config.yaml"
    for made in (target, *[folder / "example"] * example):
        if made.exists():
            raise InputError(f"{made} already exists, and was left as it is")
    folder.mkdir(parents=True, exist_ok=True)
    config = (ROOT / "config.yaml").read_bytes()
    target.write_bytes(re.sub(rb"\{example: (\S+)\}", rb"example/\1", config) if example else config)
    if example:
        shutil.copytree(WORKFLOW / "example", folder / "example", copy_function=shutil.copyfile)
    print(f"Wrote {target}. Edit it, then run `lmgeom run --cores 2` in its folder.", file=sys.stderr)


@app.command(context_settings={"allow_extra_args": True, "ignore_unknown_options": True})
def run() -> None:
    """Run the workflow in this folder. Options and targets go to Snakemake, such as --cores 2.

    It shows progress by stage; --verbose shows Snakemake's own log instead.
    """
    refuse_windows()
    # From argv, since the parser drops a "--", which Snakemake needs between a list option and a target.
    arguments = sys.argv[sys.argv.index("run") + 1 :]
    _check_configs(arguments)
    if "--verbose" not in arguments:
        os.environ[BRIEF] = "1"
    os.execv(
        sys.executable,
        [sys.executable, "-m", "snakemake", "--snakefile", str(SNAKEFILE), *arguments],
    )


def _check_configs(arguments: list[str]) -> None:
    """Snakemake reads them first. It could only say that one is not YAML, or end in a traceback."""
    option = ""
    for word in (part for argument in arguments for part in argument.split("=", argument[:2] == "--")):
        if word.startswith("-"):
            option = word
        elif option in ("--configfile", "--configfiles"):
            if not os.path.exists(word) or os.path.isdir(word):
                raise InputError(
                    f"There is no config file {word}. Check the path; if it is a target, "
                    "put it before --configfile."
                )
            if not word.endswith((".yaml", ".yml")):
                from lmgeom.readers.kinds import misplaced

                if hint := misplaced(word, "config"):
                    raise InputError(f"{word} is not a config.\n{hint}")


@app.command()
def clean(
    downloads: Annotated[bool, typer.Option("--downloads", help="Remove unused downloads too.")] = False,
    yes: Annotated[bool, typer.Option("--yes", "-y", help="Don't ask first.")] = False,
    dry_run: Annotated[bool, typer.Option("--dry-run", "-n", help="Only list what would go.")] = False,
) -> None:
    """Free the shared work in results/_shared that no config in this folder uses."""
    refuse_windows()
    from lmgeom.pipeline import unused

    if not os.path.isdir(SHARED):
        return print(f"There is no {SHARED} here, so nothing to remove.")
    if not dry_run:
        unused.refuse_during_a_run()
    folders, configs = unused.unused_work()
    for config, is_planned in configs.items():
        print(
            f"Keeping what {config} " + ("uses." if is_planned else "last used, as it can't be planned now.")
        )
    if not downloads and (kept := [folder for folder in folders if folder.parent.name == "download"]):
        print(f"Keeping {_size(kept)} of unused downloads; --downloads removes those too.")
        folders = [folder for folder in folders if folder not in kept]
    if not folders:
        return print("Nothing to remove.")
    print(f"Unused, in {SHARED}:")
    for rule, group in groupby(folders, lambda folder: folder.parent.name):
        members = list(group)
        names = [file.name for folder in members for file in folder.iterdir() if file.suffix != ".json"]
        print(f"{_size(members):>9}  {rule}: {', '.join(names) if rule == 'download' else len(members)}")
    size = _size(folders)
    if not dry_run and (yes or typer.confirm(f"Remove {size}?", err=True)):
        unused.remove(folders)
        print(f"Freed {size}.")


def _size(folders: list[Path]) -> str:
    return in_units(sum(map(size_on_disk, folders)))
