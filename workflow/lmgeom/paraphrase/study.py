"""The study's steps as the workflow runs them: files in, files out."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from lmgeom.encode.model import Model
from lmgeom.encode.reading import Unread
from lmgeom.encode.store import Store
from lmgeom.encode.tokens import Tokens
from lmgeom.files import StrPath, atomic, read_json
from lmgeom.paraphrase import methods, scorer_file
from lmgeom.paraphrase.fitting.dev import Dev
from lmgeom.paraphrase.fitting.selection import rate
from lmgeom.paraphrase.fitting.statistics import Statistics
from lmgeom.paraphrase.live import LiveModel
from lmgeom.paraphrase.method import HeadMethod, Method
from lmgeom.paraphrase.recipe import Recipe
from lmgeom.paraphrase.sentences import Sentences
from lmgeom.paraphrase.static import StaticVectors
from lmgeom.paraphrase.terms import Terms, concatenate

Files = Mapping[str, Any]


def open_split(files: Files, method: Method, encoder: dict | None = None) -> Sentences:
    """A split's pairs, with whichever of `tokens`, `store` and `static` a rule was given."""
    sentences = Sentences.of(pd.read_parquet(files["pairs"]), plain=method.plain_typography, both=True)
    sentences.model = Model.load(files["model"])
    if "tokens" in files:
        sentences.tokens = Tokens.load(files["tokens"])
        sentences.unread = Unread.from_dict(read_json(files["unread"]))
    if "store" in files:
        sentences.encodings = Store(files["store"])
    if encoder:
        sentences.live = LiveModel(sentences.model, **encoder, threads=None)
    if "static" in files:
        sentences.static = StaticVectors.load(files["static"])
    return sentences


def files_of(files: Files, split: str) -> dict[str, Any]:
    """The inputs named `<split>_…`, for a job that reads several splits."""
    return {key.removeprefix(f"{split}_"): path for key, path in files.items() if key.startswith(f"{split}_")}


def open_draft(files: Files, settings: dict) -> tuple[Recipe, Sentences]:
    """A method's draft on one split, with what `dev_statistics` observed for it."""
    method = methods.from_spec(settings["method"])
    sentences = open_split(files, method, settings.get("encoder"))
    draft = Recipe.draft(method, sentences.model, settings.get("heads"))
    if "statistics" in files:
        observed = read_json(files["statistics"])
        draft = replace(draft, statistics=Statistics.from_dict(observed), learnt=observed["learnt"])
    return draft, sentences


def open_recipe(files: Files, spec: dict, model: Model | None) -> Recipe:
    """The method as `select` saved it, if the job has a `scorer`, or else without a fit."""
    if "scorer" in files:
        return scorer_file.load(files["scorer"], spec["reference"])
    return Recipe.unfitted(methods.from_spec(spec), model)


def save_terms(terms: Terms, path: StrPath) -> None:
    with atomic(path) as file:
        np.savez(file, **terms)  # type: ignore[arg-type]


def load_terms(shards: list[str]) -> Terms:
    return concatenate([dict(np.load(shard)) for shard in shards])


def labelled(table: pd.DataFrame, names: dict) -> pd.DataFrame:
    """`table` behind the columns that say whose it is."""
    return table.assign(**names)[[*names, *table.columns]]


def choice(recipe: Recipe) -> pd.DataFrame:
    """One row: what was chosen, and how it did on dev."""
    record = {
        key: recipe.dev[key] for key in ("pairs", "unscored", "capped", "metric", "value", "cross_validated")
    }
    return pd.DataFrame([{"choice": recipe.choices(), **record}]).astype({"cross_validated": float})


def single_heads(dev: Dev | None) -> pd.DataFrame:
    """The dev metric of each candidate alone at each α."""
    rows = []
    if dev and isinstance(method := dev.draft.method, HeadMethod):
        for (head, alpha), value in np.ndenumerate(rate(method.grid(dev.terms, method.alphas), dev.gold)):
            layer, _, number = (candidate := dev.draft.heads[head]).partition("/")
            place = int(layer.partition("-")[0]), int(number) if number else None
            rows.append((*place, method.alphas[alpha], dev.gold.metric, value, candidate))
    table = pd.DataFrame(rows, columns=["layer", "head", "alpha", "metric", "value", "candidate"])
    return table.astype({"layer": int, "head": "Int64", "alpha": float, "value": float})
