"""The paraphrase study's plan: which files each of its jobs reads, and with which settings."""

from typing import Any

from lmgeom.errors import InputError
from lmgeom.paraphrase import methods
from lmgeom.paraphrase.method import HeadMethod, Method
from lmgeom.paraphrase.names import CONTEXTUAL, Block
from lmgeom.paraphrase.own import locate
from lmgeom.pipeline.fingerprints import code
from lmgeom.pipeline.names import path_name
from lmgeom.pipeline.pair_entries import Entry, entries
from lmgeom.pipeline.pair_splits import Splits
from lmgeom.pipeline.run import Run
from lmgeom.pipeline.shared import from_example

EVERY_DEV = "all"  # in paths, where a method is fitted on every dev split at once


class ParaphrasePlan:
    """Methods that take `wildcards` serve the rules as input or parameter functions."""

    def __init__(self, run: Run) -> None:
        self._run, self.settings = run, run.settings["paraphrase"]
        self.folder = f"{run.folder}/paraphrase"
        self.work = f"{self.folder}/work/{{model}}/{{dataset}}"
        self.example = from_example(self.settings)
        self._entries = entries(self.settings)
        self.splits = Splits(run, self._entries)
        self.datasets = self.splits.datasets
        self.with_dev = [name for name, splits in self.datasets.items() if "dev" in splits]
        self.with_test = [name for name, splits in self.datasets.items() if "test" in splits]
        if not self.with_dev and any(entry.needs_labels for entry in self._entries):
            raise InputError(
                "paraphrase.datasets: none has a `dev` split to tune on; add one, or set `methods: []`"
            )
        self._own = {path_name(own["name"]): own for own in self.settings["own"] if "method" not in own}
        for own in self._own.values():
            self._own_code(own)  # a missing file is refused before any job
            if unknown := set(own.get("datasets", ())) - {x["name"] for x in self.datasets.values()}:
                raise InputError(f"paraphrase.own: {own['name']}: there is no data set {min(unknown)!r}")
        self._sweeps: dict[str, tuple[Method, str]] = {}
        for entry in self._entries:
            self._sweep_names(entry)

    def dataset_name(self, dataset: str) -> str:
        """As the user wrote it, from its name in paths."""
        return self.datasets[dataset]["name"]

    def _path(self, model: str, dataset: str, rest: str) -> str:
        return f"{self.work.format(model=model, dataset=dataset)}/{rest}"

    def _entries_of(self, model: str) -> list[Entry]:
        return [e for e in self._entries if model == self.splits.first_model or e.vectors == CONTEXTUAL]

    def _matching(self, wildcards: Any) -> list[Entry]:
        return [e for e in self._entries if (e.vectors, e.key) == (wildcards.vectors, wildcards.method)]

    def _describe(self, script: str, method: Method) -> dict:
        """What a job needs to make a method again, with the digest of the code that it then runs."""
        files = {methods.file_of(part) for part in (method, *method.parts)}
        encoder = {"encoder": self._run.encoder} if method.encodes_itself else {}
        return {"method": methods.to_spec(method), "code": code(script, *sorted(files)), **encoder}

    def _names(self, model: str, dataset: str, entry: Entry) -> dict:
        """The columns that say whose a result is."""
        keys = {"model": model, "dataset": dataset, "vectors": entry.vectors, "method": entry.name}
        return keys | {"title": entry.title, "about": _about(entry.method), "block": str(entry.method.block)}

    def checks(self) -> dict:
        states = {model: self.splits.states(model) for model in self._run.models}
        return {"heads": self.settings["heads"] or [], "states": list(states.values())}

    # Sweeps: the terms of every head on dev

    def _sweep_names(self, entry: Entry) -> list[str]:
        """Equal parts share a sweep, such as equation 6's structure term among all vector sets."""
        names = []
        for part in entry.method.parts if entry.is_swept else ():
            sweep = (part, entry.vectors if part.static else CONTEXTUAL)
            name = path_name(f"{part.label}.{entry.vectors}" if part.static else part.label)
            while self._sweeps.setdefault(name, sweep) != sweep:
                name += f"-{entry.key}"
            names.append(name)
        return names

    def _shards(self, model: str, dataset: str, sweep: str) -> list[str]:
        shards = self._run.shards if self._sweeps[sweep][0].uses_model else [0]
        return [self._path(model, dataset, f"dev/{sweep}/{shard}.npz") for shard in shards]

    def _statistics(self, model: str, dataset: str, sweep: str) -> dict:
        file = self._path(model, dataset, f"statistics/{sweep}.json")
        return {"statistics": file} if self._sweeps[sweep][0].observes else {}

    def statistics_inputs(self, wildcards: Any) -> dict:
        return self.splits.files(wildcards.model, wildcards.dataset, "dev", *self._sweeps[wildcards.sweep])

    def sweep_inputs(self, wildcards: Any) -> dict:
        statistics = self._statistics(wildcards.model, wildcards.dataset, wildcards.sweep)
        return self.statistics_inputs(wildcards) | statistics

    def sweep_settings(self, script: str, wildcards: Any) -> dict:
        part, settings = self._sweeps[wildcards.sweep][0], {}
        if script != "dev_statistics":
            shards = self._shards(wildcards.model, wildcards.dataset, wildcards.sweep)
            heads = self.settings["heads"] if isinstance(part, HeadMethod) else None
            settings = {"shards": len(shards), "heads": heads}
        return self._describe(script, part) | settings

    def audit_inputs(self, wildcards: Any) -> dict:
        terms = self._shards(wildcards.model, wildcards.dataset, wildcards.sweep)
        return self.sweep_inputs(wildcards) | {"terms": terms}

    def audits(self) -> list[str]:
        solved = [name for name, (part, _) in self._sweeps.items() if isinstance(part, methods.find("gw"))]
        return [
            self._path(self.splits.first_model, self.with_dev[0], f"audit/{name}.parquet") for name in solved
        ]

    # Fitting

    def _is_fitted(self, entry: Entry) -> bool:
        return entry.needs_labels or (not entry.is_baseline and entry.method.observes and bool(self.with_dev))

    def _dev_for(self, dataset: str) -> str:
        return dataset if dataset in self.with_dev else self.with_dev[0]

    def _fitted_on(self, entry: Entry) -> list[str]:
        return [EVERY_DEV] if entry.method.fits_several else self.with_dev

    def _dev_sets(self, entry: Entry, dataset: str) -> list[str]:
        return self.with_dev if entry.method.fits_several else [dataset]

    def _scorer(self, model: str, dataset: str, entry: Entry) -> dict:
        if not self._is_fitted(entry):
            return {}
        dev = EVERY_DEV if entry.method.fits_several else self._dev_for(dataset)
        return {"scorer": f"{self.folder}/scorers/{model}/{dev}/{entry.vectors}/{entry.key}.json"}

    def select_inputs(self, wildcards: Any) -> dict:
        model, [entry] = wildcards.model, self._matching(wildcards)
        files: dict = {}
        for place, dataset in enumerate(self._dev_sets(entry, wildcards.dataset)):
            own = self.splits.files(
                model, dataset, "dev", None if entry.is_swept else entry.method, entry.vectors
            )
            if entry.method.static:  # its scorer file records a sample of the vectors
                own["static"] = self.splits.files(model, dataset, "dev", entry.method, entry.vectors)[
                    "static"
                ]
            for part, sweep in enumerate(self._sweep_names(entry)):
                own |= {f"terms{part}": self._shards(model, dataset, sweep)}
                own |= self._statistics(model, dataset, sweep)
            files |= _prefixed(f"dev{place}", own)
        return files

    def select_settings(self, wildcards: Any) -> dict:
        [entry], static = self._matching(wildcards), {}
        dev_sets = list(map(self.dataset_name, self._dev_sets(entry, wildcards.dataset)))
        if entry.vectors != CONTEXTUAL:
            vectors = self.splits.vectors[entry.vectors]
            file = self._run.shared.source(vectors["file"], "") if "file" in vectors else "model"
            static = {"vectors": file, "lowercase": vectors["lowercase"]}
        # Methods with the same terms have the same single heads, which the one that selects shows.
        selecting = [self._sweep_names(e) for e in self._entries if e.method.block == Block.SELECTED]
        repeats = entry.method.block != Block.SELECTED and self._sweep_names(entry) in selecting
        return self._describe("select_on_dev", entry.method) | {
            "heads": self.settings["heads"],
            "seed": self._run.settings["seed"],
            "static": static,
            "dev_sets": dev_sets,
            "names": self._names(wildcards.model, " + ".join(dev_sets), entry),
            "single_heads": entry.is_swept and not repeats,
        }

    def each_selection(self, name: str) -> list[str]:
        return [
            self._path(model, dataset, f"selected/{entry.vectors}/{entry.key}/{name}")
            for model in self._run.models
            for dataset in dict.fromkeys([*self.with_dev, EVERY_DEV])
            for entry in self._entries_of(model)
            if entry.needs_labels and dataset in self._fitted_on(entry)
        ]

    # Scoring

    def score_inputs(self, wildcards: Any) -> dict:
        model, dataset = wildcards.model, wildcards.dataset
        files: dict = {}
        for entry in self._matching(wildcards):
            files |= self._scorer(model, dataset, entry)
            for split in self.splits.of(dataset):
                files |= _prefixed(
                    split, self.splits.files(model, dataset, split, entry.method, entry.vectors)
                )
        return files

    def score_settings(self, wildcards: Any) -> dict:
        model, dataset = wildcards.model, self.dataset_name(wildcards.dataset)
        rows = []
        for entry in self._matching(wildcards):
            note = entry.method.for_model(self.splits.model_names[model]).note
            if entry.method.fits_several and self._is_fitted(entry) and len(self.with_dev) > 1:
                note = "fitted on every dev split at once"
            uses_model = entry.method.uses_model or entry.vectors != CONTEXTUAL
            names = self._names(model, dataset, entry) | {"uses_model": uses_model, "note": note}
            rows.append(self._describe("score_pairs", entry.method) | {"names": names})
        return {"rows": rows}

    def gpus(self, wildcards: Any) -> int:
        live = any(entry.method.encodes_itself for entry in self._matching(wildcards))
        return int(live and self._run.settings["device"] == "cuda")

    def own_inputs(self, wildcards: Any) -> dict:
        return {
            "pairs": self.splits.files(self.splits.first_model, wildcards.dataset, wildcards.split)["pairs"]
        }

    def own_settings(self, wildcards: Any) -> dict:
        own = self._own[wildcards.method]
        names = {
            "dataset": self.dataset_name(wildcards.dataset),
            "vectors": CONTEXTUAL,
            "method": own["name"],
        }
        names |= {"title": own["name"], "block": own["block"], "uses_model": False, "note": ""}
        kind = "function" if "function" in own else "column"
        names["about"] = f"Given by the {kind} {own[kind]}."
        entry = {key: value for key, value in own.items() if key != "datasets"}
        source = self.splits.sources[wildcards.dataset, wildcards.split]
        return {"entry": entry, "names": names, "source": source, "code": self._own_code(own)}

    def _own_code(self, own: dict) -> str:
        return code("score_own", *([locate(own["function"])[0]] if "function" in own else []))

    def _scores(self, model: str, dataset: str, split: str) -> list[str]:
        ours = dict.fromkeys((entry.vectors, entry.key) for entry in self._entries_of(model))
        name = self.dataset_name(dataset)
        theirs = (key for key, own in self._own.items() if name in own.get("datasets", [name]))
        return [
            *(self._path(model, dataset, f"scores/{vectors}/{key}/{split}.parquet") for vectors, key in ours),
            *(f"{self.folder}/work/own/{dataset}/{key}.{split}.parquet" for key in theirs),
        ]

    # Evaluation

    def evaluate_inputs(self, wildcards: Any) -> dict:
        return self._evaluated(wildcards.model, wildcards.dataset)

    def compare_inputs(self, wildcards: Any) -> dict:
        """The scores that `evaluate` reads, for all models together."""
        each = [self._evaluated(model, wildcards.dataset) for model in self._run.models]
        lists = sorted(each[0].keys() & {"scores", "dev_scores"})
        files = {name: list(dict.fromkeys(file for own in each for file in own[name])) for name in lists}
        return {name: file for name, file in each[0].items() if name.endswith("pairs")} | files

    def _evaluated(self, model: str, dataset: str) -> dict:
        files = self.splits.files(model, dataset, "test") | {"scores": self._scores(model, dataset, "test")}
        if self.with_dev:
            dev = self._dev_for(dataset)
            files["dev_pairs"] = self.splits.files(model, dev, "dev")["pairs"]
            files["dev_scores"] = self._scores(model, dev, "dev")
        return files

    def tuned_on(self, wildcards: Any) -> str:
        return self.dataset_name(self._dev_for(wildcards.dataset)) if self.with_dev else ""

    def _aligned(self) -> Entry:
        """Without the anchored method, the default's pairs are aligned."""
        found = {entry.name: entry for entry in self._entries if entry.vectors == CONTEXTUAL}
        return found.get("anchored", found["default"])

    def extremes_inputs(self, wildcards: Any) -> dict:
        model, dataset, entry = wildcards.model, wildcards.dataset, self._aligned()
        scores = self._path(model, dataset, f"scores/{CONTEXTUAL}/{entry.key}/test.parquet")
        files = self.splits.files(model, dataset, "test", entry.method)
        return files | self._scorer(model, dataset, entry) | {"scores": scores}

    def extremes_settings(self, _: Any) -> dict:
        return self._describe("align_extremes", self._aligned().method) | {"name": self._aligned().name}

    def each_test(self, name: str) -> list[str]:
        return [self._path(model, dataset, name) for model in self._run.models for dataset in self.with_test]


def _about(method: Method) -> str:
    """The first line of its docstring. A dataclass that has none is given its signature."""
    kind = type(method)
    line = (kind.__doc__ or "").strip().partition("\n")[0]
    return f"Given by the class {kind.__name__}." if line.startswith(f"{kind.__name__}(") else line


def _prefixed(prefix: str, files: dict) -> dict:
    return {f"{prefix}_{key}": path for key, path in files.items()}
