"""Rewrites the parts of the manual that follow from the workflow: `python docs/generate.py`."""

import json
import re
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

from lmgeom.paraphrase.options import in_words
from lmgeom.pipeline.config import config_schema, load_schema
from lmgeom.pipeline.layout import SNAKEFILE
from lmgeom.pipeline.pair_entries import sections as method_sections

DOCS = Path(__file__).parent


def rows(schema: dict, prefix: str = "") -> Iterator[str]:
    for key, part in schema.get("properties", {}).items():
        choices = part.get("enum") or part.get("items", {}).get("enum")
        default = f"`{json.dumps(part['default'])}`" if part.get("default") not in (None, {}) else ""
        meaning = part.get("description", "").strip()
        if choices:
            meaning += f" Values: {', '.join(f'`{choice}`' for choice in choices)}."
        source = "url" in part.get("items", part).get("properties", {})
        meaning += " See [sources](#sources)." * source
        default = "required" if key in schema.get("required", ()) else default
        yield f"| `{prefix}{key}` | {default} | {meaning.strip()} |"
        if not source and key not in ("paraphrase", "entities"):
            yield from rows(part.get("items", part), f"{prefix}{key}{'[]' * ('items' in part)}.")


def config_reference() -> str:
    schema = config_schema()
    for method in method_sections():
        del schema["properties"]["paraphrase"]["properties"][method]
    sections = {"Top level": schema, "Sources": load_schema("common.schema.yaml#/source")}
    sections |= {f"`{study}`": schema["properties"][study] for study in ("paraphrase", "entities")}
    tables = (
        "\n".join([f"## {title}\n", "| key | default | meaning |", "|---|---|---|", *rows(part)])
        for title, part in sections.items()
    )
    return "\n\n".join([*tables, method_options()])


def method_options() -> str:
    """Most methods share their options, so each is described once."""
    described, defaults = {}, []
    for method, section in method_sections().items():
        for option, part in section["properties"].items():
            described[
                option,
                part.get("description", ""),
                in_words(part | {"type": "number"} if "pattern" in part else part),
            ] = None
        usual = (
            f"`{option}: {json.dumps(part['default'])}`" for option, part in section["properties"].items()
        )
        defaults.append(f"| `paraphrase.{method}` | {', '.join(usual)} |")
    meanings = (f"| `{option}` | {meaning} | {values} |" for option, meaning, values in sorted(described))
    return "\n".join(
        [
            "## Method options\n\n`fitted` shares the section `anchored`. "
            "`skip`, `whiten` and IDF weights leave static vectors alone.\n",
            *("| section | options, with their defaults |", "|---|---|", *defaults),
            *("", "| option | meaning | values |", "|---|---|---|", *meanings),
        ]
    )


def rule_graph() -> str:
    with tempfile.TemporaryDirectory() as empty:
        command = [sys.executable, "-m", "snakemake", "--snakefile", SNAKEFILE, "--rulegraph"]
        dot = subprocess.run(command, cwd=empty, capture_output=True, text=True, check=True).stdout
    names = dict(re.findall(r'(\d+)\[label = "(\w+)"', dot))
    edges = {(names[a], names[b]) for a, b in re.findall(r"(\d+) -> (\d+)", dot) if names[b] != "all"}

    def reaches(start: str, end: str) -> bool:
        return any(b == end or reaches(b, end) for a, b in edges if a == start)

    direct = [(a, b) for a, b in edges if not any(reaches(via, b) for start, via in edges if start == a)]
    return "\n".join(["```mermaid", "flowchart TD", *(f"    {a} --> {b}" for a, b in sorted(direct)), "```"])


def pages() -> dict[Path, str]:
    """Each page, with everything between its two markers made anew."""
    parts = {DOCS / "config.md": config_reference(), DOCS / "architecture.md": rule_graph()}
    marker = "<!-- generated -->"
    split = {page: page.read_text(encoding="utf-8").split(marker) for page in parts}
    return {
        page: f"{before}{marker}\n{parts[page]}\n{marker}{after}"
        for page, (before, _, after) in split.items()
    }


if __name__ == "__main__":
    for page, text in pages().items():
        page.write_text(text, encoding="utf-8")
