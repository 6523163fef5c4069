"""What a method declares. The Snakefile imports methods, so they import NumPy only inside functions."""

from __future__ import annotations

import inspect
from collections.abc import Sequence
from dataclasses import dataclass, fields, is_dataclass, replace
from typing import TYPE_CHECKING, Any, ClassVar, Self, dataclass_transform, get_type_hints

from lmgeom.errors import InputError
from lmgeom.paraphrase.names import PUBLISHED_MODEL, Block
from lmgeom.paraphrase.options import (
    Alphas,
    Context,
    Cost,
    MaxHeads,
    Skip,
    State,
    Unit,
    Weights,
    Whiten,
    as_json,
    checked,
    schemas,
)

if TYPE_CHECKING:
    import numpy as np

    from lmgeom.encode.model import Model
    from lmgeom.paraphrase.batch import Batch, Pair
    from lmgeom.paraphrase.fitting.dev import Dev
    from lmgeom.paraphrase.recipe import Recipe
    from lmgeom.paraphrase.sentences import Sentences
    from lmgeom.paraphrase.terms import Terms

ALPHAS = (0.5, 0.8, 0.9, 0.95, 0.96, 0.97, 0.98, 0.99)
REGISTRY = "lmgeom.paraphrase.methods"
SCORER_KEYWORDS = {"model", "method", "vectors", "revision", "heads", "alpha", "lowercase", "cased", "layer"}
SCORER_KEYWORDS |= {"device", "precision", "threads"}


@dataclass_transform(kw_only_default=True, frozen_default=True)
class _Declared:
    """Every subclass is a frozen dataclass, so that an annotated field is all that an option takes."""

    def __init_subclass__(cls) -> None:
        own = inspect.get_annotations(cls)
        inherited = {field.name for base in cls.__bases__ if is_dataclass(base) for field in fields(base)}
        if taken := own.keys() & SCORER_KEYWORDS:
            raise InputError(f"{cls.__name__}: the scorer has a setting {min(taken)!r}; rename that option")
        # Without its annotation, a dataclass would ignore a new default.
        if bare := [name for name in vars(cls) if name in inherited and name not in own]:
            types = get_type_hints(cls, include_extras=True)
            cls.__annotations__ = own | {name: types[name] for name in bare}
        for name in vars(cls).keys() & inspect.get_annotations(cls).keys():
            if isinstance(default := getattr(cls, name), list):
                setattr(cls, name, tuple(default))
        dataclass(frozen=True, kw_only=True)(cls)


class Method(_Declared):
    """A distance between two sentences. Its fields are its options, and its docstring is its help."""

    name: ClassVar[str]  # in configs, commands and results; a built-in's file's, or else the class's
    title: ClassVar[str]  # in tables; by default the class's name
    block: ClassVar[Block] = Block.UNSUPERVISED
    baseline: ClassVar[int] = 0  # its place among those that every study runs, or 0
    takes_static: ClassVar[bool] = False  # whether it can work with static word vectors
    plain_typography: ClassVar[bool] = False  # whether ligatures and curly quotes are made plain first
    fits_several: ClassVar[bool] = False  # whether one fit takes several data sets
    encodes_itself: ClassVar[bool] = False  # whether its jobs run the model, and read no stored encodings
    usual_model: ClassVar[str] = PUBLISHED_MODEL  # for a scorer that is given none
    usual_revision: ClassVar[str | None] = None
    section: ClassVar[str | None]  # the config's key for its options; by default its name

    static: bool = False  # word vectors come from a table, not from a hidden state

    def __init_subclass__(cls) -> None:
        super().__init_subclass__()
        package, _, file = cls.__module__.rpartition(".")
        cls.name = file if package == REGISTRY else vars(cls).get("name", cls.__name__.lower())
        cls.title = vars(cls).get("title", cls.__name__)
        cls.section = vars(cls).get("section", cls.name)
        cls.baseline, cls.takes_static = vars(cls).get("baseline", 0), vars(cls).get("takes_static", False)
        if "pair_terms" in vars(cls) and "terms" not in vars(cls):  # a parent's own would never call it
            cls.terms = Method.terms  # type: ignore[method-assign]

    def __post_init__(self) -> None:
        for option, schema in schemas(type(self)).items():
            object.__setattr__(self, option, checked(option, getattr(self, option), schema))

    @classmethod
    def define(cls, *, static: bool = False, **options: Any) -> Self:
        """As calling the class, with a message for an option that it lacks."""
        if unknown := set(options) - set(schemas(cls)):
            known = ", ".join(schemas(cls)) or "none"
            raise InputError(f"{cls.name} has no option {min(unknown)!r}; it has {known}")
        if static and not cls.takes_static:
            raise InputError(f"static vectors go with methods such as wmd and fgw, not with {cls.name}")
        return cls(static=static, **options)

    @classmethod
    def without_fit(cls, **options: Any) -> Method:
        """What this method's name stands for until it is fitted."""
        return cls.define(**options)

    @classmethod
    def variants(cls, study: dict) -> list[dict]:
        """Options for each of its rows in a study with these settings."""
        return [{}]

    def for_model(self, name: str) -> Self:
        """With every option that depends on the model settled."""
        return self

    @property
    def options(self) -> dict[str, Any]:
        return {option: as_json(getattr(self, option)) for option in schemas(type(self))}

    @property
    def variant(self) -> str:
        """What tells its rows in a study apart, such as "squared loss"."""
        return ""

    @property
    def label(self) -> str:
        """Its name in results."""
        return "-".join([self.name, *self.variant.split()[:1]])

    @property
    def note(self) -> str:
        """What a caption must say of it."""
        return ""

    def describe(self, model: Model | None) -> str:
        """For a signature: the name, and each option that is not as usual."""
        usual = {option: schema["default"] for option, schema in schemas(type(self)).items()}
        changed = {
            k: v for k, v in self.options.items() if v != usual[k] and k not in ("alphas", "max_heads")
        }
        return " ".join([self.label, *(f"{option}={value}" for option, value in changed.items())])

    # What it needs from the model

    @property
    def states(self) -> list[int | str]:
        """The hidden states that its terms read."""
        return []

    @property
    def uses_model(self) -> bool:
        return any(part.states or isinstance(part, HeadMethod) for part in self.parts)

    # How it computes

    @property
    def parts(self) -> Sequence[Method]:
        """The methods whose terms it combines. A study computes equal parts once."""
        return [self]

    def terms(self, batch: Batch) -> dict[str, Any]:
        """Arrays with a row for each of a few pairs."""
        found = [self.pair_terms(pair) for pair in batch]
        if not all(isinstance(terms, dict) for terms in found):
            raise InputError(f'`pair_terms` of {self.name} must return a dict, such as {{"word": 0.5}}')
        return {name: [terms[name] for terms in found] for name in found[0]}

    def pair_terms(self, pair: Pair) -> dict[str, Any]:
        """One pair's terms: `word`, a number, and with heads `structure`, a number for each."""
        raise InputError(f"the method {self.name} must define `pair_terms` or `terms`")

    def distance(self, terms: Terms, recipe: Recipe) -> np.ndarray:
        return self._term(terms, "word")

    def _term(self, terms: Terms, name: str) -> np.ndarray:
        if name not in terms:
            raise InputError(f"the terms of {self.name} lack `{name}`")
        return terms[name]

    def columns(self, terms: Terms, distance: np.ndarray, recipe: Recipe) -> dict[str, np.ndarray]:
        """What a table of scores shows beside the distance."""
        return {}

    def links(self, batch: Batch) -> dict[str, np.ndarray]:
        """The columns of `Alignment.links`, for a batch of one pair."""
        raise InputError(
            f"{self.name} has no plan between the model's tokens to draw; try general, anchored or wmd"
        )

    # How a search can skip most pairs

    @property
    def has_bound(self) -> bool:
        """Whether it has `points`. A subclass with other terms or distances does not inherit them."""
        owner = next(kind for kind in type(self).__mro__ if "points" in vars(kind))
        same = (getattr(type(self), x) is getattr(owner, x) for x in ("terms", "pair_terms", "distance"))
        return owner is not Method and all(same)

    def points(self, batch: Batch) -> np.ndarray:
        """A vector for each text, for `lower_bound`."""
        raise NotImplementedError

    def lower_bound(self, gaps: np.ndarray, recipe: Recipe) -> np.ndarray:
        """The least distance of texts whose points are this far apart. It must not fall as gaps grow."""
        raise NotImplementedError

    def summarise(self, batch: Batch) -> list:
        """For each text, a named tuple of arrays. Its terms must then read `batch.summaries()` alone."""
        raise NotImplementedError

    # Where its choices come from

    def preset(self, draft: Recipe, model: Model | None) -> Recipe:
        """The choices that need no data. The recipe's `origin` says plainly what they rest on."""
        return draft

    def check(self, recipe: Recipe) -> None:
        """Raise a ValueError if a recipe from a file lacks what `distance` needs."""

    @property
    def observes(self) -> bool:
        """Whether `observe` does anything, and so needs a job."""
        return type(self).observe is not Method.observe

    def observe(self, draft: Recipe, corpora: Sequence[Sentences]) -> Recipe:
        """Learn from dev's text alone, before any term is computed."""
        return draft

    def fit(self, draft: Recipe, dev_sets: Sequence[Dev]) -> Recipe:
        [dev] = dev_sets
        return dev.judged(draft, self.distance(dev.terms, draft))


class WordMethod(Method):
    """A method that sees a sentence as weighted word vectors."""

    state: State = 0
    context: Context = None
    weights: Weights = "uniform"
    cost: Cost = "euclidean"
    unit: Unit = True
    skip: Skip = ()
    whiten: Whiten = False

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.static and (self.weights == "idf" or self.skip or self.whiten):
            raise InputError(
                "IDF weights, skipping and whitening apply to a model's vectors, not static ones"
            )

    @property
    def states(self) -> list[int | str]:
        return [] if self.static else [self.state, *([] if self.context is None else [self.context])]

    @property
    def observes(self) -> bool:
        return self.weights == "idf" or self.whiten or type(self).observe is not WordMethod.observe

    def preset(self, draft: Recipe, model: Model | None) -> Recipe:
        from lmgeom.paraphrase.fitting.statistics import Statistics, english_frequencies

        if self.whiten:
            raise InputError("whitening is estimated from your sentences: fit first, or turn whitening off")
        if self.weights == "idf":
            draft = replace(draft, statistics=Statistics(english_frequencies()))
        return super().preset(draft, model)

    def observe(self, draft: Recipe, corpora: Sequence[Sentences]) -> Recipe:
        from lmgeom.paraphrase.fitting.statistics import Statistics

        return replace(draft, statistics=Statistics.fit(self, corpora))


class HeadMethod(Method):
    """A method that mixes a word term with a structure term for each attention head.

    Heads and α are selected on dev, and the distances at those chosen are averaged.
    """

    block = Block.SELECTED
    solves_each_alpha: ClassVar[bool] = False  # if so, its one term is `fused`: (heads, alphas)

    alphas: Alphas = ALPHAS
    max_heads: MaxHeads = 5

    def __post_init__(self) -> None:
        super().__post_init__()
        object.__setattr__(self, "alphas", tuple(sorted(set(self.alphas))))

    @property
    def parts(self) -> Sequence[Method]:
        """Less the options that only guide selection, so that changing them computes no term again."""
        return [replace(self, max_heads=1, alphas=self.alphas if self.solves_each_alpha else (1.0,))]

    def grid(self, terms: Terms, alphas: Sequence[float]) -> np.ndarray:
        """The distance at each single head and α: (heads, alphas, pairs)."""
        import numpy as np

        if "fused" in terms:
            return np.ascontiguousarray(terms["fused"].transpose(1, 2, 0))
        mix = np.array(alphas)[:, None]
        return (1 - mix) * self._term(terms, "word") + mix * self._term(terms, "structure").T[:, None]

    def distance(self, terms: Terms, recipe: Recipe) -> np.ndarray:
        alphas = sorted(set(recipe.alphas))
        return self.grid(terms, alphas)[
            range(len(recipe.heads)), list(map(alphas.index, recipe.alphas))
        ].mean(0)

    def check(self, recipe: Recipe) -> None:
        if not 0 < len(recipe.heads) == len(recipe.alphas) or not all(0 <= x <= 1 for x in recipe.alphas):
            raise ValueError("it needs one α from 0 to 1 for each head")

    def usual_choice(self, model: Model) -> tuple[Sequence[str], float, str]:
        """The heads and α to use without a fit, and where they come from. With none, all of a layer."""
        return (), 0.5, ""

    def preset(self, draft: Recipe, model: Model | None) -> Recipe:
        assert model is not None
        heads, alpha, origin = self.usual_choice(model)
        if not heads:
            heads = model.head_labels(model.depth(draft.heads[:1]))
            origin = (
                f"not tuned for {model.name}: the mean over the first layer's heads (`lmgeom fit` tunes it)"
            )
        chosen = replace(draft, heads=tuple(heads), alphas=(alpha,) * len(heads), origin=origin)
        return super().preset(chosen, model)

    def fit(self, draft: Recipe, dev_sets: Sequence[Dev]) -> Recipe:
        from lmgeom.paraphrase.fitting.selection import select, total

        [dev] = dev_sets
        grid = self.grid(dev.terms, self.alphas)
        chosen, held_out = select(grid, dev.gold, dev.folds, self.max_heads)
        return dev.judged(self.with_choices(draft, chosen), total(grid, chosen) / len(chosen), held_out)

    def with_choices(self, draft: Recipe, chosen: Sequence[tuple[int, int]]) -> Recipe:
        heads, alphas = zip(*((draft.heads[h], self.alphas[a]) for h, a in chosen), strict=True)
        return replace(draft, heads=heads, alphas=alphas)


def verdict(probability: np.ndarray) -> dict[str, np.ndarray]:
    """The columns of a method that gives the probability of a paraphrase."""
    import numpy as np

    answers = np.where(np.isnan(probability), "", np.where(probability >= 0.5, "yes", "no"))
    return {"probability": probability, "paraphrase": answers}
