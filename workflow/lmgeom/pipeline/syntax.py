"""What a Python file says, read from its syntax tree without running it."""

import ast
import hashlib
from pathlib import Path
from typing import Any

from lmgeom.checksums import Stamp
from lmgeom.errors import InputError


class Syntax:
    """Module names are dotted, and keep the leading dots of a relative import."""

    def __init__(self, file: Path) -> None:
        self.stamp = Stamp.of(file)
        self.imports: set[str] = set()  # `from a import b` gives "a.b", be `b` a module or not
        self.plain_imports: set[str] = set()  # whose attributes the code may use
        self.declared: dict[str, str] = {}  # name -> module, of the imports that only type checkers make
        self.words: set[str] = set()  # every attribute's name and string literal
        self.uses_own_path = False
        self._ignore_version = file.parts[-2:] == ("lmgeom", "__init__.py")
        try:
            tree = ast.parse(file.read_bytes(), str(file))
        except (SyntaxError, ValueError) as error:
            raise InputError(f"{file} is not valid Python: {error}") from error
        # The same for any comments, docstrings and layout, and under any version of Python.
        self.digest = hashlib.sha256(ascii(self._essence(tree)).encode()).hexdigest()

    def _essence(self, node: Any) -> Any:
        if isinstance(node, list):
            return [essence for item in node if (essence := self._essence(item)) is not None]
        if not isinstance(node, ast.AST):
            return "None" if node is None else node
        if isinstance(node, ast.Name):
            self.uses_own_path |= node.id == "__file__"
            return node.id
        if isinstance(node, ast.Constant):
            if isinstance(node.value, str):
                self.words.add(node.value)
            return (node.value,)
        if isinstance(node, ast.If) and ast.unparse(node.test).rpartition(".")[2] == "TYPE_CHECKING":
            for line in node.body:
                if isinstance(line, ast.ImportFrom):
                    self.declared |= {name.asname or name.name: _module(line) for name in line.names}
            return self._essence(node.orelse) or None
        if self._has_no_effect(node):
            return None
        if isinstance(node, ast.JoinedStr):
            node.values = _joined(node.values)
        self._note(node)
        # New versions of Python add fields, which are empty in code that the old ones could read.
        fields = [(name, self._essence(value)) for name, value in ast.iter_fields(node) if value]
        return type(node).__name__, [field for field in fields if field[1] != []]

    def _has_no_effect(self, node: ast.AST) -> bool:
        match node:
            case ast.Pass() | ast.Expr(value=ast.Constant()):
                return True
            case ast.Assign(targets=[ast.Name(id="__version__")]):
                return self._ignore_version
        return False

    def _note(self, node: ast.AST) -> None:
        match node:
            case ast.Attribute():
                self.words.add(node.attr)
            case ast.Call(
                func=ast.Name(id="import_module" | "__import__") | ast.Attribute(attr="import_module")
            ):
                self._note_import_call(node)
            case ast.Import():
                self.plain_imports.update(name.name for name in node.names)
            case ast.ImportFrom():
                prefix = _module(node) + ("." if node.module else "")
                self.imports.update(prefix + name.name for name in node.names)

    def _note_import_call(self, call: ast.Call) -> None:
        given = dict(zip(("name", "package"), call.args, strict=False))
        given |= {str(keyword.arg): keyword.value for keyword in call.keywords}
        match given.get("name"), given.get("package"):
            case ast.Constant(value=str(name)), ast.Constant(value=str(package)) if name.startswith("."):
                rest = name.lstrip(".")
                self.plain_imports.add(f"{package.rsplit('.', len(name) - len(rest) - 1)[0]}.{rest}")
            case ast.Constant(value=str(name)), _:
                self.plain_imports.add(name)


def _module(line: ast.ImportFrom) -> str:
    return "." * line.level + (line.module or "")


def _joined(parts: list[ast.expr]) -> list[ast.expr]:
    """An f-string's parts. Python 3.12 cuts the text between its fields in other places than 3.11."""
    joined: list[ast.expr] = []
    for part in parts:
        match joined[-1:], part:
            case [ast.Constant(value=str(before))], ast.Constant(value=str(text)):
                joined[-1] = ast.Constant(before + text)
            case _, ast.Constant(value=""):
                pass
            case _:
                joined.append(part)
    return joined
