"""Names that stand in results. The Snakefile reads this too, so it imports only the standard library."""

from enum import StrEnum

CONTEXTUAL = "contextual"  # where a set of static vectors would be named


class Block(StrEnum):
    """What a method takes from labelled pairs. Tables keep the blocks apart, in this order."""

    UNSUPERVISED = "no labels"
    SELECTED = "selected"
    FITTED = "fitted"
