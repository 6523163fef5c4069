"""The rows of a paraphrase study: which methods a config asks for, with which options and vectors."""

from collections.abc import Iterator
from dataclasses import dataclass

from lmgeom.errors import InputError
from lmgeom.paraphrase import methods
from lmgeom.paraphrase.method import ALPHAS, Method
from lmgeom.paraphrase.names import CONTEXTUAL, Block
from lmgeom.paraphrase.options import as_json, schemas
from lmgeom.pipeline.names import path_name

BASELINES = "baselines"  # in paths: they share one job
_DATA_COLUMNS = ("row", "id", "sentence1", "sentence2", "label", "score", "group", "category", "reason")
_NUMBER = {"type": ["number", "string"], "pattern": r"^[-+]?[\d.]+[eE][-+]?\d+$"}  # YAML takes 1e-4 for text
# The study sets these for every method that keeps the usual value.
_STUDY_WIDE = {"state": 0, "alphas": as_json(ALPHAS), "max_heads": 5}


@dataclass(frozen=True)
class Entry:
    """One method, with the model's vectors or a static set."""

    name: str
    title: str
    vectors: str
    method: Method
    is_baseline: bool = False

    @property
    def key(self) -> str:
        return BASELINES if self.is_baseline else path_name(self.name)

    @property
    def needs_labels(self) -> bool:
        return not self.is_baseline and self.method.block != Block.UNSUPERVISED

    @property
    def is_swept(self) -> bool:
        """Whether its terms on dev are computed in shards, ahead of the fit."""
        return self.needs_labels and not (self.method.fits_several or self.method.encodes_itself)


def sections() -> dict[str, dict]:
    """The schema of each built-in method's section of the config."""
    found = {}
    for kind in methods.built_in():
        variable = set(kind.variants({"losses": [""]})[0])
        options = {
            option: schema | _NUMBER if schema.get("type") == "number" else schema
            for option, schema in schemas(kind).items()
            if option not in variable and _STUDY_WIDE.get(option, ()) != schema["default"]
        }
        if options and kind.section == kind.name:
            found[kind.name] = {
                "description": f"Options of `{kind.name}`.",
                "type": "object",
                "additionalProperties": False,
                "default": {},
                "properties": options,
            }
    return found


def entries(study: dict) -> list[Entry]:
    """In the order of the tables' rows: the baselines, then `methods`, then the user's own classes."""
    baselines = sorted((kind for kind in methods.built_in() if kind.baseline), key=lambda kind: kind.baseline)
    found = []
    for kind in dict.fromkeys([*baselines, *map(methods.find, study["methods"])]):
        section = study.get(kind.section, {})
        for variant in kind.variants(study):
            for vectors, method in _with_each_vector_set(kind, section | variant, study):
                title = ", ".join(filter(None, [method.title, method.variant]))
                # Options such as whitening make a baseline learn from dev, in jobs of its own.
                is_baseline = bool(kind.baseline) and not (kind.section and method.observes)
                found.append(Entry(method.label, title, vectors, method, is_baseline))
    taken = {BASELINES, *_DATA_COLUMNS, *(entry.name for entry in found)}
    for own in study["own"]:
        if (key := path_name(own["name"]).casefold()) in taken:
            raise InputError(f"paraphrase.own: the name {own['name']!r} is taken; give it one of its own")
        taken.add(key)
        if "method" in own:
            try:
                kind = methods.find(own["method"])
                (_, first), *static = _with_each_vector_set(kind, own.get("options", {}), study)
                # Under the user's name, a row must have every option that they gave.
                made = [(CONTEXTUAL, first), *(row for row in static if row[1].options == first.options)]
                found += [Entry(own["name"], own["name"], vectors, method) for vectors, method in made]
            except InputError as error:
                raise InputError(f"paraphrase.own: {own['name']}: {error}") from error
    return found


def _with_each_vector_set(kind: type[Method], options: dict, study: dict) -> Iterator[tuple[str, Method]]:
    usual = {option: schema["default"] for option, schema in schemas(kind).items()}
    shared = {
        key: study[key] for key, value in _STUDY_WIDE.items() if usual.get(key, ()) == value and kind.section
    }
    yield CONTEXTUAL, kind.define(**shared | options)
    # Static vectors have no tokens to skip, count or whiten.
    plain = {k: v for k, v in options.items() if k not in ("skip", "whiten") and (k, v) != ("weights", "idf")}
    for vectors in study["vectors"] if kind.takes_static else ():
        yield vectors["name"], kind.define(static=True, **shared | plain)
