"""Measure the geometry inside frozen language models."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from lmgeom.clusters.cohesion import cohesion
    from lmgeom.clusters.nearest import nearest_centroid
    from lmgeom.entities.handover import mention_vectors
    from lmgeom.entities.mentions import mention_cohesion
    from lmgeom.errors import InputError
    from lmgeom.paraphrase.method import HeadMethod, Method, WordMethod
    from lmgeom.paraphrase.scorer import PairScorer
    from lmgeom.transport.fused import fused_gw

__version__ = "0.2.0"
__all__ = [
    "HeadMethod",
    "InputError",
    "Method",
    "PairScorer",
    "WordMethod",
    "cohesion",
    "fused_gw",
    "mention_cohesion",
    "mention_vectors",
    "nearest_centroid",
]

# Imported on first use: the Snakefile and `lmgeom --help` must work without loading torch or numba.
_HOMES = {
    "HeadMethod": "paraphrase.method",
    "InputError": "errors",
    "Method": "paraphrase.method",
    "PairScorer": "paraphrase.scorer",
    "WordMethod": "paraphrase.method",
    "cohesion": "clusters.cohesion",
    "fused_gw": "transport.fused",
    "mention_cohesion": "entities.mentions",
    "mention_vectors": "entities.handover",
    "nearest_centroid": "clusters.nearest",
}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'lmgeom' has no attribute {name!r}")
    return getattr(import_module(f"lmgeom.{_HOMES[name]}"), name)
