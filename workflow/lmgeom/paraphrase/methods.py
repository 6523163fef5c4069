"""What each method is, as data. The Snakefile reads this too, so it imports nothing heavy."""

from dataclasses import asdict, dataclass, replace
from typing import Any

from lmgeom.errors import InputError

BASELINES = ("edit", "cosine", "bertscore", "wmd", "wrd")
TUNED = ("fgw", "wsmd", "anchored", "fitted")
WITH_STATIC_VECTORS = ("cosine", "wmd", "wrd", "fgw")
SKIPPABLE = ("special", "punctuation", "stop words", "continuations")
ALPHAS = (0.5, 0.8, 0.9, 0.95, 0.96, 0.97, 0.98, 0.99)
_CHOICES = {
    "weights": ("uniform", "norm", "idf"),
    "cost": ("euclidean", "cosine"),
    "loss": ("absolute", "squared"),
}


@dataclass(frozen=True)
class Measure:
    """What is computed for each pair: one function of `terms`, and its options."""

    kind: str
    static: bool = False  # word vectors come from a table, not from a hidden state
    state: int | str = 0
    context: int | str | None = None  # a second hidden state, whose cost tells repeated words apart
    weights: str = "uniform"
    cost: str = "euclidean"
    unit: bool = True  # vectors are scaled to length 1
    skip: tuple[str, ...] = ()
    whiten: bool = False
    loss: str = "absolute"
    threshold: float = 0.4  # tokens are well matched below this cost

    def __post_init__(self) -> None:
        object.__setattr__(self, "skip", tuple(self.skip))
        for option, choices in _CHOICES.items():
            if getattr(self, option) not in choices:
                raise InputError(
                    f"{option} must be one of {', '.join(choices)}, not {getattr(self, option)!r}"
                )
        if not set(self.skip) <= set(SKIPPABLE):
            raise InputError(f"skip must be a list out of {', '.join(SKIPPABLE)}, not {self.skip}")

    @property
    def uses_model(self) -> bool:
        return self.kind != "edit" and not self.static

    @property
    def uses_points(self) -> bool:
        return self.kind not in ("edit", "gromov")

    @property
    def uses_attention(self) -> bool:
        return self.kind in ("fused", "balanced", "gromov", "anchored")

    @property
    def solves_each_alpha(self) -> bool:
        return self.kind in ("fused", "balanced")

    @property
    def states(self) -> list[int | str]:
        if not self.uses_model or self.kind == "gromov":
            return []
        return [self.state] if self.context is None else [self.state, self.context]


@dataclass(frozen=True)
class Method:
    """Measures, and the room that selection on dev has in combining them."""

    name: str
    measures: tuple[Measure, ...]
    alphas: tuple[float, ...] = ()
    max_heads: int = 0

    @property
    def static(self) -> bool:
        return self.measures[0].static

    @property
    def uses_model(self) -> bool:
        return any(measure.uses_model for measure in self.measures)

    @property
    def label(self) -> str:
        return f"fgw-{self.measures[-1].loss}" if self.name == "fgw" else self.name

    def describe(self) -> str:
        """The label, and each option that is not as usual."""
        usual = define(self.name, static=self.static).measures[0]
        changed = [
            f"{k}={v}" for k, v in vars(self.measures[0]).items() if k != "loss" and v != getattr(usual, k)
        ]
        return " ".join(["anchored" if self.name == "default" else self.label, *changed])

    def to_dict(self) -> dict:
        return asdict(self)

    @classmethod
    def from_dict(cls, fields: dict) -> "Method":
        measures = tuple(Measure(**measure) for measure in fields["measures"])
        return cls(fields["name"], measures, tuple(fields["alphas"]), fields["max_heads"])


_ANCHORED = Measure("anchored", context="late", weights="idf", cost="cosine", skip=("special", "punctuation"))
_MEASURES = {
    "edit": Measure("edit"),
    "cosine": Measure("cosine", state="last", unit=False),
    "bertscore": Measure("bertscore", state="last", cost="cosine"),
    "wmd": Measure("transport"),
    "wrd": Measure("transport", weights="norm", cost="cosine"),
    "fgw": Measure("fused"),
    "wsmd": Measure("balanced", weights="idf", unit=False, skip=SKIPPABLE, whiten=True, loss="squared"),
    "anchored": _ANCHORED,
    "fitted": _ANCHORED,
    # For any text: one layer, and punctuation counts.
    "default": replace(_ANCHORED, context=None, skip=("special",)),
}


def define(name: str, *, static: bool = False, **options: Any) -> Method:
    """The method called `name`. Options are `alphas`, `max_heads` and the fields of `Measure`."""
    if name not in _MEASURES:
        raise InputError(f"method must be one of {', '.join(_MEASURES)}, not {name!r}")
    if static and name not in WITH_STATIC_VECTORS:
        raise InputError(f"static vectors go with the methods {', '.join(WITH_STATIC_VECTORS)}, not {name}")
    alphas = tuple(sorted(set(map(float, options.pop("alphas", (0.5,) if name == "wsmd" else ALPHAS)))))
    if not alphas or not all(0 <= alpha <= 1 for alpha in alphas):
        raise InputError(f"alphas must be a list of numbers from 0 to 1, not {alphas}")
    max_heads = options.pop("max_heads", 5)
    if max_heads < 1:
        raise InputError(f"max_heads must be at least 1, not {max_heads}")
    known = set(asdict(_ANCHORED)) - {"kind", "static"}
    if unknown := set(options) - known:
        raise InputError(
            f"unknown option {min(unknown)!r}; there are alphas, max_heads, {', '.join(sorted(known))}"
        )
    measure = replace(_MEASURES[name], static=static, **options)
    if static and (measure.weights == "idf" or measure.skip or measure.whiten):
        raise InputError("IDF weights, skipping and whitening apply to a model's vectors, not to static ones")
    if name in BASELINES:
        return Method(name, (measure,))
    if static:  # equation 6: the two terms have their own tokens, and so their own plans
        words = replace(measure, kind="transport", loss=Measure.loss)
        return Method(name, (words, Measure("gromov", loss=measure.loss)), alphas, max_heads)
    return Method(name, (measure,), alphas, max_heads)
