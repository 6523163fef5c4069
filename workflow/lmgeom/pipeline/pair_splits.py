"""The paraphrase study's data: each split's pairs, tokens, encodings and static vectors."""

from lmgeom.errors import InputError
from lmgeom.paraphrase.method import HeadMethod, Method
from lmgeom.paraphrase.names import CONTEXTUAL
from lmgeom.pipeline.config import by_name
from lmgeom.pipeline.names import path_name
from lmgeom.pipeline.pair_entries import Entry
from lmgeom.pipeline.run import Run


class Splits:
    """Registers the shared work that `entries` need. Data sets go by the names that they have in paths."""

    def __init__(self, run: Run, entries: list[Entry]) -> None:
        self._run, self._settings = run, run.settings["paraphrase"]
        self._stored = [entry for entry in entries if not entry.method.encodes_itself]
        keyed = [dataset | {"key": path_name(dataset["name"])} for dataset in self._settings["datasets"]]
        if len({dataset["key"].casefold() for dataset in keyed}) < len(keyed):
            raise InputError("paraphrase.datasets: two have the same name, but for case or punctuation")
        self.datasets = {dataset["key"]: dataset for dataset in keyed}
        self.vectors = by_name(self._settings["vectors"], "paraphrase.vectors")
        if CONTEXTUAL in self.vectors:
            raise InputError(
                f"paraphrase.vectors: the name {CONTEXTUAL} stands for the model's hidden states"
            )
        self.model_names = {model["label"]: model["name"] for model in run.settings["models"]}
        self.sources: dict[tuple[str, str], str] = {}
        self._files = {
            (model, dataset, split): self._prepare(model, dataset, split)
            for model in run.models
            for dataset in self.datasets
            for split in self.of(dataset)
        }

    @property
    def first_model(self) -> str:
        return next(iter(self._run.models))

    def of(self, dataset: str) -> list[str]:
        return [split for split in ("dev", "test") if split in self.datasets[dataset]]

    def files(
        self, model: str, dataset: str, split: str, method: Method | None = None, vectors: str = CONTEXTUAL
    ) -> dict:
        """The pairs and the model, with what `method` reads of them."""
        files, keys = self._files[model, dataset, split], ["pairs", "model"]
        if method and method.uses_model:
            keys += ["tokens", "unread", *([] if method.encodes_itself else ["store"])]
        static = {"static": files[vectors, "static"]} if method and method.static else {}
        return {key: files[key] for key in keys} | static

    def states(self, model: str) -> list[int | str]:
        used = (entry.method.for_model(self.model_names[model]).states for entry in self._stored)
        return sorted(set().union(*used), key=str)

    def _heads(self) -> list[str] | None:
        """Whose attention is kept beside the first layer's, which the baselines read; None for all."""
        if not any(isinstance(entry.method, HeadMethod) and not entry.is_baseline for entry in self._stored):
            return []
        return sorted(set(map(str, self._settings["heads"]))) if self._settings["heads"] else None

    def _prepare(self, model: str, dataset: str, split: str) -> dict:
        shared, given = self._run.shared, self.datasets[dataset]
        source = shared.source(given[split], f"paraphrase.datasets: {given['name']}: {split}")
        self.sources[dataset, split] = source
        sampling = (
            {"sample": given["sample"], "seed": self._run.settings["seed"]} if "sample" in given else {}
        )
        reading = {"columns": given.get("columns"), **sampling}
        has_dev = any("dev" in other for other in self.datasets.values())
        # A test split of one class can still be judged at a threshold from dev.
        folder = shared.add(
            "read_pairs", {"file": source}, reading=reading, must_vary=split == "dev" or not has_dev
        )
        files: dict = {"pairs": f"{folder}/pairs.parquet", "model": self._run.models[model]}
        folder = shared.add("tokenize_pairs", dict(files), source=source)
        files |= {"tokens": f"{folder}/tokens", "unread": f"{folder}/unread.json"}
        folder = shared.add(
            "encode_pairs",
            {key: files[key] for key in ("model", "tokens")},
            states=self.states(model),
            heads=self._heads(),
            shards=len(self._run.shards),
            **self._run.encoder,
        )
        files["store"] = shared.listed(folder, self._run.shards)
        for name, vectors in self.vectors.items() if model == self.first_model else ():
            inputs = {"pairs": files["pairs"]}
            if "file" in vectors:
                inputs["file"] = shared.source(vectors["file"], f"paraphrase.vectors: {name}")
            else:
                inputs["model"] = files["model"]
            folder = shared.add("static_vectors", inputs, lowercase=vectors["lowercase"])
            files[name, "static"] = f"{folder}/vectors.npz"
        return files
