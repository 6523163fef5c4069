"""A comment reruns nothing, and a changed constant reruns what uses it."""

import ast
import shutil
import tokenize
from pathlib import Path

import grimp
import pytest

import lmgeom
from lmgeom.errors import InputError
from lmgeom.pipeline import fingerprints, imports
from lmgeom.pipeline.fingerprints import code
from lmgeom.pipeline.layout import PACKAGE, WORKFLOW
from lmgeom.pipeline.syntax import Syntax

SCRIPTS = sorted(file.stem for file in WORKFLOW.glob("scripts/*.py"))


def forget():
    for cached in (imports.syntax, imports.files_used, imports._used_by, fingerprints._data_first_seen):
        cached.cache_clear()


@pytest.fixture
def package(tmp_path, monkeypatch):
    """The folder that stands for the library's, with one empty script."""
    monkeypatch.setattr(imports, "PACKAGE", tmp_path / "lmgeom")
    monkeypatch.setattr(imports, "_LOGGING", tmp_path / "lmgeom/pipeline/job.py")
    monkeypatch.setattr(fingerprints, "WORKFLOW", tmp_path)
    write(tmp_path, {"scripts/empty.py": ""})
    return tmp_path / "lmgeom"


def write(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text, encoding="utf-8")


def test_comments_docstrings_and_a_new_version_in_every_module_change_no_digest(request, tmp_path):
    before = list(map(code, SCRIPTS))
    package = request.getfixturevalue("package")
    for name in ("lmgeom", "scripts"):
        skip = shutil.ignore_patterns("__pycache__")
        shutil.copytree(WORKFLOW / name, tmp_path / name, ignore=skip, dirs_exist_ok=True)
    for file in tmp_path.rglob("*.py"):
        source = file.read_text(encoding="utf-8").replace(f'"{lmgeom.__version__}"', '"99.0"')
        file.write_text(f'# A comment.\n\n"""More words."""\n{source}\n# Another.\n', encoding="utf-8")
    assert "99.0" in (package / "__init__.py").read_text()
    assert list(map(code, SCRIPTS)) == before


def with_another_constant(file):
    """The module's source with its last number raised, or else with a new one."""
    lines = file.read_bytes().splitlines(keepends=True)
    tokens = tokenize.tokenize(iter(lines).__next__)
    numbers = [token for token in tokens if token.type == tokenize.NUMBER and token.string.isdigit()]
    if not numbers:
        return file.read_text(encoding="utf-8") + "NEW = 1\n"
    (row, start), (_, end), line = numbers[-1].start, numbers[-1].end, numbers[-1].line
    lines[row - 1] = f"{line[:start]}{int(line[start:end]) + 1}{line[end:]}".encode()
    return b"".join(lines).decode()


def test_a_changed_constant_in_any_module_reaches_the_scripts_that_import_it(monkeypatch, tmp_path):
    """The import graph is import-linter's."""
    graph = grimp.build_graph("lmgeom", exclude_type_checking_imports=True, cache_dir=None)
    graph.remove_module("lmgeom.pipeline.job")
    expected = {}
    for script in SCRIPTS:
        lines = ast.walk(ast.parse((WORKFLOW / "scripts" / f"{script}.py").read_bytes()))
        direct = {line.module for line in lines if isinstance(line, ast.ImportFrom)} & graph.modules
        expected[script] = direct.union(*map(graph.find_upstream_modules, direct))
    before = {script: code(script) for script in SCRIPTS}
    for module in graph.modules:
        place = WORKFLOW.joinpath(*module.split("."))
        file = place / "__init__.py" if place.is_dir() else place.with_suffix(".py")
        users = {script for script in SCRIPTS if module in expected[script]}
        with monkeypatch.context() as patch:
            patch.setattr(imports.syntax(file), "digest", digest_of(tmp_path, with_another_constant(file)))
            assert all(code(script) != before[script] for script in users), module
    encoding = imports.files_used(WORKFLOW / "scripts/encode_pairs.py")
    assert not [file for file in encoding if file.is_relative_to(PACKAGE / "report")]


def test_every_data_file_of_the_library_counts():
    used = frozenset().union(*map(imports.files_used, PACKAGE.rglob("*.py")))
    data = {file for file in PACKAGE.rglob("*.*") if file.suffix not in (".py", ".pyc", ".typed")}
    assert data <= used


@pytest.mark.parametrize("name", lmgeom.__all__)
@pytest.mark.parametrize("form", ["from lmgeom import {}", "import lmgeom as lg\nlg.{}"])
def test_the_lazy_names_lead_to_their_homes(tmp_path, name, form):
    write(tmp_path, {"mine.py": form.format(name)})
    home = WORKFLOW.joinpath("lmgeom", *lmgeom._HOMES[name].split("."))
    assert {home.with_suffix(".py"), home / "__init__.py"} & imports.files_used(tmp_path / "mine.py")


@pytest.mark.parametrize(
    ("line", "counts"),
    [
        ("import lmgeom.b.target", True),
        ("import os, lmgeom.b.target as t", True),
        ("from lmgeom.b import (other,  # (a remark)\n target)", True),
        ("from lmgeom.b.target import *", True),
        ("from lmgeom.b import *", True),
        ("from ..b.target import X", True),
        ("from ..b import target", True),
        ("from . import relay", True),
        ("def f():\n    if True: from lmgeom.b.target import X", True),
        ("import_module('lmgeom.b.target')", True),
        ("importlib.import_module('..b.target', __package__)", True),
        ("importlib.import_module('.target', package='lmgeom.b')", True),
        ("if TYPE_CHECKING:\n    pass\nelse:\n    import lmgeom.b.target", True),
        ("if typing.TYPE_CHECKING:\n    from lmgeom.b.target import X", False),
        ("import_module(f'lmgeom.b.{name}')", False),
        ("'''\nfrom lmgeom.b.target import X\n'''", False),
        ("from lmgeom.b import other", False),
    ],
)
def test_each_form_of_import(package, line, counts):
    files = {"a/user.py": line, "a/relay.py": "import lmgeom.b.target", "b/other.py": ""}
    write(package, files | {"b/__init__.py": "__all__ = ['target']", "b/target.py": "X = 1"})
    before = code("empty", package / "a/user.py")
    write(package, {"b/target.py": "X = 2"})
    forget()
    assert (code("empty", package / "a/user.py") != before) == counts


def test_a_users_file_brings_its_own_modules_and_data_and_the_librarys(package, tmp_path):
    write(package, {"__init__.py": "", "a/__init__.py": "", "a/b.py": "", "unused.py": ""})
    own = {
        "mine.py": "import numpy, helpers.text\nfrom lmgeom.a.b import f\nPath(__file__).parent / 'stop.txt'",
        "helpers/text.py": "import util",
        "util.py": "",
        "stop.txt": "the",
    }
    write(tmp_path / "study", own | {"unused.py": "", "unused.txt": ""})
    assert imports.files_used(tmp_path / "study/mine.py") == {
        *(tmp_path / "study" / name for name in own),
        *(package / name for name in ("__init__.py", "a/__init__.py", "a/b.py")),
    }


def digest_of(folder: Path, source: str) -> str:
    write(folder, {"file.py": source})
    return Syntax(folder / "file.py").digest


def test_what_changes_behaviour_changes_the_digest(tmp_path):
    sources = ["x = 0", "x = 0.0", "x = False", "x = None", "x = ''", "x = b''", "x = 'y'", "x = y", "x = ()"]
    sources += ["x[1:]", "x[:1]", "{**a, b: c}", "{b: a, **c}", "f'{a}b'", "f'b{a}'", "f'{a!r}b'"]
    sources += ["if a:\n b\n c", "if a:\n b\nc", "def f(*, a=1, b): pass", "def f(*, a, b=1): pass"]
    assert len({digest_of(tmp_path, source) for source in sources}) == len(sources)


def test_the_digest_is_the_same_under_every_python(tmp_path):
    source = (
        "class A:\n  def f(self, x: int = 1):\n    return f'{x:>{x}} {{a}} {x=}' u'é' f'{x:}{x!r:.2f}\\n'"
    )
    assert digest_of(tmp_path, source)[:12] == "bbfa4caca61d"  # under 3.11 and 3.12


def test_a_file_that_is_not_python_is_named_with_its_line(tmp_path):
    with pytest.raises(InputError, match=r"file\.py is not valid Python.*line 2"):
        digest_of(tmp_path, "x = 1\ndef")
