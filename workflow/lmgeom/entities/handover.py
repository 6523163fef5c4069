"""A corpus's mentions with their vectors, for a user's own analyses."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from lmgeom.encode.forward import Encoder
from lmgeom.encode.model import DEFAULT_MODEL, Model
from lmgeom.encode.pooled import pool
from lmgeom.encode.spans import SpanSubwords
from lmgeom.encode.tokens import Tokenizer
from lmgeom.entities.corpus.opening import Paths, open_corpus
from lmgeom.entities.sample.drawing import Sampling, choose_links
from lmgeom.entities.vectors.tokenizing import unreadable
from lmgeom.errors import InputError
from lmgeom.files import StrPath
from lmgeom.readers.expressions import MEASURED


def mention_vectors(
    path: Paths,
    model: StrPath = DEFAULT_MODEL,
    layer: int | str | Sequence[int | str] = "last",
    *,
    min_size: int = 1,
    max_entities: int | None = None,
    max_mentions: int | None = None,
    max_per_name: int | None = None,
    types: Paths | None = None,
    expressions: Sequence[str] = MEASURED,
    twice: bool = False,
    seed: int = 0,
    revision: str | None = None,
    device: str = "auto",
    precision: str = "float32",
) -> tuple[pd.DataFrame, np.ndarray]:
    """A table with a row a mention, in the corpus's order, and a float32 array with a row for each.

    The table has `text`, `start`, `end`, `mention`, `entity`, `type`, `expression`, `subwords` and `problem`,
    which says why a vector is NaN; `attrs["dropped"]` counts what has no row. The array is (mentions, width)
    or, if `layer` is a list or "all", (mentions, layers, width). Other arguments are as in
    `mention_cohesion`, but by default every mention is encoded, even of a dump.
    """
    sampling = Sampling(
        min_size, max_entities, max_mentions, seed=seed, max_per_name=max_per_name, expressions=expressions
    )
    table = _mentions(path, types, sampling)
    found = Model.fetch(model, revision)
    states = _hidden_states(found, layer)
    codes, texts = pd.factorize(table["text"])
    places = np.column_stack([codes, table["start"], table["end"]])
    spans = SpanSubwords(Tokenizer(found), texts.tolist(), places, twice)
    problems = unreadable(spans)
    table["subwords"], table["problem"] = spans.subwords, np.select([*problems.values()], [*problems], "")
    if not len(readable := np.flatnonzero(table["problem"] == "")):
        raise InputError(f"{found.name} can read no mention ({table['problem'][0]}). Use another model.")
    vectors = np.empty(0, np.float32)
    for rows, means in pool(Encoder(found, device, precision), spans.inputs(readable), sorted(set(states))):
        batch = np.stack([means[state] for state in states], axis=1)
        if not vectors.size:
            vectors = np.full((len(table), *batch.shape[1:]), np.nan, np.float32)
        vectors[readable[rows]] = batch
    return table, vectors[:, 0] if np.ndim(layer) == 0 and layer != "all" else vectors


def _mentions(path: Paths, types: Paths | None, sampling: Sampling) -> pd.DataFrame:
    with open_corpus(path, types) as (corpus, catalogue, dropped):
        links, kinds = choose_links(corpus, sampling, dropped, catalogue)
    links = links[links["chosen"]].reset_index(drop=True)
    table = links[["text", "start", "end"]].astype({"start": int, "end": int})
    table["mention"] = [text[start:end] for text, start, end in table.to_numpy()]
    table["entity"], table["type"] = (
        links["entity"].tolist(),
        [kinds.get(name, "") for name in links["entity"]],
    )
    table["expression"] = links["expression"]
    del dropped["mention: duplicate"]  # each keeps its row
    table.attrs["dropped"] = dict(sorted((+dropped).items()))
    return table


def _hidden_states(model: Model, layer: int | str | Sequence[int | str]) -> list[int]:
    if isinstance(layer, str) and layer == "all":
        return list(range(model.layers + 1))
    if not len(asked := np.atleast_1d(np.array(layer, object))):
        raise InputError("layer is an empty list. Name at least one hidden state.")
    return [model.hidden_state(int(one) if isinstance(one, np.integer) else one, "layer") for one in asked]
