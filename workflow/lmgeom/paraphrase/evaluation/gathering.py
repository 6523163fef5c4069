"""A run's results, each as one table: in Parquet for the report, and in TSV for people."""

from collections.abc import Mapping, Sequence
from pathlib import Path

import pandas as pd

from lmgeom.frames import write_parquet, write_tsv

_FOR_THE_REPORT = {
    "metrics": ["about", "unreadable", "uses_model", "resampled", "dataset_path"],
    "selection": ["about"],
    "heads": ["about"],
    "breakdown": ["pairs", "why_no_interval"],
}


def gather(parts: Mapping[str, Sequence[pd.DataFrame]], folder: Path) -> None:
    for name, tables in parts.items():
        filled = [table for table in tables if len(table)] or tables[:1]
        whole = pd.concat(filled) if filled else pd.DataFrame(columns=["model", "dataset"])
        write_parquet(whole, folder / "parquet" / f"{name}.parquet")
        if name != "audit":  # its own rule writes that
            write_tsv(
                whole.drop(columns=_FOR_THE_REPORT.get(name, []), errors="ignore"), folder / f"{name}.tsv"
            )
