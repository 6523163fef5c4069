"""Loading a function or class from a user's own file."""

import hashlib
import os
import re
import sys
from importlib.util import module_from_spec, spec_from_file_location
from pathlib import Path
from typing import Any

from lmgeom.errors import InputError

_folders: set[str] = set()  # of the files loaded so far


def locate(reference: str) -> tuple[Path, str]:
    """The file and the name in "mine.py:overlap"."""
    file, _, name = reference.rpartition(":")
    path = Path(file).expanduser()
    if path.suffix != ".py" or not name.isidentifier():
        raise InputError(f"{reference!r} must be a Python file and a name in it, such as mine.py:overlap")
    if not path.is_file():
        raise InputError(f"{reference}: there is no file {path} (in {Path.cwd()})")
    if not re.search(rf"\b{name}\b|import \*", path.read_text(errors="replace")):  # without running it
        raise InputError(f"{path} defines no {name}")
    return path, name


def files_beside(path: Path) -> list[Path]:
    """The modules in this file's folder that have been imported."""
    return list(_modules_in({str(path.resolve().parent)}).values())


def _modules_in(folders: set[str]) -> dict[str, Path]:
    files = {name: vars(module).get("__file__") for name, module in list(sys.modules.items()) if module}
    return {name: Path(file) for name, file in files.items() if file and os.path.dirname(file) in folders}


def _import_from(folder: Path) -> None:
    """Let a file import the modules beside it, and not those of the same name beside an earlier one."""
    for name in _modules_in(_folders - {str(folder)}):
        if (folder / f"{name}.py").is_file():
            del sys.modules[name]
    _folders.add(str(folder))
    # After the libraries, which a user's file of the same name must not shadow.
    sys.path[:] = [*(x for x in sys.path if x not in _folders), str(folder), *(_folders - {str(folder)})]


def load_object(reference: str) -> Any:
    path, name = locate(reference)
    source = path.read_bytes()
    # Named by its content, so that it shadows no library and an edit is seen.
    module_name = f"own_{hashlib.sha256(bytes(path.resolve()) + source).hexdigest()[:12]}"
    if module_name not in sys.modules:
        _import_from(path.resolve().parent)
        spec = spec_from_file_location(module_name, path)
        assert spec is not None
        module = sys.modules[module_name] = module_from_spec(spec)  # dataclasses look their module up
        try:
            # Python's cached bytecode would miss an edit that keeps the size and the second.
            exec(compile(source, path, "exec"), vars(module))
        except BaseException:
            del sys.modules[module_name]
            raise
    if not hasattr(sys.modules[module_name], name):
        raise InputError(f"{path} defines no {name}")
    return getattr(sys.modules[module_name], name)
