"""The manual's commands and snippets run, its links lead somewhere, and its generated parts are current."""

import bz2
import re
import runpy
import subprocess
import sys
from pathlib import Path

import pytest
import yaml

from lmgeom.pipeline.config import complete
from tiny import ROOT

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
BIN = Path(sys.executable).parent
DUMP = b"""<mediawiki><siteinfo><namespaces/></siteinfo><page><title>Seine</title><ns>0</ns>
<revision><text>The river flows through [[Paris]] to the sea.</text></revision></page></mediawiki>"""
# Whole runs and installs have tests of their own; here they are only planned.
PRELUDE = f"""
set -euo pipefail
snakemake() {{ "{BIN}/snakemake" "$@" --dry-run; }}
lmgeom() {{ if [ "$1" = run ]; then "{BIN}/lmgeom" "$@" --dry-run; else "{BIN}/lmgeom" "$@"; fi; }}
make() {{ command make --dry-run "$@"; }}
pip() {{ :; }}
source() {{ :; }}
"""


def blocks(page, language):
    return re.findall(
        rf"^```{language}\n(.*?)^```", page.read_text(encoding="utf-8"), re.DOTALL | re.MULTILINE
    )


def pages_with(language):
    return pytest.mark.parametrize(
        "page", [page for page in PAGES if blocks(page, language)], ids=lambda page: page.name
    )


@pytest.fixture
def checkout(tmp_path, monkeypatch):
    for entry in ROOT.iterdir():
        if entry.name not in ("results", "data") and not entry.name.startswith("."):
            (tmp_path / entry.name).symlink_to(entry)
    monkeypatch.chdir(tmp_path)


@pages_with("sh")
def test_commands(page, checkout, request):
    if any("benchmarks/configs" in block for block in blocks(page, "sh")):
        Path("data").symlink_to(request.getfixturevalue("real_data"))
    script = "".join(blocks(page, "sh"))
    local = re.sub(r" --use-conda| --profile \S+", "", script)  # `make test-cluster` has these
    result = subprocess.run(["bash", "-xc", PRELUDE + local], capture_output=True, text=True)
    assert result.returncode == 0, f"{result.stdout[-2000:]}\n{result.stderr[-2000:]}"


@pages_with("python")
def test_snippets(page, checkout, capsys):
    Path("pages-articles.xml.bz2").write_bytes(bz2.compress(DUMP))
    for block in blocks(page, "python"):
        exec(block, {"__name__": "__main__"})
        assert capsys.readouterr().out, block


@pages_with("yaml")
def test_config_fragments(page):
    default = yaml.safe_load((ROOT / "config.yaml").read_text(encoding="utf-8"))
    for block in blocks(page, "yaml"):
        assert complete(default | yaml.safe_load(block))["name"]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links(page):
    for file, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text(encoding="utf-8")):
        target = page.parent / file if file else page
        assert target.exists()
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text(encoding="utf-8"), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", text.lower()).replace(" ", "-") for text in headings]


def test_generated_parts_are_current():
    for page, text in runpy.run_path(str(ROOT / "docs" / "generate.py"))["pages"]().items():
        assert page.read_text(encoding="utf-8") == text, "run `python docs/generate.py`"
