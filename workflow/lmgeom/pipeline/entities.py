"""Planning the entity study: which shared work a config asks for."""

import re
from typing import Any

from lmgeom.errors import InputError
from lmgeom.pipeline.run import Run
from lmgeom.pipeline.shared import from_example
from lmgeom.readers.dump_parts import can_split

_BEYOND_SPELLING = ("unseen", "shared", "subspace", "agreement")
RESULT_NAMES = (
    *("summary", "gaps", "purity", "breakdowns", "clusters", "strays"),
    *("destinations", "ambiguous", "map", "dropped"),
    *_BEYOND_SPELLING,
    "dominance",
)
TABLE_NAMES = (
    *("data", "cohesion", "context_strays", "surface_strays", "destinations"),
    *("controls", "breakdowns", "ambiguous", "models"),
    *_BEYOND_SPELLING,
    "metrics",
)
FIGURE_NAMES = (
    "entity_histogram",
    "word_histogram",
    "layers",
    "sizes",
    "cluster_map",
    *_BEYOND_SPELLING,
    "metrics",
)

_LAYOUTS = ("mentions", "dump", "wikilinks")
_SAMPLING = (
    *("min_size", "max_entities", "max_mentions", "max_per_name", "max_occurrences"),
    *("extra_sentences", "expressions", "titles"),
)
_NUMBERS = re.compile(r"\{(\d{1,4})\.\.(\d{1,4})\}")


class EntityPlan:
    """Models are keyed by label; `<label>+twice` reads each sentence twice."""

    def __init__(self, run: Run) -> None:
        self._run, self.settings = run, run.settings["entities"]
        self.example = from_example(self.settings)
        self.matched_size = self.settings["matched_size"] or self.settings["min_size"]
        self.layers = self._layers()
        self._check()
        metrics, seed = self.settings["metrics"], run.settings["seed"]
        self.search = {"metrics": metrics, "device": run.encoder["device"]}
        self.matching = {"size": self.matched_size, "seed": seed}
        self.summary = {"matched_size": self.matched_size, "seed": seed, "map_names": self.settings["map"]}
        self.models = run.models | {f"{label}+twice": run.models[label] for label in self.settings["twice"]}
        self._samples: dict[str, str] = {}
        self._vectors: dict[str, str] = {}
        sample = self._sample()
        for label, model in self.models.items():
            tokenized = run.shared.add(
                "tokenize_spans",
                {"sample": sample, "model": model},
                min_size=self.settings["min_size"],
                twice=label not in run.models,
            )
            encoded = run.shared.add(
                "encode_spans",
                {"inputs": f"{tokenized}/inputs", "model": model},
                layers=self.layers,
                shards=len(run.shards),
                **run.encoder,
            )
            self._samples[label] = f"{tokenized}/sample"
            self._vectors[label] = run.shared.listed(encoded, run.shards)

    def encoded(self, wildcards: Any) -> dict:
        """The inputs of a rule that measures one model."""
        return {"sample": self._samples[wildcards.model], "vectors": self._vectors[wildcards.model]}

    def reading_minutes(self, wildcards: Any) -> float:
        """For a gigabyte of a corpus. Each shard of a dump that cannot be split still unpacks all of it."""
        shared = self._run.shared
        shards, unpacking = (
            shared.settings(wildcards)["shards"],
            0 if can_split(shared.inputs(wildcards)["file"]) else 20,
        )
        return unpacking + (60 - unpacking) / shards

    def all_encoded(self) -> dict:
        """The inputs of a rule that compares the models."""
        return {"samples": list(self._samples.values()), "vectors": list(self._vectors.values())}

    def _layers(self) -> str | list[int | str]:
        others = self.settings["other_layers"]
        return others if others == "all" else sorted({self.settings["layer"], *others}, key=str)

    def _check(self) -> None:
        settings = self.settings
        if sum(layout in settings for layout in _LAYOUTS) != 1:
            raise InputError("entities: give exactly one of `mentions`, `dump` and `wikilinks`")
        for cap in ("max_mentions", "max_occurrences"):
            if (settings[cap] or float("inf")) < max(settings["min_size"], self.matched_size):
                raise InputError(f"entities.{cap}: must be at least `min_size` and `matched_size`")
        for label in settings["twice"]:
            if label not in self._run.models:
                known = ", ".join(self._run.models)
                raise InputError(f"entities.twice: no model has the label {label!r}; the labels are {known}")

    def _sample(self) -> str:
        run = self._run
        layout = next(layout for layout in _LAYOUTS if layout in self.settings)
        shards = len(run.shards) if layout == "dump" else 1
        read = [
            run.shared.add("read_corpus", {"file": file}, layout=layout, shards=shards)
            for file in self._files(layout)
        ]
        inputs = {
            "corpus": [f"{folder}/{shard}" for folder in read for shard in range(shards)],
            "types": self._files("types"),
            "redirects": self._files("redirects"),
            "model": list(run.models.values())[:1] if self.settings["single_subword"] else [],
        }
        sampling = {key: self.settings[key] for key in _SAMPLING} | {"seed": run.settings["seed"]}
        return f"{run.shared.add('sample_clusters', inputs, sampling=sampling)}/sample"

    def _files(self, key: str) -> list[str]:
        given = self.settings[key]
        sources = given if isinstance(given, list) else [given]
        numbered = (one for source in sources for one in _numbered(source, f"entities.{key}"))
        return list(dict.fromkeys(self._run.shared.source(one, f"entities.{key}") for one in numbered))


def _numbered(source: str | dict, setting: str) -> list[dict]:
    """`{001..109}` in a path or address stands for each of those numbers."""
    given: dict = {"path": source} if isinstance(source, str) else source
    key = "url" if "url" in given else "path"
    if not (found := _NUMBERS.search(given.get(key, ""))):
        return [given]
    has_checksum = "checksum" in given or any(isinstance(mirror, dict) for mirror in given.get("mirrors", []))
    if has_checksum or int(found[1]) > int(found[2]):
        raise InputError(f"{setting}: {found[0]} must count upwards, and its files can't share a checksum")
    sources = []
    for number in range(int(found[1]), int(found[2]) + 1):
        digits = str(number).zfill(len(found[1]))
        mirrors = [_NUMBERS.sub(digits, mirror) for mirror in given.get("mirrors", [])]
        sources.append(given | {key: _NUMBERS.sub(digits, given[key]), "mirrors": mirrors})
    return sources
