"""The registry: `methods/<name>.py` holds the method called `name`, and nothing else has to list it."""

import inspect
import os
import pkgutil
from functools import cache
from importlib import import_module
from pathlib import Path

from lmgeom.errors import InputError
from lmgeom.paraphrase.method import REGISTRY, Method
from lmgeom.paraphrase.own import load_object


@cache
def names() -> list[str]:
    return [module.name for module in pkgutil.iter_modules(__path__)]


def find(method: str | type[Method]) -> type[Method]:
    """The class for a built-in method's name, or for a user's "file.py:Class"."""
    found: object = method
    if isinstance(method, str) and ":" in method:
        found = load_object(method)
    elif isinstance(method, str) and method in names():
        module = import_module(f"{__name__}.{method}")
        own = [x for x in vars(module).values() if _is_method(x) and x.__module__ == module.__name__]
        found = own[-1] if own else None
    if not _is_method(found):
        raise InputError(
            f"method must be one of {', '.join(names())}, or file.py:Class for a subclass of lmgeom.Method, "
            f"not {method!r}"
        )
    return found  # type: ignore[return-value]


def built_in() -> list[type[Method]]:
    return list(map(find, names()))


def to_spec(method: Method) -> dict:
    """As JSON, from which `from_spec` makes it again in a job."""
    own = f"{os.path.relpath(file_of(method))}:{type(method).__name__}"
    reference = method.name if is_built_in(method) else own
    return {"reference": reference, "static": method.static, "options": method.options}


def from_spec(spec: dict) -> Method:
    return find(spec["reference"]).define(static=spec["static"], **spec["options"])


def is_built_in(method: Method) -> bool:
    return type(method).__module__.rpartition(".")[0] == REGISTRY


def file_of(method: Method) -> Path:
    return Path(inspect.getfile(type(method)))


def _is_method(thing: object) -> bool:
    return isinstance(thing, type) and issubclass(thing, Method)
