"""A method's options are annotated fields. Their checks, config schema and help follow from the types."""

import sys
from dataclasses import fields
from numbers import Integral, Real
from types import NoneType, UnionType
from typing import Annotated, Any, Literal, NamedTuple, Union, get_args, get_origin, get_type_hints

from lmgeom.errors import InputError

_TYPES = {bool: "boolean", int: "integer", float: "number", str: "string", NoneType: "null"}
_schemas: dict[type, dict[str, dict]] = {}


class Within(NamedTuple):
    """In an annotation: the range of a number, or of a tuple's length."""

    minimum: float | None = None
    maximum: float | None = None


Fraction = Annotated[float, Within(0, 1)]
HiddenState = Annotated[int, Within(0)] | Literal["late", "last"]
State = Annotated[HiddenState, "The hidden state that gives word vectors; `late` is two thirds up."]
Context = Annotated[HiddenState | None, "A second hidden state, whose cost tells repeated words apart."]
Weights = Annotated[Literal["uniform", "norm", "idf"], "What a token weighs. IDF is counted on dev."]
Cost = Annotated[Literal["euclidean", "cosine"], "The cost between two tokens."]
Unit = Annotated[bool, "Whether vectors are scaled to length 1."]
Skip = Annotated[
    tuple[Literal["special", "punctuation", "stop words", "continuations"], ...],
    "The tokens that get no weight.",
]
Whiten = Annotated[bool, "Whether vectors are whitened, as estimated on dev."]
Loss = Annotated[Literal["absolute", "squared"], "The loss between two entries of attention."]
Alphas = Annotated[tuple[Fraction, ...], Within(1, 100), "The weights of the structure term to try."]
MaxHeads = Annotated[int, Within(1), "The most heads whose distances are averaged."]


def schemas(method: type) -> dict[str, dict]:
    """The JSON Schema of each of a method's options, with its default."""
    if method not in _schemas:
        _schemas[method] = _read_fields(method)
    return _schemas[method]


def _read_fields(method: type) -> dict[str, dict]:
    types = get_type_hints(method, include_extras=True)
    return {
        field.name: _schema(types[field.name]) | {"default": as_json(field.default)}
        for field in fields(method)
        if field.name != "static"  # it follows from where the vectors come from
    }


def as_json(value: Any) -> Any:
    return list(value) if isinstance(value, tuple) else value


def checked(name: str, value: Any, schema: dict) -> Any:
    """`value` as plain, hashable Python, whether it came from YAML, NumPy or a keyword."""
    try:
        return _convert(value, schema)
    except (TypeError, ValueError):
        raise InputError(f"{name} must be {in_words(schema)}, not {value!r}") from None


def in_words(schema: dict) -> str:
    if "anyOf" in schema:
        return " or ".join(map(in_words, schema["anyOf"]))
    if "enum" in schema:
        return f"one of {', '.join(map(str, schema['enum']))}"
    if schema["type"] == "array":
        return f"a list, each {in_words(schema['items'])}"
    words = {"boolean": "true or false", "integer": "a whole number", "number": "a number", "string": "text"}
    limits = [
        f"{word} {schema[key]}" for key, word in (("minimum", "from"), ("maximum", "to")) if key in schema
    ]
    return " ".join([words.get(schema["type"], "null"), *limits])


def _schema(annotation: Any) -> dict:
    origin, arguments = get_origin(annotation), get_args(annotation)
    if origin is Annotated:
        schema = _schema(arguments[0])
        for note in arguments[1:]:
            if isinstance(note, Within):
                keys = ("minItems", "maxItems") if "items" in schema else note._fields
                schema |= {key: end for key, end in zip(keys, note, strict=True) if end is not None}
            elif isinstance(note, str):
                schema["description"] = note
        return schema
    if origin is Literal:
        return {"enum": list(arguments)}
    if origin in (Union, UnionType):
        return {"anyOf": list(map(_schema, arguments))}
    if origin is tuple:
        return {"type": "array", "items": _schema(arguments[0])}
    if annotation not in _TYPES:
        raise InputError(f"an option is a bool, int, float, str, Literal or tuple of them, not {annotation}")
    return {"type": _TYPES[annotation]}


def _convert(value: Any, schema: dict) -> Any:
    if "anyOf" in schema:
        first, *others = schema["anyOf"]
        try:
            return _convert(value, first)
        except (TypeError, ValueError):
            return _convert(value, {"anyOf": others})
    if "enum" in schema:
        return schema["enum"][schema["enum"].index(value)]
    match schema["type"], value:
        case "array", _ if not isinstance(value, str) and len(list(value)) >= schema.get("minItems", 0):
            return tuple(_convert(item, schema["items"]) for item in value)
        case ("boolean", bool() | 0 | 1) | ("string", str()) | ("null", None):
            return value
        case "number", str():  # YAML takes 1e-4 for text
            return _convert(float(value), schema)
        case ("integer", Integral()) | ("number", Real()):
            if schema.get("minimum", value) <= value <= schema.get("maximum", value):
                number = min(float(value), sys.float_info.max)  # JSON has no infinity
                return int(number) if schema["type"] == "integer" else number
    raise ValueError
