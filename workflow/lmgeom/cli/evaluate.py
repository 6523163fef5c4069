"""The command for distances that a user already has."""

from pathlib import Path
from typing import Annotated

import typer

from lmgeom.cli.options import Columns, Output, emit, parse_columns
from lmgeom.outputs import check_outputs

app = typer.Typer()


@app.command()
def evaluate(
    scored: Annotated[
        Path,
        typer.Argument(
            help="Pairs with a label or score, and a column for each method; - is standard input."
        ),
    ],
    distance: Annotated[
        list[str] | None,
        typer.Option(
            help="A column in which lower is closer. Repeat it for more.", show_default="the numeric ones"
        ),
    ] = None,
    higher_is_closer: Annotated[
        list[str] | None, typer.Option(help="A column of similarities. Repeat it for more.")
    ] = None,
    dev: Annotated[
        Path | None,
        typer.Option(help="A file like SCORED, on which to choose thresholds for accuracy and F1."),
    ] = None,
    comparisons: Annotated[
        Path | None, typer.Option(readable=False, help="Write a paired test for every two methods here.")
    ] = None,
    output: Output = None,
    columns: Columns = None,
    resamples: Annotated[int, typer.Option(min=10, max=100_000, help="Behind each interval.")] = 1000,
    seed: Annotated[int, typer.Option(min=0, help="Of the resamples.")] = 0,
) -> None:
    """Write each method's metrics with their 95% intervals, as TSV."""
    check_outputs([output or "-", comparisons], [scored, dev])
    from lmgeom.paraphrase.evaluation.scored_file import read_benchmark, remarks

    benchmark = read_benchmark(
        scored,
        distances=distance or (),
        similarities=higher_is_closer or (),
        dev=dev,
        columns=parse_columns(columns),
        resamples=resamples,
        seed=seed,
    )
    emit(benchmark.breakdown(), output)
    if comparisons:
        emit(benchmark.comparisons(benchmark.methods), comparisons)
    for line in remarks(benchmark):
        typer.echo(line, err=True)
