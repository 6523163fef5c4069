"""Checking a run's config against the schema, and filling in its defaults."""

import copy
import difflib
from functools import cache
from pathlib import Path
from typing import Any

import jsonschema
import yaml

from lmgeom.errors import InputError
from lmgeom.paraphrase import methods
from lmgeom.pipeline.layout import WORKFLOW
from lmgeom.pipeline.pair_entries import sections


def load_schema(reference: str = "config.schema.yaml") -> dict:
    """The schema at "file" or "file#/key/key", with every reference in it replaced by its target."""
    file, _, pointer = reference.partition("#")
    schema = _parsed(file)
    for key in filter(None, pointer.split("/")):
        schema = schema[key]
    return _inline(schema)


@cache
def _parsed(file: str) -> dict:
    return yaml.safe_load((WORKFLOW / "schemas" / file).read_bytes())


def config_schema() -> dict:
    """With what the methods declare: their names, and a section for each one's options."""
    schema = load_schema()
    study = schema["properties"]["paraphrase"]["properties"]
    study["methods"]["items"] = {"enum": [kind.name for kind in methods.built_in() if not kind.baseline]}
    study |= sections()
    return schema


def _inline(node: Any) -> Any:
    if isinstance(node, list):
        return [_inline(item) for item in node]
    if not isinstance(node, dict):
        return node
    target = load_schema(node["$ref"]) if "$ref" in node else {}
    return target | {key: _inline(value) for key, value in node.items() if key != "$ref"}


def complete(config: dict) -> dict:
    """A checked copy of `config` with every default filled in and every model written out."""
    if config.get("format") == "lmgeom scorer":
        raise InputError("The config is a scorer file. Give it to `lmgeom score` as --scorer.")
    schema = config_schema()
    errors = jsonschema.Draft202012Validator(schema).iter_errors(config)
    if problems := sorted(map(_explain, errors)):
        raise InputError("The config is not valid:\n" + "\n".join(f"  {line}" for line in problems))
    settings = _with_defaults(copy.deepcopy(config), schema)
    if not (settings["paraphrase"] or settings["entities"]):
        raise InputError(
            "The config has neither a `paraphrase` nor an `entities` section. A --configfile stands alone; "
            "to change the default run, name both files: --configfile config.yaml changes.yaml"
        )
    settings["models"] = [_written_out(model) for model in settings["models"]]
    by_name(settings["models"], "models", key="label")
    return settings


def by_name(items: list[dict], setting: str, key: str = "name") -> dict[str, dict]:
    named = {item[key]: item for item in items}
    if len({name.casefold() for name in named}) < len(items):
        raise InputError(f"{setting}: two entries have the same {key}; give each a `{key}` of its own")
    return named


def _written_out(model: str | dict) -> dict:
    given = {"name": model} if isinstance(model, str) else model
    label = "".join(c if c.isalnum() or c in "._-" else "-" for c in Path(given["name"]).name)
    return {"revision": None, "label": label or "model"} | given


def _with_defaults(value: Any, schema: dict) -> Any:
    if isinstance(value, list):
        return [_with_defaults(item, schema.get("items", {})) for item in value]
    if isinstance(value, dict):
        for key, part in schema.get("properties", {}).items():
            if key in value or "default" in part:
                value[key] = _with_defaults(value.get(key, copy.deepcopy(part.get("default"))), part)
    return int(value) if isinstance(value, float) and "integer" in schema.get("type", ()) else value


def _explain(error: jsonschema.ValidationError) -> str:
    place = ".".join(map(str, error.absolute_path)) or "top level"
    schema: Any = error.schema
    if error.validator == "additionalProperties" and "properties" in schema:
        known = list(schema["properties"])
        notes = []
        for key in sorted(set(error.instance) - set(known), key=str):
            close = difflib.get_close_matches(str(key), known, n=1)
            hint = f"did you mean `{close[0]}`?" if close else f"the keys are {', '.join(known)}"
            notes.append(f"unknown key `{key}`; {hint}")
        return f"{place}: {' '.join(notes)}"
    if error.validator in ("oneOf", "anyOf", "pattern", "not") and "description" in schema:
        return f"{place}: {error.instance!r} is not valid. {schema['description'].strip()}"
    return f"{place}: {error.message}"
