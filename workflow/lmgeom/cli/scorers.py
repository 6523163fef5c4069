"""The options that choose a scorer, and opening it."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from lmgeom.errors import InputError
from lmgeom.outputs import check_outputs
from lmgeom.paraphrase import methods
from lmgeom.paraphrase.method import SCORER_KEYWORDS

if TYPE_CHECKING:
    from lmgeom.paraphrase.scorer import PairScorer

METHODS = f"{', '.join(methods.names())}, or your own as mine.py:Mine. `lmgeom methods` describes them."

Method = Annotated[
    str | None, typer.Option(help=METHODS, show_default="general; anchored with --model; wmd with --vectors")
]
Options = Annotated[
    list[str] | None,
    typer.Option("--option", help="An option of the method, such as weights=idf. Repeat it."),
]
Vectors = Annotated[
    str | None, typer.Option(help="A word2vec, GloVe or fastText file, or 'model' for the model's own table.")
]
Cased = Annotated[
    bool, typer.Option("--cased", help="Look words up in --vectors as written, not in lower case.")
]
Scorer = Annotated[Path | None, typer.Option(help="A file written by `lmgeom fit`.")]
Heads = Annotated[str | None, typer.Option(help="As layer/head, such as 1/9,1/11, or whole layers, as 5-12.")]
Alpha = Annotated[float | None, typer.Option(help="The weight of the structure term, from 0 to 1.")]
Loss = Annotated[str | None, typer.Option(help="Of fgw: absolute or squared.", show_default="absolute")]
Layer = Annotated[str | None, typer.Option(help="The hidden state that gives word vectors, from 0, or last.")]


def given_choices(options: list[str] | None, **flags: Any) -> dict:
    """The flags that were given, and each --option, whose value is read as in a config."""
    import yaml

    given = {name: value for name, value in flags.items() if value is not None and value is not False}
    if flags_too := {item.partition("=")[0] for item in options or ()} & SCORER_KEYWORDS:
        raise InputError(f"{min(flags_too)} is no option of a method; --help lists the command's own flags")
    for item in [*(options or ()), *([f"state={given.pop('layer')}"] if "layer" in given else ())]:
        try:
            name, value = item.split("=", 1)
            given[name] = yaml.safe_load(value)
        except (ValueError, yaml.YAMLError):
            raise InputError(f"--option {item!r} must be a name and a value, as in weights=idf") from None
    return given


def open_scorer(file: Path | None, given: dict, output: Path | None, **common: Any) -> "PairScorer":
    """A scorer from its file, or else from the `given` choices, which the file would have fixed."""
    from lmgeom.paraphrase.scorer import PairScorer

    if file:
        if fixed := [name for name in given if name != "method"]:
            raise InputError(
                f"--scorer already fixes the choice of {' and '.join(fixed)}; give one or the other"
            )
        scorer = PairScorer.load(file, **given, **common)
    else:
        if "heads" in given:
            given["heads"] = str(given["heads"]).replace(",", " ").split()
        scorer = PairScorer(lowercase=not given.pop("cased", False), **common | given)
    check_outputs([output], scorer.files)
    return scorer


def tell(message: str) -> None:
    print(message, file=sys.stderr)
