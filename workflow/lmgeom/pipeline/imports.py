"""Which files a piece of Python code runs and reads."""

import os
from collections.abc import Iterator
from functools import cache
from pathlib import Path

from lmgeom.pipeline.layout import PACKAGE
from lmgeom.pipeline.syntax import Syntax

_LOGGING = PACKAGE / "pipeline" / "job.py"  # no result depends on it

syntax = cache(Syntax)


@cache
def files_used(entry: Path) -> frozenset[Path]:
    """`entry`, the modules of lmgeom and beside `entry` that it imports, directly or not, and their data.

    An import by a computed name is not followed, so a registry does not depend on all that it lists.
    """
    found, waiting = set(), [entry]
    if entry.is_relative_to(PACKAGE):
        waiting += _modules(PACKAGE.parent, entry.parent.relative_to(PACKAGE.parent).parts)
    while waiting:
        file = waiting.pop()
        if file not in found and file != _LOGGING:
            found.add(file)
            if file == entry or file.suffix == ".py":
                waiting += _used_by(file, None if file.is_relative_to(PACKAGE) else entry.parent)
    return frozenset(found)


@cache
def _used_by(file: Path, home: Path | None) -> list[Path]:
    code = syntax(file)
    used = [module for name in code.imports for module in _imported(name, file, home)]
    for name in code.plain_imports:
        for module in _imported(name, file, home):
            used += [module, *_lazily_imported(module, code.words, home)]
    return [*used, *_data(file)]


def _imported(name: str, file: Path, home: Path | None) -> Iterator[Path]:
    """What importing `name` in `file` runs. Modules outside lmgeom are looked for in `home`."""
    parts = name.lstrip(".").split(".")
    if level := len(name) - len(name.lstrip(".")):
        package = file.parents[min(level, len(file.parents)) - 1]
        root, parts = package.parent, [package.name, *parts]
    elif parts[0] == PACKAGE.name:
        root = PACKAGE.parent
    elif home:
        root = home
    else:
        return
    yield from _modules(root, parts)
    *package_parts, last = parts
    if (start := root.joinpath(*package_parts, "__init__.py")).is_file() and package_parts:
        names = {*syntax(start).declared, *syntax(start).words} if last == "*" else {last}
        yield from _lazily_imported(start, names, home)
        for name in filter(str.isidentifier, names - {last}):  # `*` imports the modules in `__all__`
            yield from _modules(start.parent, [name])


def _modules(root: Path, parts: list[str] | tuple[str, ...]) -> Iterator[Path]:
    for part in parts:
        root = root / part
        yield from filter(os.path.isfile, (root / "__init__.py", root.parent / f"{part}.py"))


def _lazily_imported(module: Path, names: set[str], home: Path | None) -> Iterator[Path]:
    """A package that imports its names on first use declares their homes to type checkers."""
    if module.name == "__init__.py":
        declared = syntax(module).declared
        for name in names & declared.keys():
            yield from _imported(declared[name], module, home)


def _data(file: Path) -> Iterator[Path]:
    """What a module that uses `__file__` names beside itself, as in `Path(__file__).with_name("x")`."""
    for word in syntax(file).words if syntax(file).uses_own_path else ():
        place = file.parent / word
        if word.strip("./") and not os.path.isabs(word) and os.path.exists(place):
            for path in place.iterdir() if place.is_dir() else [place]:
                if path.is_file() and path.suffix != ".py" and not path.name.startswith("."):
                    yield path
