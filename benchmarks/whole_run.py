"""Whole runs of this checkout beside those of another, such as the last release, on the same config."""

import argparse
import bz2
import os
import re
import resource
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import yaml

from lmgeom.files import size_on_disk

HERE = Path(__file__).parents[1]
_READ_DUMP = """
import sys, collections
from lmgeom.readers.wikipedia import read_dump
for shard in range(shards := int(sys.argv[2])):
    collections.deque(read_dump(sys.argv[1], collections.Counter(), shard, shards), 0)
"""


class Cost(NamedTuple):
    processor: float  # seconds, of all processes
    clock: float
    output: str


def timed(checkout: Path, folder: Path, *arguments: object) -> Cost:
    environment = os.environ | {"PYTHONPATH": str(checkout / "workflow"), "NUMBA_DEBUG_CACHE": "1"}
    before, started = resource.getrusage(resource.RUSAGE_CHILDREN), time.monotonic()
    command = [sys.executable, *map(str, arguments)]
    child = subprocess.run(command, cwd=folder, env=environment, capture_output=True, text=True)
    after, clock = resource.getrusage(resource.RUSAGE_CHILDREN), time.monotonic() - started
    if child.returncode:
        sys.exit(f"{checkout}:\n{child.stderr[-3000:]}")
    return Cost(sum(after[:2]) - sum(before[:2]), clock, child.stdout)


def workflow(
    checkout: Path, folder: Path, options: argparse.Namespace, *arguments: str, **changes: object
) -> Cost:
    """This checkout's config.yaml and example, in an emptied folder."""
    shutil.rmtree(folder, ignore_errors=True)
    shutil.copytree(HERE / "workflow" / "example", folder)
    config = yaml.safe_load(re.sub(r"\{example: (\S+)\}", r"\1", (HERE / "config.yaml").read_text()))
    changes |= {"models": [options.model]} if options.model else {}
    (folder / "config.yaml").write_text(yaml.safe_dump(config | changes))
    snakefile = checkout / "Snakefile"
    return timed(checkout, folder, "-m", "snakemake", "-s", snakefile, "--cores", options.cores, *arguments)


Figures = Iterator[tuple[str, float]]


def run(checkout: Path, folder: Path, options: argparse.Namespace) -> Figures:
    cost = workflow(checkout, folder, options)
    if "data saved" in cost.output:  # numba compiled, as it does once on each machine
        cost = workflow(checkout, folder, options)
    yield "the default run, processor seconds", cost.processor
    yield "the default run, seconds by the clock", cost.clock
    yield (
        "the default run, MB of sentence encodings",
        size_on_disk(folder / "results/_shared/encode_pairs") / 1e6,
    )


def plan(checkout: Path, folder: Path, options: argparse.Namespace) -> Figures:
    for shards in (20, 200):
        cost = workflow(checkout, folder, options, "--dry-run", shards=shards)
        yield f"planning {shards} shards, processor seconds", cost.processor


def dump(checkout: Path, folder: Path, options: argparse.Namespace) -> Figures:
    """20 MB of the English Wikipedia of 2006, packed as Wikimedia does: 100 pages a stream."""
    with bz2.open(options.data / "wikipedia" / "enwiki-2006-head.xml.bz2") as file:
        header, *pages, _ = re.split(b"(?=<page>)", file.read(20_000_000))
    streams = [header, *(b"".join(pages[first : first + 100]) for first in range(0, len(pages), 100))]
    (folder / "dump.xml.bz2").write_bytes(b"".join(map(bz2.compress, [*streams, b"</mediawiki>"])))
    for shards in (1, 8):
        cost = timed(checkout, folder, "-c", _READ_DUMP, "dump.xml.bz2", shards)
        yield f"a multistream dump in {shards} shard{'s' * (shards > 1)}, processor seconds", cost.processor


def main() -> None:
    rows = {row.__name__: row for row in (run, plan, dump)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "other", type=Path, help="the other checkout, which runs with this Python's libraries"
    )
    parser.add_argument("--rows", nargs="+", choices=rows, default=list(rows))
    parser.add_argument(
        "--data", type=Path, default=Path("data"), help="as docs/performance.md says; for `dump`"
    )
    parser.add_argument("--model", help="a name, or a folder's whole path, in place of the config's")
    parser.add_argument("--cores", default=2)
    options = parser.parse_args()
    if not (options.other / "Snakefile").is_file():
        parser.error(f"{options.other} is not a checkout of lmgeom")
    if "dump" in options.rows and not options.data.is_dir():
        parser.error(f"there is no folder {options.data}; see docs/performance.md, or give --rows run plan")
    print("| work | this checkout | the other | ratio |\n|---|--:|--:|--:|")
    for name in options.rows:
        sides = []
        for checkout in (HERE, options.other):
            with tempfile.TemporaryDirectory() as scratch:
                sides.append(dict(rows[name](checkout.resolve(), Path(scratch), options)))
        for work, ours in sides[0].items():
            print(
                f"| {work} | {ours:.1f} | {sides[1][work]:.1f} | {sides[1][work] / ours:.2f}× |", flush=True
            )


if __name__ == "__main__":
    main()
