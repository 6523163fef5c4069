"""The command line: arguments in, library calls out.

Commands import the library when they run, so that `--help` answers at once.
"""

import sys
from typing import Annotated

import typer

from lmgeom import __version__
from lmgeom.cli import entities, evaluate, nearest, pairs, workflow
from lmgeom.errors import InputError
from lmgeom.process import collect_garbage_rarely

app = typer.Typer(
    help="Measure the geometry inside frozen language models.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)
for commands in (pairs, nearest, evaluate, entities, workflow):
    app.add_typer(commands.app)


def _show_version(wanted: bool) -> None:
    if wanted:
        print(f"lmgeom {__version__}")
        raise typer.Exit


@app.callback()
def _options(
    version: Annotated[
        bool,
        typer.Option("--version", help="Show the version and exit.", callback=_show_version, is_eager=True),
    ] = False,
) -> None:
    pass


def main() -> None:
    collect_garbage_rarely()
    try:
        app()
    except (InputError, OSError) as error:
        sys.exit(f"lmgeom: {error}")
    except KeyboardInterrupt:  # outside a command, where typer would end quietly by itself
        sys.exit(130)
