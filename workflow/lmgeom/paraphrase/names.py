"""Names that stand in results. The Snakefile reads this too, so it imports only the standard library."""

from enum import StrEnum

PUBLISHED_MODEL = "google-bert/bert-base-uncased"
CONTEXTUAL = "contextual"  # where a set of static vectors would be named
WHOLE_SET = "all"  # where a category would be named
# Of each metric that can stand for a data set. Accuracy does so only where all pairs have one label.
CHANCE = {"auc": 0.5, "accuracy": 0.5, "spearman": 0}
SIGNIFICANCE = 0.05


class Block(StrEnum):
    """What a method takes from labelled pairs. Tables keep the blocks apart, in this order."""

    UNSUPERVISED = "no labels"
    SELECTED = "selected"
    FITTED = "fitted"


def is_published_model(name: str) -> bool:
    """Whether this is the model that both studies were published with."""
    return name in (PUBLISHED_MODEL, PUBLISHED_MODEL.partition("/")[2])


def column_name(vectors: str, method: str) -> str:
    """A method's column in a table of distances."""
    return method if vectors == CONTEXTUAL else f"{method} ({vectors})"
