"""What a chart shows, whoever draws it."""

from dataclasses import dataclass

import pandas as pd


@dataclass(frozen=True)
class Plot:
    """A row for each mark, in drawing order and in the words and units that a reader sees.

    The usual columns are `panel`, `series`, `x`, `value`, and an interval's `low` and `high`.
    """

    rows: pd.DataFrame
    title: str
    x: str  # the axes' labels
    y: str
    log_x: bool = False
