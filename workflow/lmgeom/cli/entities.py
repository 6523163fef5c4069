"""`lmgeom cohesion`."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from lmgeom.cli.options import Device, Model, Output, Precision, Revision, emit, model_folder
from lmgeom.outputs import check_outputs

app = typer.Typer()


@app.command()
def cohesion(
    mentions: Annotated[
        Path, typer.Argument(help="A table of text, entity, optionally type, and start and end or mention.")
    ],
    layer: Annotated[str, typer.Option(help="The hidden state: from 0 (the embeddings), or last.")] = "last",
    min_size: Annotated[int, typer.Option(min=2, help="The fewest members of a cluster.")] = 10,
    metric: Annotated[str, typer.Option(help="euclidean or cosine.")] = "euclidean",
    strays: Annotated[
        Path | None, typer.Option(help="Write each stray's sentence, and the cluster that took it, here.")
    ] = None,
    titles: Annotated[
        bool, typer.Option("--titles", help="Also measure with each mention replaced by its entity's name.")
    ] = False,
    twice: Annotated[
        bool, typer.Option("--twice", help="Give each sentence twice, so that a decoder sees all of it.")
    ] = False,
    seed: Annotated[int, typer.Option(min=0, help="Of the size-matched draws.")] = 0,
    model: Model = None,
    revision: Revision = None,
    device: Device = "auto",
    precision: Precision = "float32",
    output: Output = None,
) -> None:
    """Measure how cleanly each entity's mentions cluster, beside ordinary words."""
    check_outputs([output or "-", strays], [mentions, model_folder(model)])

    from lmgeom.encode.model import DEFAULT_MODEL
    from lmgeom.entities.mentions import mention_cohesion

    result = mention_cohesion(
        mentions,
        model or DEFAULT_MODEL,
        layer=int(layer) if layer.isdecimal() else layer,
        min_size=min_size,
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
