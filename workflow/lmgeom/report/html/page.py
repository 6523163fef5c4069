"""The HTML report: one file that holds its data, its style and its scripts."""

from collections.abc import Mapping
from pathlib import Path

import pandas as pd
import yaml
from jinja2 import Environment, FileSystemLoader, StrictUndefined
from plotly.io.json import to_json_plotly
from plotly.offline import get_plotlyjs

from lmgeom.files import StrPath, read_json, write_text
from lmgeom.report.html import entities, paraphrase
from lmgeom.report.views.table import Table

_ASSETS = Path(__file__).with_name("assets")
_SECTIONS = {"paraphrase": paraphrase.section, "entities": entities.section}


def write_report(folder: StrPath, examples: Mapping[str, bool], target: StrPath) -> None:
    """Report on a run's folder. `examples` names its studies, and says which used the bundled example."""
    studies = {}
    for study, example in examples.items():
        provenance = read_json(Path(folder, study, "provenance.json"))
        section = _SECTIONS[study](Path(folder, study), provenance)
        studies[study] = section | {"example": example, "provenance": _provenance(provenance)}
    templates = Environment(
        loader=FileSystemLoader(_ASSETS),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    # Plotly's encoder knows arrays, series and NaN; Jinja's `tojson` then makes the text safe in a page.
    templates.policies["json.dumps_function"] = lambda value, **_: to_json_plotly(value, engine="json")
    page = templates.get_template("page.html").render(
        name=provenance["config"]["name"], models=provenance["models"], studies=studies, plotly=get_plotlyjs()
    )
    write_text(page, target)


def _provenance(record: dict) -> dict:
    config = record["config"]
    models = [(label, model["name"], model["revision"]) for label, model in record["models"].items()]
    stages = [(rule, row["jobs"], row["seconds"], row["peak_mb"]) for rule, row in record["stages"].items()]
    formats = {"Jobs": ",d", "Seconds": ",.1f", "Peak MB": ",d"}
    return {
        "facts": {
            "Seed": config["seed"],
            "Device": ", ".join(record["devices"]),
            "Precision": ", ".join(record["precisions"]) or config["precision"],
            "Versions": " · ".join(f"{name} {version}" for name, version in record["versions"].items()),
        },
        "models": Table(pd.DataFrame(models, columns=["Label", "Model", "Revision"]), ""),
        "inputs": Table(pd.DataFrame(list(record["inputs"].items()), columns=["Input", "Checksum"]), ""),
        "stages": Table(pd.DataFrame(stages, columns=["Rule", *formats]), "", formats),
        "config": yaml.safe_dump(config, sort_keys=False, allow_unicode=True, default_flow_style=None),
    }
