"""Work that runs share: each result is filed under a digest of everything that it depends on."""

import filecmp
import re
from os.path import exists, isfile
from pathlib import Path, PurePosixPath
from typing import Any, NamedTuple
from urllib.parse import unquote, urlsplit

from lmgeom.encode.identity import folder_digest
from lmgeom.encode.layout import setting_files, weight_files
from lmgeom.errors import InputError
from lmgeom.pipeline.fingerprints import PLANNED_FILES, code, contents, digest, watch
from lmgeom.pipeline.layout import SHARED, WORKFLOW

KEY = "[0-9a-f]{12}"
_EXAMPLE = (WORKFLOW / "example").resolve()
# Snakemake takes braces in a path for a wildcard, and lists paths a line each.
_UNFIT_FOR_SNAKEMAKE = re.compile(r"[{}\r\n]|^\s|\s$")


class _Task(NamedTuple):
    inputs: dict[str, Any]
    settings: dict[str, Any]


class SharedWork:
    """Hands out folders `results/_shared/<rule>/<key>`, and tells each rule what its key stands for."""

    def __init__(self) -> None:
        self.originals: dict[str, str] = {}  # the user's path of each copied input
        self.wanted_by: dict[str, list[str]] = {}  # the settings that name each download's key
        self._shards: dict[str, list[str]] = {}
        self._tasks: dict[str, _Task] = {}
        self._checksums: dict[str, str] = {}  # of local files
        self._model_folders: dict[str, str] = {}
        self._sources: dict[str, None] = {}  # local files and downloads, since `take_sources`
        records = Path(SHARED, "download").glob("*/*.json")  # written once the file beside it is verified
        self._downloaded = {record.parent.name for record in records if record.with_suffix("").is_file()}

    def add(self, rule: str, inputs: dict[str, Any], **settings: Any) -> str:
        """The folder for what `rule` makes of these inputs and settings, with today's code."""
        return self._folder(rule, inputs, settings, code(rule))

    def listed(self, folder: str, shards: range) -> str:
        """One file that stands for a folder's shards. With each as an input, planning would be quadratic."""
        self._shards[folder] = [f"{folder}/{shard}" for shard in shards]
        return f"{folder}/shards.json"

    def shards(self, wildcards: Any) -> list[str]:
        self._task(wildcards.key)
        return self._shards[f"{SHARED}/{wildcards.stage}/{wildcards.key}"]

    def broken_lists(self) -> list[str]:
        """Those with a shard that is gone. Snakemake would not miss it while the list is there."""
        lists = {f"{folder}/shards.json": shards for folder, shards in self._shards.items()}
        return [file for file, shards in lists.items() if exists(file) and not all(map(exists, shards))]

    @property
    def keys(self) -> list[str]:
        return sorted(self._tasks)

    def inputs(self, wildcards: Any) -> dict:
        return self._task(wildcards.key).inputs

    def settings(self, wildcards: Any) -> dict:
        return self._task(wildcards.key).settings

    def _task(self, key: str) -> _Task:
        if key not in self._tasks:
            raise InputError(
                f"no shared work has the key {key}: the config, an input or the code has changed since it "
                "was planned. Run the workflow again."
            )
        return self._tasks[key]

    def keys_to_download(self) -> str:
        """A pattern that leaves out finished downloads. With no rule to make them, nothing outdates them."""
        return "".join(f"(?!{key})" for key in sorted(self._downloaded)) + KEY

    def source(self, source: str | dict, setting: str) -> str:
        """The file that a config's source stands for, once downloaded and unpacked if need be."""
        given = {"path": source} if isinstance(source, str) else source
        member = given.get("member")
        if "url" not in given:
            file = self._local(given, setting)
        elif member and _download_key(given, member) in self._downloaded:
            return self._download(given, member)  # the member alone was kept
        else:
            file = self._download(given, None)
            wanted_by = self.wanted_by.setdefault(_download_key(given, None), [])
            wanted_by += {f"`{setting}`"} - {"``", *wanted_by}
        if not member:
            return file
        return f"{self.add('unpack', {'archive': file}, member=member)}/{_file_name(member)}"

    def _download(self, given: dict, member: str | None) -> str:
        key = _download_key(given, member)
        mirrors = [given, *given.get("mirrors", [])]
        written_out = [{**given, "url": each} if isinstance(each, str) else each for each in mirrors]
        settings = self._tasks.setdefault(key, _Task({}, {"mirrors": {}, "is_archive": False})).settings
        settings["mirrors"] |= {mirror["url"]: mirror.get("checksum") for mirror in written_out}
        settings["is_archive"] |= "member" in given
        file = f"{SHARED}/download/{key}/{_file_name(member or unquote(urlsplit(given['url']).path))}"
        self._sources[file] = None
        return file

    def _local(self, given: dict, setting: str) -> str:
        path = _example(given["example"]) if "example" in given else Path(given["path"]).expanduser()
        if not path.is_file():
            hint = "write an address as {url: ...}" if "://" in given.get("path", "") else f"in {Path.cwd()}"
            raise InputError(f"{setting}: there is no file {path} ({hint})")
        file = str(path)
        self._checksums[file], self._sources[file] = contents(path), None
        watch(file, [path])
        if not _UNFIT_FOR_SNAKEMAKE.search(file):
            return file
        folder = self.add("copy_input", {}, original=file, checksum=self._checksums[file])
        watch(Path(folder).name, [path])
        copy = f"{folder}/{_file_name(file)}"
        self.originals[copy] = file
        return copy

    def model(self, model: dict) -> str:
        """The record that `fetch_model` writes of a config's model."""
        folder, name = Path(model["name"]).expanduser(), model["name"]
        files = [*weight_files(folder), *setting_files(folder)] if folder.is_dir() else []
        if folder.is_dir():
            self._model_folders[name] = folder_digest(folder)
        settings = {"name": name, "revision": model["revision"]}
        made = self._folder("fetch_model", {}, settings, code("fetch_model"), self._model_folders.get(name))
        for known_as in (Path(made).name, f"{made}/model.json"):
            watch(known_as, files)
        return f"{made}/model.json"

    def _folder(self, rule: str, inputs: dict, settings: dict, code_digest: str, *more: Any) -> str:
        checksums = list(map(self._checksums.get, _paths(inputs)))
        key = digest([rule, inputs, checksums, settings, code_digest, *more])
        self._tasks[key] = _Task(inputs, settings)
        PLANNED_FILES.setdefault(key, PLANNED_FILES[code_digest])
        return f"{SHARED}/{rule}/{key}"

    def take_sources(self) -> dict:
        """What the models and the sources asked for since the last call are, for the provenance."""
        files, self._sources = sorted(self._sources), {}
        local = {file: self._checksums[file] for file in files if file in self._checksums}
        return {
            "local_files": local | self._model_folders,
            "downloads": [file for file in files if file not in local],
        }


def _download_key(given: dict, member: str | None) -> str:
    """Neither a new mirror nor new download code changes the bytes."""
    source = {"url": given["url"], "checksum": given.get("checksum"), "member": member}
    return digest(["download", {}, [], source, None])


def _example(name: str) -> Path:
    """Relative within a checkout, which may then be moved."""
    file = _EXAMPLE / name
    return file.relative_to(Path.cwd()) if file.is_relative_to(Path.cwd()) else file


def _paths(inputs: dict) -> list[str]:
    return [path for value in inputs.values() for path in ([value] if isinstance(value, str) else value)]


def from_example(section: Any) -> bool:
    """Whether any source in a part of the config is the bundled example, or an unchanged copy of it."""
    if isinstance(section, str):
        bundled = _EXAMPLE / Path(section).name
        return isfile(bundled) and isfile(section) and filecmp.cmp(section, bundled, shallow=False)
    if isinstance(section, dict):
        return "example" in section or from_example(list(section.values()))
    return isinstance(section, list) and any(map(from_example, section))


def _file_name(path: str) -> str:
    return re.sub(r"[^\w.-]", "_", PurePosixPath(path).name).strip(".") or "file"
