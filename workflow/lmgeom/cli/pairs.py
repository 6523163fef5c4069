"""The commands for sentence pairs."""

import json
import sys
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from lmgeom.cli.options import Columns, Device, Model, Output, Precision, Revision, emit, parse_columns
from lmgeom.errors import InputError
from lmgeom.outputs import check_outputs
from lmgeom.paraphrase import methods

if TYPE_CHECKING:
    import pandas as pd

    from lmgeom.paraphrase.scorer import PairScorer

app = typer.Typer()
_METHODS = f"{', '.join(methods.names())}, or your own as mine.py:Mine. `lmgeom methods` describes them."

Pairs = Annotated[Path, typer.Argument(help="TSV, CSV, JSON Lines or Parquet with sentence1 and sentence2.")]
Method = Annotated[str | None, typer.Option(help=_METHODS, show_default="anchored; wmd with --vectors")]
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


@app.command()
def score(
    pairs: Pairs,
    method: Method = None,
    model: Model = None,
    vectors: Vectors = None,
    scorer: Scorer = None,
    output: Output = None,
    columns: Columns = None,
    heads: Heads = None,
    alpha: Alpha = None,
    loss: Loss = None,
    layer: Layer = None,
    option: Options = None,
    cased: Cased = False,
    revision: Revision = None,
    device: Device = "auto",
    precision: Precision = "float32",
) -> None:
    """Write the distance of each sentence pair, as TSV."""
    from lmgeom.readers.columns import free_name
    from lmgeom.readers.lines import source_name
    from lmgeom.readers.pairs import read_pairs

    check_outputs([output], [pairs, scorer, vectors])
    table = read_pairs(pairs, labels=False, columns=parse_columns(columns))
    choices = _given(
        option,
        method=method,
        heads=heads,
        alpha=alpha,
        loss=loss,
        layer=layer,
        revision=revision,
        cased=cased,
    )
    chosen = _open(scorer, choices, output, model=model, vectors=vectors, device=device, precision=precision)
    _tell(chosen.signature)
    scores = chosen.score_pairs(table, f"{source_name(pairs)}, row")
    shown = table[["id", "sentence1", "sentence2"]].join(scores)
    for name in table.columns[4:]:
        shown[free_name(name, list(shown))] = table[name]
    emit(shown, output)
    for line in _caveats(scores, static=chosen.recipe.vectors not in (None, "model")):
        _tell(line)


@app.command()
def fit(
    pairs: Annotated[
        list[Path], typer.Argument(help="As for `score`, with a label (0 or 1) or score column.")
    ],
    output: Annotated[
        Path, typer.Option("--output", "-o", readable=False, help="The JSON file to write, for --scorer.")
    ],
    method: Annotated[
        str | None, typer.Option(help=_METHODS, show_default="fitted; wmd with --vectors")
    ] = None,
    model: Model = None,
    vectors: Vectors = None,
    columns: Columns = None,
    heads: Annotated[
        str | None,
        typer.Option(help="The heads or layers to choose among, as 1/9,1/11,5.", show_default="all"),
    ] = None,
    alpha: Alpha = None,
    loss: Loss = None,
    layer: Layer = None,
    option: Options = None,
    cased: Cased = False,
    seed: Annotated[int, typer.Option(min=0, help="Of the cross-validation folds.")] = 0,
    revision: Revision = None,
    device: Device = "auto",
    precision: Precision = "float32",
) -> None:
    """Select or fit a method on labelled pairs."""
    from lmgeom.readers.pairs import read_pairs

    check_outputs([output], [*pairs, vectors])
    tables = {str(path): read_pairs(path, columns=parse_columns(columns)) for path in pairs}
    choices = _given(
        option,
        method=method,
        heads=heads,
        alpha=alpha,
        loss=loss,
        layer=layer,
        revision=revision,
        cased=cased,
    )
    chosen = _open(None, choices, output, model=model, vectors=vectors, device=device, precision=precision)
    chosen.fit_pairs(tables, seed).save(output)
    dev = chosen.recipe.dev
    held_out = (
        f", and {dev['cross_validated']:.4f} on held-out folds" if dev["cross_validated"] is not None else ""
    )
    _tell(f"{chosen.signature}\n{dev['metric']} {dev['value']:.4f} on these pairs{held_out}")
    if "not_held_out" in dev:
        _tell(f"That figure is optimistic. No pairs could be held out, since {dev['not_held_out']}.")
    if dev["unscored"]:
        _tell(f"{dev['unscored']:,} pairs have no distance and were left out")


@app.command()
def explain(
    sentence1: str,
    sentence2: str,
    output: Annotated[
        Path, typer.Option("--output", "-o", readable=False, help="The picture to write: .pdf, .svg or .png.")
    ],
    method: Annotated[str | None, typer.Option(help="anchored, wmd or wrd.", show_default="anchored")] = None,
    model: Model = None,
    scorer: Scorer = None,
    heads: Heads = None,
    revision: Revision = None,
    device: Device = "auto",
) -> None:
    """Draw which words of a pair match, and where its structure differs."""
    from lmgeom.report.alignment import check_format, draw_alignment

    check_format(output)
    check_outputs([output], [scorer])
    choices = _given(None, method=method, heads=heads, revision=revision)
    chosen = _open(scorer, choices, output, model=model, device=device)
    alignment = chosen.explain(sentence1, sentence2)
    draw_alignment(alignment, output)
    _tell(chosen.signature)
    print(f"{alignment.distance:.6g}")


@app.command("methods")
def list_methods() -> None:
    """Describe each built-in method, with its options and their defaults."""
    for kind in methods.built_in():
        print(f"{kind.name}: {(kind.__doc__ or '').splitlines()[0]}")
        options = kind().options
        print(
            *(f"    {name}={json.dumps(value)}" for name, value in options.items()),
            sep="\n",
            end="\n" * bool(options),
        )


def _given(options: list[str] | None, **flags: Any) -> dict:
    """The flags that were given, and each --option, whose value is read as in a config."""
    import yaml

    given = {name: value for name, value in flags.items() if value is not None and value is not False}
    for item in [*(options or ()), *([f"state={given.pop('layer')}"] if "layer" in given else ())]:
        try:
            name, value = item.split("=", 1)
            given[name] = yaml.safe_load(value)
        except (ValueError, yaml.YAMLError):
            raise InputError(f"--option {item!r} must be a name and a value, as in weights=idf") from None
    return given


def _open(file: Path | None, given: dict, output: Path | None, **common: Any) -> "PairScorer":
    """A scorer from its file, or else from the `given` choices, which the file would have fixed."""
    from lmgeom.paraphrase.scorer import PairScorer

    if file:
        if fixed := [f"--{name}" for name in given if name != "method"]:
            raise InputError(f"--scorer already fixes {' and '.join(fixed)}; give one or the other")
        scorer = PairScorer.load(file, **given, **common)
    else:
        if "heads" in given:
            given["heads"] = str(given["heads"]).replace(",", " ").split()
        scorer = PairScorer(lowercase=not given.pop("cased", False), **common | given)
    check_outputs([output], scorer.files)
    return scorer


def _caveats(scores: "pd.DataFrame", static: bool) -> Iterable[str]:
    from lmgeom.encode.reading import ADVICE, MOSTLY_UNREADABLE, NO_KNOWN_WORD

    reasons = scores["reason"][scores["reason"] != ""].value_counts()
    for reason, count in reasons.items():
        yield f"{count:,} of {len(scores):,} pairs have no distance: {reason}"
    if unread := ((scores["unread"] > 0) & (scores["reason"] == "")).sum():
        what = "words with no vector, which were dropped" if static else "tokens that the model cannot read"
        yield f"{unread:,} of {len(scores):,} pairs hold {what}; see the column `unread`"
    if not static and (MOSTLY_UNREADABLE in reasons or NO_KNOWN_WORD in reasons):
        yield ADVICE
    if capped := (~scores["converged"]).sum():
        yield f"{capped:,} pairs reached the solver's step limit; see the column `converged`"


def _tell(message: str) -> None:
    print(message, file=sys.stderr)
