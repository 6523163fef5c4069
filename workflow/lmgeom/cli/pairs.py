"""The commands for sentence pairs."""

import json
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from lmgeom.cli.options import Columns, Device, Model, Output, Precision, Revision, emit, parse_columns
from lmgeom.cli.scorers import (
    METHODS,
    Alpha,
    Cased,
    Heads,
    Layer,
    Loss,
    Method,
    Options,
    Scorer,
    Vectors,
    given_choices,
    open_scorer,
    tell,
)
from lmgeom.errors import InputError
from lmgeom.outputs import check_outputs, write_output
from lmgeom.paraphrase import methods

if TYPE_CHECKING:
    import pandas as pd


app = typer.Typer()


@app.command()
def score(
    files: Annotated[
        list[Path],
        typer.Argument(
            help="A table (TSV, CSV, JSON Lines or Parquet) with sentence1 and sentence2; or a file "
            "with a text on each line, then one or more files of references. - is standard input."
        ),
    ],
    method: Method = None,
    model: Model = None,
    vectors: Vectors = None,
    scorer: Scorer = None,
    output: Output = None,
    mean: Annotated[bool, typer.Option("--mean", help="Write only the mean distance.")] = False,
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
    """Write the distance of each sentence pair, as TSV. With several references, that to the nearest."""
    from lmgeom.paraphrase.references import nearest_reference
    from lmgeom.readers.columns import free_name
    from lmgeom.readers.lines import source_name
    from lmgeom.readers.pairs import read_pairs
    from lmgeom.readers.parallel import read_parallel

    check_outputs([output], [*files, scorer, vectors])
    if len(files) == 1:
        table, place = read_pairs(files[0], labels=False, columns=parse_columns(columns)), "row"
    elif columns:
        raise InputError("--columns is for one table; parallel files have a text on each line")
    else:
        table, place = read_parallel(files), "line"
    choices = given_choices(
        option,
        method=method,
        heads=heads,
        alpha=alpha,
        loss=loss,
        layer=layer,
        revision=revision,
        cased=cased,
    )
    chosen = open_scorer(
        scorer, choices, output, model=model, vectors=vectors, device=device, precision=precision
    )
    tell(chosen.signature)
    scores = chosen.score_pairs(table, f"{' or '.join(map(str, map(source_name, files)))}, {place}")
    shown = table[["id", "sentence1", "sentence2"]].join(scores)
    for name in table.columns[4:]:
        shown[free_name(name, list(shown))] = table[name]
    if len(files) > 2:
        shown = nearest_reference(shown, len(files) - 1)
    distances, static = shown["distance"], chosen.recipe.vectors not in (None, "model")
    if mean and not distances.count():
        raise InputError(f"there is no mean, since {'; '.join(_caveats(shown, static))}")
    if mean:
        write_output(f"{distances.mean():.6g}\n".encode(), output)
    else:
        emit(shown, output)
    if distances.count():
        tell(f"mean distance {distances.mean():.4f} over {distances.count():,} pairs")
    for line in _caveats(shown, static):
        tell(line)


@app.command()
def fit(
    pairs: Annotated[
        list[Path], typer.Argument(help="As for `score`, with a label (0 or 1) or score column.")
    ],
    output: Annotated[
        Path, typer.Option("--output", "-o", readable=False, help="The JSON file to write, for --scorer.")
    ],
    method: Annotated[
        str | None, typer.Option(help=METHODS, show_default="fitted; wmd with --vectors")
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
    choices = given_choices(
        option,
        method=method,
        heads=heads,
        alpha=alpha,
        loss=loss,
        layer=layer,
        revision=revision,
        cased=cased,
    )
    choices.setdefault("method", "wmd" if vectors else "fitted")
    chosen = open_scorer(
        None, choices, output, model=model, vectors=vectors, device=device, precision=precision
    )
    chosen.fit_pairs(tables, seed).save(output)
    for line in (chosen.signature, *_figures(chosen.recipe.dev, tables)):
        tell(line)


@app.command()
def explain(
    sentence1: str,
    sentence2: str,
    output: Annotated[
        Path | None,
        typer.Option("--output", "-o", readable=False, help="Draw a picture: .pdf, .svg or .png."),
    ] = None,
    method: Annotated[str | None, typer.Option(help="general, anchored, wmd or wrd.")] = None,
    model: Model = None,
    scorer: Scorer = None,
    heads: Heads = None,
    revision: Revision = None,
    device: Device = "auto",
) -> None:
    """Show the words behind a distance: which match, and what each adds."""
    from lmgeom.report.alignment_text import alignment_text

    if output:
        from lmgeom.report.alignment import check_format, draw_alignment

        check_format(output)
    check_outputs([output], [scorer])
    choices = given_choices(None, method=method, heads=heads, revision=revision)
    chosen = open_scorer(scorer, choices, output, model=model, device=device)
    alignment = chosen.explain(sentence1, sentence2)
    tell(chosen.signature)
    if output:
        draw_alignment(alignment, output)
    print(f"{alignment.distance:.6g}" if output else alignment_text(alignment))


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


def _figures(dev: dict, tables: "dict[str, pd.DataFrame]") -> Iterable[str]:
    """How a fit did. The main figures are those of the first table."""
    from lmgeom.paraphrase.evaluation.ranking import Gold

    first, *others = tables
    line = f"{dev['metric']} {dev['value']:.4f} on {first if others else 'these pairs'}"
    held_out = dev["cross_validated"]
    yield line if held_out is None else f"{line}, and {held_out:.4f} on held-out folds"
    if "not_held_out" in dev:
        yield f"That figure is optimistic. No pairs could be held out, since {dev['not_held_out']}."
    for name in others:
        if (held_out := dev.get("sets", {}).get(name)) is not None:
            yield f"{Gold.of(tables[name], name).metric} {held_out:.4f} on held-out folds of {name}"
    if dev["unscored"]:
        yield f"{dev['unscored']:,} pairs have no distance and were left out"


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
