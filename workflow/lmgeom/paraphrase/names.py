"""Names that stand in results. The Snakefile reads this too, so it imports only the standard library."""

from enum import StrEnum

CONTEXTUAL = "contextual"  # where a set of static vectors would be named


class Block(StrEnum):
    """What a method takes from labelled pairs. Tables keep the blocks apart, in this order."""

    UNSUPERVISED = "no labels"
    SELECTED = "selected"
    FITTED = "fitted"


def is_published_model(name: str) -> bool:
    """Whether this is the model that both studies were published with."""
    return name in ("google-bert/bert-base-uncased", "bert-base-uncased")
