"""Loading a function or class from a user's own file."""

import hashlib
import sys
from importlib.util import module_from_spec, spec_from_file_location
from pathlib import Path
from typing import Any

from lmgeom.errors import InputError


def locate(reference: str) -> tuple[Path, str]:
    """The file and the name in "mine.py:overlap"."""
    file, _, name = reference.rpartition(":")
    path = Path(file).expanduser()
    if path.suffix != ".py" or not name.isidentifier():
        raise InputError(f"{reference!r} must be a Python file and a name in it, such as mine.py:overlap")
    if not path.is_file():
        raise InputError(f"{reference}: there is no file {path} (in {Path.cwd()})")
    return path, name


def load_object(reference: str) -> Any:
    path, name = locate(reference)
    source = path.read_bytes()
    # Named by its content, so that it shadows no library and an edit is seen.
    module_name = f"own_{hashlib.sha256(bytes(path.resolve()) + source).hexdigest()[:12]}"
    if module_name not in sys.modules:
        if str(path.resolve().parent) not in sys.path:
            sys.path.append(str(path.resolve().parent))  # for the modules beside it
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
