"""A recipe as a JSON file, and reading the versions that earlier releases wrote."""

import json
import os
from contextlib import suppress
from dataclasses import asdict
from pathlib import Path
from typing import Any

from lmgeom.encode.identity import Identity
from lmgeom.encode.model import Model
from lmgeom.errors import InputError
from lmgeom.files import StrPath
from lmgeom.outputs import write_output
from lmgeom.paraphrase import methods
from lmgeom.paraphrase.fitting.statistics import Statistics
from lmgeom.paraphrase.fitting.unrelated import Floor
from lmgeom.paraphrase.method import Method
from lmgeom.paraphrase.options import schemas
from lmgeom.paraphrase.recipe import Recipe
from lmgeom.paraphrase.word_source import MODEL_TABLE
from lmgeom.readers.compressed import read_bytes
from lmgeom.readers.kinds import reads

FORMAT, VERSION = "lmgeom scorer", 2


def save(recipe: Recipe, path: StrPath) -> None:
    method = recipe.method
    fields = {"format": FORMAT, "version": VERSION, **vars(recipe)} | {
        "method": {
            "name": method.name,
            "built_in": methods.is_built_in(method),
            "static": method.static,
            "options": method.options,
        },
        "identity": recipe.identity and recipe.identity.to_dict(),
        "floor": recipe.floor and asdict(recipe.floor),
        "statistics": recipe.statistics.to_dict(),
    }
    # So that a project that is copied or moved finds its own.
    local = {
        "model": not recipe.revision and recipe.model,
        "vectors": recipe.vectors != MODEL_TABLE and recipe.vectors,
    }
    fields["beside"] = {
        key: os.path.relpath(Path(place).expanduser(), Path(path).parent)
        for key, place in local.items()
        if place
    }
    lines = (
        f" {json.dumps(k)}: {json.dumps(v, ensure_ascii=False, allow_nan=False, default=_plain)}"
        for k, v in fields.items()
    )
    write_output(("{\n" + ",\n".join(lines) + "\n}\n").encode(), Path(path))


def _plain(value: Any) -> Any:
    return value.tolist()  # a method may keep NumPy's arrays and numbers in `learnt`


@reads("scorer")
def load(path: StrPath, method: str | type[Method] | None = None) -> Recipe:
    """A file never names code to run, so a user's own `method` must be given with it."""
    given = None if method is None else methods.find(method)
    try:
        fields = json.loads(read_bytes(path))
        if fields.pop("format") != FORMAT:
            raise ValueError("its format is something else")
        version = fields.pop("version")
        if version > VERSION:
            raise ValueError(f"it has version {version}, and this lmgeom reads up to {VERSION}: upgrade")
        if version == 1:
            fields = _from_version_1(fields)
        for key, place in fields.pop("beside", {}).items():
            if (Path(path).parent / place).exists():
                fields[key] = os.path.abspath(Path(path).parent / place)
        stored = fields["method"]
        kind = (
            methods.find(stored["name"])
            if stored["built_in"] and stored["name"] in methods.names()
            else given
        )
        recipe = _recipe(kind, fields) if kind and kind.name == stored["name"] else None
    except (OSError, ValueError, LookupError, TypeError, AttributeError, RecursionError) as error:
        raise InputError(f"{path} is not a scorer file as `lmgeom fit` writes them ({error})") from error
    if recipe is None:
        raise InputError(
            f"{path} was fitted with the method {stored['name']!r}, which is not built in. "
            "Name its class too, as in --method mine.py:Mine."
        )
    if given and stored["name"] not in (given.name, given.without_fit().name):
        raise InputError(f"{path} was fitted with the method {stored['name']}, not {given.name}")
    return recipe


def model_for(recipe: Recipe, path: StrPath, offered: StrPath | None) -> tuple[StrPath | None, str | None]:
    """The name and revision to fetch: the file's own, unless a folder is `offered` in its place."""
    if offered is not None and Path(offered).expanduser().is_dir():
        return offered, None
    if offered and str(offered).split("/")[-1] != (recipe.model or "").split("/")[-1]:
        if recipe.identity is None or recipe.revision:
            raise InputError(
                f"{path} was fitted for {recipe.model}, not {offered}; fit a scorer for that model"
            )
        return offered, None  # the folder may have been a copy of that model
    if recipe.model and not recipe.revision and not offered and not Path(recipe.model).expanduser().is_dir():
        raise InputError(f"{path} was fitted for the model in {recipe.model}; give its new place as --model")
    return offered if offered and not recipe.revision else recipe.model, recipe.revision


def check_model(recipe: Recipe, path: StrPath, model: Model) -> None:
    """A file of version 1 has no identity, but the model that it names may still be at hand."""
    identity = recipe.identity
    if identity is None and recipe.model and recipe.model != model.name:
        with suppress(InputError):
            if recipe.revision or Path(recipe.model).is_dir():
                identity = Model.fetch(recipe.model, recipe.revision).identity
    if identity:
        identity.check(model.identity, model.name, str(path))


def _recipe(kind: type[Method], fields: dict) -> Recipe:
    parsed: dict = {
        "method": kind.define(static=fields["method"]["static"], **fields["method"]["options"]),
        "identity": fields["identity"] and Identity.from_dict(fields["identity"]),
        "heads": tuple(map(str, fields["heads"])),
        "alphas": tuple(map(float, fields["alphas"])),
        "floor": fields["floor"] and Floor(**{key: float(value) for key, value in fields["floor"].items()}),
        "statistics": Statistics.from_dict(fields["statistics"]),
    }
    recipe = Recipe(**fields | parsed)
    recipe.method.check(recipe)
    return recipe


def _from_version_1(fields: dict) -> dict:
    """It listed a method's measures, each with every option, and knew a model by its name alone."""
    old = fields["method"]
    if old["name"] not in methods.names():
        raise ValueError(f"there is no method {old['name']!r}")
    known = schemas(methods.find(old["name"]))
    first, last = old["measures"][0], old["measures"][-1]
    options = first | old | {"loss": last["loss"], "pooling": "mean"}
    method = {
        "name": old["name"],
        "built_in": True,
        "static": first["static"],
        "options": {option: value for option, value in options.items() if option in known},
    }
    learnt = fields.pop("linear") or {}
    return fields | {"method": method, "identity": None, "floor": None, "learnt": learnt}
