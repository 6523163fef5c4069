"""`lmgeom cohesion`."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from lmgeom.cli.options import Device, Model, Output, Precision, Revision, emit, model_folder
from lmgeom.outputs import check_outputs
from lmgeom.readers.expressions import MEASURED

app = typer.Typer()


@app.command()
def cohesion(
    mentions: Annotated[
        list[Path],
        typer.Argument(
            help="One file or several: CoNLL-U, NIF, JSON Lines with span lists, a Wikipedia dump, or a "
            "table of text, entity, optionally type, and start and end or mention."
        ),
    ],
    layer: Annotated[str, typer.Option(help="The hidden state: from 0 (the embeddings), or last.")] = "last",
    min_size: Annotated[int, typer.Option(min=2, help="The fewest members of a cluster.")] = 10,
    max_entities: Annotated[
        int | None, typer.Option(min=1, help="Draw so many entities.", show_default="all; of a dump, 200")
    ] = None,
    max_mentions: Annotated[
        int | None, typer.Option(min=2, help="Draw so many of each.", show_default="all; of a dump, 20")
    ] = None,
    max_per_name: Annotated[
        int | None, typer.Option(min=1, help="Keep so many of an entity's mentions that are spelt alike.")
    ] = None,
    types: Annotated[
        Path | None, typer.Option(help="A table of entity and type. Only its entities are measured.")
    ] = None,
    expressions: Annotated[
        str, typer.Option(help="The kinds of mention to measure, of name, description, pronoun and date.")
    ] = ",".join(MEASURED),
    metric: Annotated[str, typer.Option(help="euclidean, cosine or standardised.")] = "euclidean",
    strays: Annotated[
        Path | None, typer.Option(help="Write each stray's sentence, and the cluster that took it, here.")
    ] = None,
    titles: Annotated[
        bool, typer.Option("--titles", help="Also measure with each mention replaced by its entity's name.")
    ] = False,
    twice: Annotated[
        bool, typer.Option("--twice", help="Give each sentence twice, so that a decoder sees all of it.")
    ] = False,
    seed: Annotated[int, typer.Option(min=0, help="Of the sample and the size-matched draws.")] = 0,
    model: Model = None,
    revision: Revision = None,
    device: Device = "auto",
    precision: Precision = "float32",
    output: Output = None,
) -> None:
    """Measure how cleanly each entity's mentions cluster, beside ordinary words."""
    check_outputs([output or "-", strays], [*mentions, types, model_folder(model)])

    from lmgeom.encode.model import DEFAULT_MODEL
    from lmgeom.entities.mentions import mention_cohesion
    from lmgeom.report.views.entities.findings import findings
    from lmgeom.report.views.entities.results import EntityResults

    result = mention_cohesion(
        mentions,
        model or DEFAULT_MODEL,
        layer=int(layer) if layer.isdecimal() else layer,
        min_size=min_size,
        max_entities=max_entities,
        max_mentions=max_mentions,
        max_per_name=max_per_name,
        types=types,
        expressions=expressions.replace(",", " ").split(),
        metric=metric,
        titles=titles,
        twice=twice,
        seed=seed,
        revision=revision,
        device=device,
        precision=precision,
    )
    emit(result.clusters, output)
    if strays:
        emit(result.strays, strays)
    for reason, count in result.dropped.items():
        print(f"left out {count:,} × {reason}", file=sys.stderr)
    if unknown := result.clusters["unknown"].sum():
        print(f"{unknown:,} members hold characters that the model's vocabulary lacks", file=sys.stderr)
    if windowed := result.clusters["windowed"].sum():
        print(f"{windowed:,} members were read in a window of a text too long for the model", file=sys.stderr)
    results = EntityResults(result.tables)
    print(f"\n{results.setting}:", *findings(results, {}), sep="\n- ", file=sys.stderr)
