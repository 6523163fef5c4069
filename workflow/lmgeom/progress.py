"""Progress bars, for a person at a terminal only."""

from typing import Any


def bar(description: str, unit: str, **options: Any) -> Any:
    """It shows after two seconds, leaves no trace, and stays out of redirected output."""
    from tqdm import tqdm  # Snakemake's own Python may have none

    return tqdm(desc=description, unit=unit, delay=2, leave=False, disable=None, **options)
