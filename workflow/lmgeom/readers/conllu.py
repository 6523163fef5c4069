"""CoNLL-U with `Entity=` brackets in the CorefUD style, as GUM has them."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import groupby
from pathlib import Path
from typing import NamedTuple

import conllu
from conllu.exceptions import ParseException

from lmgeom.errors import InputError
from lmgeom.files import StrPath
from lmgeom.readers.corpus import normalise_title
from lmgeom.readers.documents import Annotated, Mention
from lmgeom.readers.expressions import DATE, DATE_TYPES, DESCRIPTION, NAME, PRONOUN, is_date, is_pronoun
from lmgeom.readers.lines import read_lines

_BRACKET = re.compile(r"\((?P<opens>[^()]+)(?P<alone>\))?|(?P<closes>[^()]+)\)")
_BY_HEAD = {"PROPN": NAME, "PRON": PRONOUN, "DET": PRONOUN, "X": NAME}
_UNPARSED = dict.fromkeys(["feats", "deps"], lambda line, column: None)


class _Sentence(NamedTuple):
    row: int
    tokens: conllu.TokenList
    document: str
    fields: list[str]  # of a bracket, as `global.Entity` last named them


def read_conllu(path: StrPath, dropped: Counter[str]) -> Iterator[Annotated]:
    """Chains with the same `identity` are one entity. Any other is named by its commonest mention."""
    found = False
    for document, sentences in groupby(_sentences(path), lambda sentence: sentence.document):
        for sentence in _document(path, document, list(sentences), dropped):
            found |= bool(sentence.mentions)
            yield sentence
    if not found:
        raise InputError(f"{path} marks no mention with Entity= in its last column. Give a corpus that does.")


def _sentences(path: StrPath) -> Iterator[_Sentence]:
    lines, fields, documents = read_lines(path), [], 0
    document = stem = Path(path).name.partition(".")[0]
    for is_blank, block in groupby(enumerate(lines, start=1), lambda line: not line[1].strip()):
        if is_blank:
            continue
        rows, texts = zip(*block, strict=True)
        for row, line in zip(rows, texts, strict=True):
            if not line.startswith("#") and line.rstrip().count("\t") != 9:
                raise InputError(
                    f"{path}, row {row}: CoNLL-U has ten columns with tabs between them. "
                    "Check that the file is whole, and that no editor has turned its tabs into spaces."
                )
        try:
            [tokens] = conllu.parse("\n".join(texts), field_parsers=_UNPARSED)
        except ParseException as error:
            raise InputError(f"{path}, sentence at row {rows[0]}: {error}. Correct it.") from error
        if any(re.match(r"#\s*newdoc", line) for line in texts):
            documents += 1
            document = tokens.metadata.get("newdoc id") or f"{stem}-{documents}"
        if declared := tokens.metadata.get("global.Entity"):
            fields = ["eid" if name == "GRP" else name for name in declared.split("-")]
        yield _Sentence(rows[0], tokens, document, fields)


def _document(path: StrPath, name: str, sentences: list[_Sentence], dropped: Counter[str]) -> list[Annotated]:
    annotated, identities = [], dict[str, str]()
    opened = defaultdict[str, list[tuple[_Sentence, int, dict]]](list)
    for sentence in sentences:
        text, words = _lay_out(sentence.tokens)
        annotated.append(Annotated(text, []))
        for last, (word, _, _) in enumerate(words):
            for bracket in _BRACKET.finditer((word["misc"] or {}).get("Entity") or ""):
                if not (chain := bracket["closes"]):
                    given = _attributes(bracket["opens"], sentence, path)
                    opened[chain := given["eid"]].append((sentence, last, given))
                    if identity := normalise_title(given.get("identity", "")):
                        identities.setdefault(chain, identity)
                    if not bracket["alone"]:
                        continue
                if not opened[chain]:
                    raise _unbalanced(path, sentence, chain)
                begun_in, first, given = opened[chain].pop()
                if begun_in is not sentence or "[" in chain:
                    dropped["mention: in several pieces or sentences"] += "[" not in chain or "[1/" in chain
                elif mention := _mention(text, words[first : last + 1], given):
                    annotated[-1].mentions.append(mention)
                else:
                    dropped["mention: not in the text (a zero)"] += 1
    for chain, waiting in opened.items():
        if waiting:
            raise _unbalanced(path, waiting[0][0], chain)
    return _named(annotated, identities, name)


def _lay_out(tokens: conllu.TokenList) -> tuple[str, list[tuple[conllu.Token, int, int]]]:
    """The text, and where each word stands in it. An empty node has no characters."""
    text, words = "", []
    token_start = token_end = token_last = at = 0  # of the token of several words, such as "du" for "de le"
    for token in tokens:
        number, form = token["id"], token["form"]
        if isinstance(number, tuple) and number[1] == ".":
            words.append((token, 0, 0))
        elif isinstance(number, int) and number <= token_last:
            is_piece = at >= 0 and text.startswith(form, at)
            words.append((token, at, at + len(form)) if is_piece else (token, token_start, token_end))
            at = at + len(form) if is_piece else -1
        else:
            token_start = at = len(text)
            token_end = token_start + len(form)
            text += form + " " * ((token["misc"] or {}).get("SpaceAfter") != "No")
            if isinstance(number, tuple):
                token_last = number[2]
            else:
                words.append((token, token_start, token_end))
    return text.rstrip(), words


def _attributes(bracket: str, sentence: _Sentence, path: StrPath) -> dict[str, str]:
    if "eid" not in sentence.fields:
        raise InputError(
            f"{path}, sentence at row {sentence.row}: nothing says what Entity= holds. Name its fields "
            "in a line above, such as `# global.Entity = eid-etype-head-other`."
        )
    values = bracket.split("-", len(sentence.fields) - 1)
    return {"eid": ""} | dict(zip(sentence.fields, values, strict=False))


def _mention(text: str, words: list[tuple[conllu.Token, int, int]], given: dict[str, str]) -> Mention | None:
    """With its chain's id for an entity. The head's part of speech says how it refers."""
    if not (words := [word for word in words if word[2]]):
        return None
    start, end = min(word[1] for word in words), max(word[2] for word in words)
    inside = {token["id"] for token, _, _ in words}
    heads = [token["upos"] for token, _, _ in words if token["head"] not in inside]
    kind = given.get("etype") or given.get("entity", "")
    if kind.lower() in DATE_TYPES:
        expression = DATE
    elif set(heads) <= {None, "_"}:
        expression = PRONOUN if is_pronoun(text[start:end], given.get("identity", "")) else NAME
    else:
        found = {_BY_HEAD.get(head, DESCRIPTION) for head in heads if head not in ("PUNCT", "ADP", "PART")}
        expression = next((known for known in (NAME, DESCRIPTION, PRONOUN) if known in found), DESCRIPTION)
    return Mention(start, end, given["eid"], (kind,) if kind else (), expression)


def _named(sentences: list[Annotated], identities: dict[str, str], document: str) -> list[Annotated]:
    forms = defaultdict[str | None, Counter](Counter)
    for text, mentions in sentences:
        for start, end, chain, _, expression in mentions:
            forms[chain][expression == NAME, expression != PRONOUN, text[start:end]] += 1
    names = {}
    for chain, counts in forms.items():
        *_, commonest = max(counts.items(), key=lambda form: (*form[0][:2], form[1]))[0]
        names[chain] = identities.get(chain or "", f"{commonest} ({document} {chain})")
    return [Annotated(text, [_renamed(m, names[m.entity]) for m in mentions]) for text, mentions in sentences]


def _renamed(mention: Mention, entity: str) -> Mention:
    return mention._replace(entity=entity, expression=DATE if is_date(entity) else mention.expression)


def _unbalanced(path: StrPath, sentence: _Sentence, chain: str) -> InputError:
    return InputError(
        f"{path}, sentence at row {sentence.row}: a bracket of entity {chain!r} has no partner. "
        "Check that the file is whole, and correct its Entity=."
    )
