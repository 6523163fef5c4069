"""The command line: arguments in, library calls out.

Commands import the library when they run, so that `--help` answers at once.
"""

import sys

import typer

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


def main() -> None:
    collect_garbage_rarely()
    try:
        app()
    except (InputError, OSError) as error:
        sys.exit(f"lmgeom: {error}")
    except KeyboardInterrupt:  # outside a command, where typer would end quietly by itself
        sys.exit(130)
