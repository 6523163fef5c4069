import hashlib
import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from huggingface_hub import constants
from safetensors.torch import load_file, save_file
from transformers import AutoModel, AutoModelForMaskedLM, AutoTokenizer

from lmgeom import checksums
from lmgeom.encode import identity
from lmgeom.encode.identity import Identity, folder_digest
from lmgeom.encode.model import Model
from lmgeom.errors import InputError
from tiny import save_model

COMMIT = "0123456789" * 4


def check(original, offered):
    stored = Identity.from_dict(json.loads(json.dumps(Model.fetch(original).identity.to_dict())))
    stored.check(Model.fetch(offered).identity, "it", "scorer.json")


@pytest.fixture
def copy(tiny_model, tmp_path):
    return Path(shutil.copytree(tiny_model, tmp_path / "A" / "model"))


@pytest.fixture
def hub_cache(tiny_model, tmp_path, monkeypatch):
    """A cache that holds the tiny model as "our/tiny", and no network."""
    repository = tmp_path / "hub" / "models--our--tiny"
    snapshot = repository / "snapshots" / COMMIT
    for folder in (snapshot, repository / "blobs", repository / "refs"):
        folder.mkdir(parents=True)
    (repository / "refs" / "main").write_text(COMMIT)
    for file in Path(tiny_model).iterdir():
        blob = hashlib.sha256(file.read_bytes()).hexdigest()
        shutil.copy(file, repository / "blobs" / blob)
        (snapshot / file.name).symlink_to(f"../../blobs/{blob}")
    monkeypatch.setattr(constants, "HF_HUB_CACHE", str(tmp_path / "hub"))
    monkeypatch.setattr(constants, "HF_HUB_OFFLINE", True)
    return tmp_path / "hub"


def test_the_same_weights_pass_from_any_place(tiny_model, copy, hub_cache, tmp_path):
    (copy / "optimizer.pt").write_text("not read")
    AutoModel.from_pretrained(copy).save_pretrained(tmp_path / "saved again")
    AutoTokenizer.from_pretrained(copy).save_pretrained(tmp_path / "saved again")
    for offered in (copy, "our/tiny", tmp_path / "saved again"):
        check(tiny_model, offered)
        assert Model.fetch(offered).identity == Model.fetch(tiny_model).identity
    assert Model.fetch("our/tiny").identity.short == "0123456"
    assert folder_digest(copy) == folder_digest(tiny_model)


@pytest.mark.parametrize(
    ("options", "difference"),
    [({"seed": 1}, "other weights"), ({"layers": 3}, "3 layers of 2"), ({"heads": 4}, "of 4 heads")],
)
def test_another_model_is_refused(tiny_model, tmp_path, options, difference):
    with pytest.raises(InputError, match=f"scorer.json was made for another model: it .*{difference}"):
        check(tiny_model, save_model(tmp_path, **options))


def test_the_same_weights_pass_with_another_head_or_in_shards(tiny_model, copy, tmp_path):
    AutoModelForMaskedLM.from_pretrained(tiny_model).save_pretrained(copy)  # a head, a prefix, and no pooler
    shards = shutil.copytree(copy, tmp_path / "shards", ignore=shutil.ignore_patterns("model.*"))
    AutoModel.from_pretrained(copy).save_pretrained(shards, max_shard_size="20KB")
    assert len({identity.weights_digest(folder) for folder in (tiny_model, copy, shards)}) == 3
    for original, offered in [(tiny_model, copy), (copy, tiny_model), (copy, shards)]:
        check(original, offered)
    Model.fetch(copy).save(tmp_path / "model.json")
    Model.load(tmp_path / "model.json").identity.check(Model.fetch(shards).identity, "it", "scorer.json")


@pytest.mark.parametrize(
    "changes",
    [
        lambda old: {"pooler.dense.bias": old["pooler.dense.bias"] + 1},
        lambda old: {"embeddings.LayerNorm.bias": old["embeddings.LayerNorm.bias"] + 1e-6},
        lambda old: {name.replace("query", "key"): old[name].clone() for name in old if "query" in name},
        lambda old: {
            name.replace("r.0.", "r.1.") if "r.0." in name else name.replace("r.1.", "r.0."): old[name]
            for name in old
        },
    ],
)
def test_any_changed_or_moved_tensor_is_refused(tiny_model, copy, changes):
    weights = load_file(Path(tiny_model, "model.safetensors"))
    save_file(weights | changes(weights), copy / "model.safetensors")
    with pytest.raises(InputError, match="other weights"):
        check(tiny_model, copy)


def test_another_tokenizer_is_refused(tiny_model, copy):
    AutoTokenizer.from_pretrained(copy, do_lower_case=False).save_pretrained(copy)
    with pytest.raises(InputError, match="another tokenizer"):
        check(tiny_model, copy)


def test_every_shard_counts(copy):
    AutoModel.from_pretrained(copy).save_pretrained(copy / "cut", max_shard_size="20KB")
    before, shard = identity.weights_digest(copy / "cut"), max((copy / "cut").glob("model-*"))
    shard.write_bytes(shard.read_bytes()[:-1] + b"!")
    assert identity.weights_digest(copy / "cut") != before
    shard.unlink()
    with pytest.raises(InputError, match=f"lacks {shard.name}"):
        Model.fetch(copy / "cut")


@pytest.mark.parametrize("stored", [None, [], {"layers": 2}])
def test_a_damaged_identity_is_refused(stored):
    with pytest.raises(InputError, match="identity needs"):
        Identity.from_dict(stored)


def test_a_copied_project_uses_its_own_files_and_no_others(copy, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path / "A")
    Model.fetch("model").save("model.json")
    assert str(tmp_path) not in Path("model.json").read_text()
    monkeypatch.chdir(shutil.copytree(tmp_path / "A", tmp_path / "B"))
    assert Model.load("model.json").folder == str(tmp_path / "B" / "model")
    save_model("model", seed=1)
    with pytest.raises(InputError, match="have changed"):
        _ = Model.load("model.json").folder
    shutil.rmtree("model")
    assert Model.load("model.json").identity == Model.fetch(copy).identity
    with pytest.raises(InputError, match="is not at"):
        _ = Model.load("model.json").folder


def test_a_moved_cache_is_followed(hub_cache, tmp_path, monkeypatch):
    Model.fetch("our/tiny").save(tmp_path / "model.json")
    moved = hub_cache.rename(tmp_path / "moved")
    with pytest.raises(InputError, match="Set HF_HOME"):
        _ = Model.load(tmp_path / "model.json").folder
    monkeypatch.setattr(constants, "HF_HUB_CACHE", str(moved))
    assert Path(Model.load(tmp_path / "model.json").folder).is_relative_to(moved)


def test_large_weights_are_read_once_and_the_hubs_never(copy, hub_cache, tmp_path, monkeypatch):
    read, sha256, file = [], checksums._sha256, copy / "model.safetensors"
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    monkeypatch.setattr(checksums, "_REMEMBER_FROM_BYTES", 0)
    monkeypatch.setattr(checksums, "_sha256", lambda path: read.append(path) or sha256(path))
    monkeypatch.setattr("lmgeom.encode.tensors._digests", read.append)
    assert len({Model.fetch(name).identity for name in (copy, copy, "our/tiny")}) == 1
    assert read == [file]
    status = file.stat()
    file.write_bytes(file.read_bytes()[::-1])
    os.utime(file, ns=(status.st_atime_ns, status.st_mtime_ns))
    assert checksums.file_digest(file) == hashlib.sha256(file.read_bytes()).hexdigest()


def test_the_snakefile_can_import_it():
    code = "import sys, lmgeom.encode.identity; assert 'numpy' not in sys.modules"
    subprocess.run([sys.executable, "-c", code], check=True)
