"""The record of how a study's results were made."""

import os
from collections import defaultdict
from collections.abc import Iterable
from glob import glob

from lmgeom.files import read_json
from lmgeom.pipeline.layout import SHARED


def provenance(description: dict, results: Iterable[str], log_folder: str) -> dict:
    """Add to a study's description what its jobs recorded: checksums, revisions, versions and devices."""
    downloads = [read_json(f"{file}.json") for file in description["downloads"]]
    models = {label: read_json(record) for label, record in description["models"].items()}
    jobs = _jobs_behind(results, [log_folder, f"{SHARED}/logs"])
    stages = defaultdict(list)
    for job in jobs:
        stages[job["rule"]].append(job)
    return {
        "config": description["config"],
        "inputs": description["local_files"]
        | {download["url"]: download["sha256"] for download in downloads},
        "models": {
            label: {key: model[key] for key in ("name", "revision", "identity")}
            for label, model in models.items()
        },
        "versions": _gather(item for job in jobs for item in job["versions"].items())
        | description["versions"],
        "devices": sorted({job["device"] for job in jobs}),
        "precisions": sorted({job["precision"] for job in jobs} - {None}),
        "stages": {rule: _stage(stage) for rule, stage in stages.items()},
    }


def _jobs_behind(results: Iterable[str], log_folders: list[str]) -> list[dict]:
    """The records of the jobs that led to these files, each after those that made its inputs.

    The folders also hold the records of other runs, and of this one's earlier configs.
    """
    logs = [log for folder in log_folders for log in glob(f"{folder}/**/*.log.json", recursive=True)]
    records = map(read_json, sorted(logs, key=os.path.getmtime))
    makers = {output: job for job in records for output in job.get("outputs", ())}  # the latest of each
    seen, jobs = set(), []

    def visit(files: Iterable[str]) -> None:
        for file in files:
            if file in makers and file not in seen:
                seen.update(makers[file]["outputs"])
                visit(makers[file]["inputs"])
                jobs.append(makers[file])

    visit(results)
    return jobs


def _gather(versions: Iterable[tuple[str, str]]) -> dict[str, str]:
    """Results made at different times may have met different versions."""
    found = defaultdict(set)
    for library, version in versions:
        found[library].add(version)
    return {library: ", ".join(sorted(found[library])) for library in sorted(found)}


def _stage(jobs: list[dict]) -> dict:
    seconds = round(sum(job["seconds"] for job in jobs), 1)
    return {"jobs": len(jobs), "seconds": seconds, "peak_mb": max(job["peak_mb"] for job in jobs)}
