"""The paraphrase study's plan: which files each of its jobs reads, and with which settings."""

from dataclasses import asdict, dataclass
from typing import Any

from lmgeom.errors import InputError
from lmgeom.paraphrase.methods import BASELINES, WITH_STATIC_VECTORS, Measure, Method, define
from lmgeom.paraphrase.names import CONTEXTUAL
from lmgeom.pipeline.config import by_name
from lmgeom.pipeline.run import Run
from lmgeom.pipeline.shared import from_example

_SWEEP_NAMES = {
    "fused": "fgw",
    "balanced": "wsmd",
    "gromov": "gw",
    "anchored": "anchored",
    "transport": "wmd",
}


@dataclass(frozen=True)
class Entry:
    """One tuned method, with the model's vectors or a static set."""

    vectors: str
    method: Method

    def sweep(self, measure: Measure) -> str:
        """Measures that do not depend on the vector set share one sweep."""
        name = _SWEEP_NAMES[measure.kind]
        if measure.static:
            return f"{name}.{self.vectors}"
        return f"{name}-{measure.loss}" if name in ("fgw", "gw") else name


class ParaphrasePlan:
    """Methods that take `wildcards` serve the rules as input or parameter functions."""

    def __init__(self, run: Run) -> None:
        self._run, self.settings = run, run.settings["paraphrase"]
        self.folder = f"{run.folder}/paraphrase"
        self.work = f"{self.folder}/work/{{model}}/{{dataset}}"
        self.example = from_example(self.settings)
        self.datasets = by_name(self.settings["datasets"], "paraphrase.datasets")
        self._vectors = by_name(self.settings["vectors"], "paraphrase.vectors")
        if CONTEXTUAL in self._vectors:
            raise InputError(
                f"paraphrase.vectors: the name {CONTEXTUAL} stands for the model's hidden states"
            )
        self.with_dev = [name for name, splits in self.datasets.items() if "dev" in splits]
        self.with_test = [name for name, splits in self.datasets.items() if "test" in splits]
        if self.settings["methods"] and not self.with_dev:
            raise InputError(
                "paraphrase.datasets: none has a `dev` split to tune on; add one, or set `methods: []`"
            )
        self._entries = {(e.vectors, e.method.label): e for e in self._tuned_entries()}
        self._sweeps = {e.sweep(m): (m, e) for e in self._entries.values() for m in e.method.measures}
        self._splits = {
            (model, dataset, split): self._prepare(model, dataset, split)
            for model in run.models
            for dataset, splits in self.datasets.items()
            for split in ("dev", "test")
            if split in splits
        }

    @property
    def first_model(self) -> str:
        return next(iter(self._run.models))

    def _tuned_entries(self) -> list[Entry]:
        settings, entries = self.settings, []
        search = {
            "alphas": settings["alphas"],
            "max_heads": settings["max_heads"],
            "state": settings["state"],
        }
        for name in settings["methods"]:
            if name == "fgw":
                entries += [
                    Entry(vectors, define(name, static=vectors != CONTEXTUAL, loss=loss, **search))
                    for vectors in (CONTEXTUAL, *self._vectors)
                    for loss in settings["losses"]
                ]
            else:
                entries.append(
                    Entry(CONTEXTUAL, define(name, **search | settings[name.replace("fitted", "anchored")]))
                )
        return entries

    def _prepare(self, model: str, dataset: str, split: str) -> dict:
        """Register a split's shared work, and return its files."""
        shared, settings = self._run.shared, self.settings
        source = shared.source(self.datasets[dataset][split], f"paraphrase.datasets: {dataset}: {split}")
        files: dict = {
            "pairs": shared.add("read_pairs", {"file": source}) + "/pairs.parquet",
            "model": self._run.models[model],
        }
        folder = shared.add("tokenize_pairs", dict(files), source=source)
        files |= {"tokens": f"{folder}/tokens", "unreadable": f"{folder}/unreadable.json"}
        states = sorted({settings["state"], settings["anchored"]["context"], "last"} - {None}, key=str)
        # The default scorer reads hidden state 0 and layer 1, whatever the study sweeps.
        layers = max(int(head.partition("/")[0]) for head in settings["heads"]) if settings["heads"] else None
        folder = shared.add(
            "encode_pairs",
            {key: files[key] for key in ("model", "tokens")},
            states=states if 0 in states else [0, *states],
            layers=layers if settings["methods"] else 1,
            shards=len(self._run.shards),
            **self._run.encoder,
        )
        files["store"] = [f"{folder}/{shard}" for shard in self._run.shards]
        for name, vectors in self._vectors.items() if model == self.first_model else ():
            inputs = {"pairs": files["pairs"]}
            if "file" in vectors:
                inputs["file"] = shared.source(vectors["file"], f"paraphrase.vectors: {name}")
            else:
                inputs["model"] = files["model"]
            files[name, "static"] = (
                shared.add("static_vectors", inputs, lowercase=vectors["lowercase"]) + "/vectors.npz"
            )
        return files

    def split(
        self, model: str, dataset: str, split: str, *, encoded: bool = True, vectors: str = CONTEXTUAL
    ) -> dict:
        files = self._splits[model, dataset, split]
        keys = ["pairs", "model", *(["tokens", "unreadable", "store"] if encoded else [])]
        return {key: files[key] for key in keys} | (
            {} if vectors == CONTEXTUAL else {"static": files[vectors, "static"]}
        )

    def entries(self, model: str) -> list[Entry]:
        return [e for e in self._entries.values() if model == self.first_model or e.vectors == CONTEXTUAL]

    def _path(self, model: str, dataset: str, rest: str) -> str:
        return f"{self.work.format(model=model, dataset=dataset)}/{rest}"

    def _shards(self, model: str, dataset: str, split: str, sweep: str) -> list[str]:
        shards = [0] if self._sweeps[sweep][0].static else self._run.shards
        return [self._path(model, dataset, f"{split}/{sweep}/{shard}.npz") for shard in shards]

    def _statistics(self, model: str, dataset: str, sweep: str) -> dict:
        measure = self._sweeps[sweep][0]
        needed = measure.weights == "idf" or measure.whiten
        return {"statistics": self._path(model, dataset, f"statistics/{sweep}.json")} if needed else {}

    def _entry(self, wildcards: Any) -> Entry:
        return self._entries[wildcards.vectors, wildcards.method]

    def _tuned_on(self, dataset: str) -> str:
        return dataset if dataset in self.with_dev or not self.with_dev else self.with_dev[0]

    def scorer(self, model: str, dataset: str, entry: Entry) -> str:
        return f"{self.folder}/scorers/{model}/{dataset}/{entry.vectors}/{entry.method.label}.json"

    def dev_inputs(self, wildcards: Any) -> dict:
        return self.split(wildcards.model, wildcards.dataset, "dev")

    def measure(self, wildcards: Any) -> dict:
        return asdict(self._sweeps[wildcards.sweep][0])

    def sweep_inputs(self, wildcards: Any) -> dict:
        model, dataset, (measure, entry) = wildcards.model, wildcards.dataset, self._sweeps[wildcards.sweep]
        vectors = entry.vectors if measure.static else CONTEXTUAL
        files = self.split(
            model, dataset, wildcards.get("split", "dev"), encoded=not measure.static, vectors=vectors
        )
        return files | self._statistics(model, dataset, wildcards.sweep)

    def sweep_settings(self, wildcards: Any) -> dict:
        """Only what the terms depend on, so that a new α grid leaves the other sweeps alone."""
        measure, entry = self._sweeps[wildcards.sweep]
        method = Method(
            "sweep",
            (measure,),
            entry.method.alphas if measure.solves_each_alpha else (),
            int(measure.uses_attention),
        )
        shards = 1 if measure.static else len(self._run.shards)
        return {"method": method.to_dict(), "heads": self.settings["heads"], "shards": shards}

    def select_inputs(self, wildcards: Any) -> dict:
        model, dataset, entry = wildcards.model, wildcards.dataset, self._entry(wildcards)
        files = self.split(model, dataset, "dev", encoded=False)
        for place, sweep in enumerate(map(entry.sweep, entry.method.measures)):
            files |= {f"terms{place}": self._shards(model, dataset, "dev", sweep)} | self._statistics(
                model, dataset, sweep
            )
        return files

    def select_settings(self, wildcards: Any) -> dict:
        entry = self._entry(wildcards)
        settings = {
            "method": entry.method.to_dict(),
            "heads": self.settings["heads"],
            "seed": self._run.settings["seed"],
        }
        if entry.vectors == CONTEXTUAL:
            return settings | {"static": {}}
        vectors = self._vectors[entry.vectors]
        file = self._run.shared.source(vectors["file"], "") if "file" in vectors else "model"
        return settings | {"static": {"vectors": file, "lowercase": vectors["lowercase"]}}

    def score_inputs(self, wildcards: Any) -> dict:
        model, dataset, entry = wildcards.model, wildcards.dataset, self._entry(wildcards)
        files = self.split(model, dataset, "test", encoded=not entry.method.static, vectors=entry.vectors)
        if entry.method.static:  # solved for every head, so that another vector set may choose any
            files["gromov"] = self._shards(model, dataset, "test", entry.sweep(entry.method.measures[1]))
        return files | {"scorer": self.scorer(model, self._tuned_on(dataset), entry)}

    def baseline_inputs(self, wildcards: Any) -> dict:
        contextual = wildcards.vectors == CONTEXTUAL
        return self.split(
            wildcards.model, wildcards.dataset, "test", encoded=contextual, vectors=wildcards.vectors
        )

    def baselines(self, wildcards: Any) -> list[dict]:
        static = wildcards.vectors != CONTEXTUAL
        names = (
            [name for name in BASELINES if name in WITH_STATIC_VECTORS] if static else [*BASELINES, "default"]
        )
        state = {"state": self.settings["state"]}
        return [
            define(name, static=static, **state if name in ("wmd", "wrd") else {}).to_dict() for name in names
        ]

    def evaluate_inputs(self, wildcards: Any) -> dict:
        model, dataset = wildcards.model, wildcards.dataset
        sets = [CONTEXTUAL, *(self._vectors if model == self.first_model else ())]
        scores = [f"{vectors}/baselines" for vectors in sets] + [
            f"{e.vectors}/tuned/{e.method.label}" for e in self.entries(model)
        ]
        files = self.split(model, dataset, "test", encoded=False)
        if self.with_dev:
            files["dev_pairs"] = self._splits[model, self._tuned_on(dataset), "dev"]["pairs"]
        return files | {"scores": [self._path(model, dataset, f"scores/{name}.parquet") for name in scores]}

    def extremes_inputs(self, wildcards: Any) -> dict:
        """Without the anchored method, the default scorer's pairs are aligned."""
        model, dataset = wildcards.model, wildcards.dataset
        files = self.split(model, dataset, "test")
        if entry := self._entries.get((CONTEXTUAL, "anchored")):
            files["scorer"] = self.scorer(model, self._tuned_on(dataset), entry)
        return files | {"distances": self._path(model, dataset, "distances.parquet")}

    def tuned_on(self, wildcards: Any) -> str:
        return self._tuned_on(wildcards.dataset) if self.with_dev else ""

    def audit_inputs(self, wildcards: Any) -> dict:
        return self.sweep_inputs(wildcards) | {
            "terms": self._shards(wildcards.model, wildcards.dataset, "dev", wildcards.sweep)
        }

    def audits(self) -> list[str]:
        solved = [
            name
            for name, (measure, _) in self._sweeps.items()
            if measure.kind in ("fused", "balanced", "gromov")
        ]
        return [self._path(self.first_model, self.with_dev[0], f"audit/{name}.parquet") for name in solved]

    def each_test(self, name: str) -> list[str]:
        return [self._path(model, dataset, name) for model in self._run.models for dataset in self.with_test]

    def each_selection(self, name: str) -> list[str]:
        return [
            self._path(model, dataset, f"selected/{entry.vectors}/{entry.method.label}/{name}")
            for model in self._run.models
            for dataset in self.with_dev
            for entry in self.entries(model)
        ]

    def default_inputs(self, _: Any) -> dict:
        splits = {dataset: self.split(self.first_model, dataset, "dev") for dataset in self.with_dev}
        return {
            f"{key}_{place}": path
            for place, files in enumerate(splits.values())
            for key, path in files.items()
        }
