"""Labelled pairs from the model-written frames in `workflow/contrasts`, whose README gives the notation."""

import random
import re
from collections.abc import Iterator
from itertools import combinations
from pathlib import Path

import pandas as pd
import yaml

_SLOT = re.compile(r"\{([a-z]+)([123]?)(?:\.(\d))?\}")
_EXCHANGES = ("exchange changes", "exchange keeps", "no exchange")
_FEWEST_FILLINGS = 5  # of a frame that has slots
_PAIRS = 4  # of each label, from one filling

Words = dict[str, list[list[str]]]


def read_contrasts(path: Path) -> pd.DataFrame:
    """`sentence1`, `sentence2`, `label`, the frame's `family`, and a `group` for each frame."""
    source = yaml.safe_load(path.read_text(encoding="utf-8"))
    words = {name: [word.split("/") for word in text.split("; ")] for name, text in source["words"].items()}
    rows = []
    for exchange in _EXCHANGES:
        for family, frames in source[exchange].items():
            for frame in frames:
                chance = random.Random(frame)  # so that editing one frame leaves the others' pairs alone
                for _ in range(_fillings(frame, words)):
                    meanings = _meanings(frame, exchange, words, chance)
                    rows += [(*pair, family, frame) for pair in _pairs(meanings, words, chance)]
    table = pd.DataFrame(rows, columns=["sentence1", "sentence2", "label", "family", "group"])
    return table.drop_duplicates(["sentence1", "sentence2"], ignore_index=True)


def _fillings(frame: str, words: Words) -> int:
    """More for a frame that draws on a long list, so that most of the list is used."""
    lists = [len(words[slot[1]]) for slot in _SLOT.finditer(frame)]
    return max(_FEWEST_FILLINGS, max(lists) // 4) if lists else 1


def _meanings(frame: str, exchange: str, words: Words, chance: random.Random) -> list[list[str]]:
    """One filling of a frame: for each meaning, the sentences that have it."""
    drawn = {name: chance.sample(words[name], 4) for name in sorted({m[1] for m in _SLOT.finditer(frame)})}

    def filled(places: dict[str, int]) -> list[list[str]]:
        text = _SLOT.sub(lambda slot: drawn[slot[1]][places[slot[2]]][int(slot[3] or 0)], frame)
        return [[s[0].upper() + s[1:] for s in meaning.split(" = ")] for meaning in text.split(" ≠ ")]

    straight, exchanged = filled({"": 0, "1": 1, "2": 2, "3": 3}), filled({"": 0, "1": 2, "2": 1, "3": 3})
    if exchange == "exchange keeps":
        return [first + second for first, second in zip(straight, exchanged, strict=True)]
    return straight + exchanged if exchange == "exchange changes" else straight


def _pairs(meanings: list[list[str]], words: Words, chance: random.Random) -> Iterator[tuple[str, str, int]]:
    """Some pairs of each label. Some share a second sentence, and some lose their capitals or full stop."""
    context = chance.choice(words["context"])[0]
    shape = chance.choice(["{}"] * 6 + [context + ". {}", "{} " + context + "."])
    sentences = []
    for number, meaning in enumerate(meanings):
        for text in map(shape.format, meaning):
            sentences.append((chance.choice([text] * 14 + [text.lower(), text.rstrip(".。?")]), number))
    pairs = [(a, b, int(i == j)) for (a, i), (b, j) in combinations(sentences, 2) if a != b]
    chance.shuffle(pairs)
    for label in (0, 1):
        yield from [pair for pair in pairs if pair[2] == label][:_PAIRS]
