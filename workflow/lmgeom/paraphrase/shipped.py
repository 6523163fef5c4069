"""The scorer file that `default` was fitted to, for BERT-base on the dev sets of PAWS and STS-B."""

from functools import cache
from pathlib import Path

from lmgeom.files import read_json


@cache
def shipped_default() -> dict:
    return read_json(Path(__file__).with_name("default.json"))
