"""`lmgeom nearest`."""

from contextlib import suppress
from pathlib import Path
from typing import Annotated

import typer

from lmgeom.cli.options import Device, Model, Output, Precision, Revision, emit
from lmgeom.cli.scorers import Cased, Method, Options, Scorer, Vectors, given_choices, open_scorer, tell
from lmgeom.outputs import check_outputs

app = typer.Typer()


@app.command()
def nearest(
    texts: Annotated[Path, typer.Argument(help="A file with a text on each line; - is standard input.")],
    queries: Annotated[
        Path | None, typer.Option(help="Find the nearest texts to these, not each text's nearest other.")
    ] = None,
    k: Annotated[int, typer.Option("-k", min=1, help="How many neighbours for each.")] = 1,
    method: Method = None,
    model: Model = None,
    vectors: Vectors = None,
    scorer: Scorer = None,
    output: Output = None,
    option: Options = None,
    cased: Cased = False,
    revision: Revision = None,
    device: Device = "auto",
    precision: Precision = "float32",
) -> None:
    """Find near-duplicates within a file, or the texts nearest to some queries, as TSV."""
    import numpy as np
    import pandas as pd

    from lmgeom.readers.parallel import read_texts, require_texts

    check_outputs([output], [texts, queries, scorer, vectors])
    known = read_texts(texts)
    asked = read_texts(queries) if queries and queries != texts else known
    require_texts(known, texts)
    require_texts(asked, queries or texts)
    choices = given_choices(option, method=method, revision=revision, cased=cased)
    chosen = open_scorer(
        scorer, choices, output, model=model, vectors=vectors, device=device, precision=precision
    )
    tell(chosen.signature)
    indices, distances = chosen.nearest(asked, known if queries else None, k)
    rows, ranks = np.nonzero(indices >= 0)
    found, distance = indices[rows, ranks], distances[rows, ranks]
    columns = {}
    with suppress(KeyError):  # a search keeps no terms, so only what follows from the distance is shown
        columns = chosen.recipe.method.columns({}, distance, chosen.recipe)
    table = {"query": rows + 1, "rank": ranks + 1, "neighbour": found + 1, "distance": distance}
    table |= {name: columns[name] for name in ("probability", "paraphrase") if name in columns}
    sides = {"sentence1": np.array(asked, object)[rows], "sentence2": np.array(known, object)[found]}
    emit(pd.DataFrame(table | sides), output)
    if lacking := len(asked) - len(set(rows.tolist())):
        tell(f"{lacking:,} of {len(asked):,} lines have no neighbour: they are blank, unreadable or alone")
