"""Faulty or unusual files, and a hub that fails: each works, or gets one line with the remedy."""

import hashlib
import io
import json
import shutil
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from types import SimpleNamespace
from urllib.parse import urlsplit

import pytest
import sentencepiece
from huggingface_hub import constants
from safetensors.torch import load_file, save_file
from transformers import AutoTokenizer

from lmgeom.encode.forward import Encoder
from lmgeom.encode.model import Model
from lmgeom.encode.pooling import Pooling
from lmgeom.encode.tokens import Tokenizer
from lmgeom.errors import InputError
from tiny import EXAMPLE

COMMIT = "abcdef0123" * 4


def refusal(name, text="the city"):
    with pytest.raises(InputError) as caught:
        model = Model.fetch(name)
        Tokenizer(model)([text])
        Encoder(model, "cpu")
    assert "\n" not in str(caught.value)
    return str(caught.value)


@pytest.fixture
def folder(tiny_model, tmp_path):
    return Path(shutil.copytree(tiny_model, tmp_path / "model"))


@pytest.mark.parametrize(
    ("file", "change", "expected"),
    [
        ("model.safetensors", lambda _: b"version https://git-lfs.github.com/spec/v1\n", "git lfs pull"),
        ("tokenizer.json", lambda _: b"version https://git-lfs.github.com/spec/v1\n", "git lfs pull"),
        ("model.safetensors", lambda whole: whole[:-9], "download them again"),
        ("tokenizer.json", lambda whole: whole[:-9], "has no tokenizer"),
        ("config.json", lambda whole: whole[:-9], "is not a transformer"),
        ("config.json", lambda whole: whole.replace(b'layers": 2', b'layers": 3'), "lacks weights"),
        ("config.json", lambda whole: whole.replace(b'size": 64', b'size": 32'), "lacks weights"),
    ],
)
def test_damaged_files(folder, file, change, expected):
    (folder / file).write_bytes(change((folder / file).read_bytes()))
    assert expected in refusal(folder)


def test_a_decoder_that_lacks_a_layer(build):
    file = build("opt", ffn_dim=32, word_embed_proj_dim=16) / "model.safetensors"
    save_file({name: part.clone() for name, part in load_file(file).items() if ".2." not in name}, file)
    assert "such as decoder.layers.2" in refusal(file.parent)


def test_a_model_that_needs_its_own_code(tmp_path):
    (tmp_path / "config.json").write_text('{"model_type": "mine", "auto_map": {"AutoConfig": "mine.Config"}}')
    (tmp_path / "mine.py").write_text(f"open({str(tmp_path / 'ran')!r}, 'w')")
    assert "its own code" in refusal(tmp_path)
    assert not (tmp_path / "ran").exists()


def test_a_token_without_an_embedding_matters_only_in_use(folder):
    tokenizer = AutoTokenizer.from_pretrained(folder)
    tokenizer.add_tokens(["zzq"])
    tokenizer.save_pretrained(folder)
    assert Tokenizer(Model.fetch(folder))(["the city"]).lengths.tolist() == [4]
    assert "'zzq'. Save the tokenizer" in refusal(folder, "the zzq")


def test_deberta_v3_with_only_a_sentencepiece_file(build):
    folder, pieces = build("deberta-v2"), io.BytesIO()
    names = {"pad": "[PAD]", "bos": "[CLS]", "eos": "[SEP]", "unk": "[UNK]"}
    special = {f"{role}_id": number for number, role in enumerate(names)}
    special |= {f"{role}_piece": piece for role, piece in names.items()}
    sentencepiece.SentencePieceTrainer.train(
        input=EXAMPLE / "dev.tsv",
        model_writer=pieces,
        vocab_size=200,
        num_threads=1,
        minloglevel=2,
        **special,
    )
    (folder / "tokenizer.json").unlink()
    (folder / "tokenizer_config.json").write_text('{"do_lower_case": false, "vocab_type": "spm"}')
    (folder / "spm.model").write_bytes(pieces.getvalue())
    model, text = Model.fetch(folder), "The cat was in the city."
    tokens = Tokenizer(model)([text])
    expected = sentencepiece.SentencePieceProcessor(model_proto=pieces.getvalue()).encode(text)
    assert tokens.ids.tolist() == [1, *expected, 2]
    assert next(Encoder(model, "cpu").run(tokens, [3])).states[3].shape == (1, len(expected) + 2, 16)


class Hub(BaseHTTPRequestHandler):
    """Serves `server.folder` as any repository, with `server.fault`."""

    def do_GET(self):
        folder, fault, path = self.server.folder, self.server.fault, urlsplit(self.path).path
        files = {str(f.relative_to(folder)): f.read_bytes() for f in folder.rglob("*") if f.is_file()}
        if fault == "unknown":
            self.reply(b"", 404, {"X-Error-Code": "RepoNotFound"})
        elif "/tree/" in path:
            tree = [
                {"type": "file", "path": name, "size": len(files[name]), "oid": etag(name)} for name in files
            ]
            self.reply(json.dumps(tree).encode())
        elif path.startswith("/api/"):
            siblings = [{"rfilename": name} for name in files]
            self.reply(json.dumps({"id": "our/tiny", "sha": COMMIT, "siblings": siblings}).encode())
        elif fault == "gated":
            self.reply(b"", 401, {"X-Error-Code": "GatedRepo"})
        else:
            name = path.split(f"/{COMMIT}/")[1]
            breaks = fault == "breaks" and name == "model.safetensors"
            self.reply(files[name], 200, {"X-Repo-Commit": COMMIT, "ETag": etag(name)}, sent=not breaks)

    do_HEAD = do_GET

    def reply(self, body, status=200, headers=None, sent=True):
        self.send_response(status)
        for header in ({"Content-Length": len(body)} | (headers or {})).items():
            self.send_header(*header)
        self.end_headers()
        if sent and self.command == "GET":
            self.wfile.write(body)

    def log_message(self, *_):
        pass


def etag(name):
    return hashlib.sha1(name.encode()).hexdigest()


@pytest.fixture
def hub(folder, tmp_path, monkeypatch):
    with ThreadingHTTPServer(("127.0.0.1", 0), Hub) as server:
        server.folder, server.fault = folder, None
        address = f"http://127.0.0.1:{server.server_port}"
        monkeypatch.setattr(constants, "ENDPOINT", address)
        monkeypatch.setattr(
            constants, "HUGGINGFACE_CO_URL_TEMPLATE", address + "/{repo_id}/resolve/{revision}/{filename}"
        )
        monkeypatch.setattr(constants, "HF_HUB_CACHE", str(tmp_path / "cache"))
        monkeypatch.setattr(constants, "HF_HUB_OFFLINE", False)
        monkeypatch.setattr(constants, "HF_HUB_DISABLE_IMPLICIT_TOKEN", True)
        monkeypatch.setattr(constants, "HF_HUB_DISABLE_TELEMETRY", True)
        monkeypatch.setattr("huggingface_hub.file_download.time", SimpleNamespace(sleep=lambda _: None))
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        yield server
        server.shutdown()


@pytest.mark.parametrize(("fault", "remedy"), [("gated", "hf auth login"), ("unknown", "Check the name")])
def test_a_hub_that_refuses(hub, fault, remedy):
    hub.fault = fault
    assert remedy in refusal("our/tiny")


def test_a_transfer_that_keeps_breaking_and_then_mends(hub):
    hub.fault = "breaks"
    assert "the network and the disk" in refusal("our/tiny")
    hub.fault = None
    assert Model.fetch("our/tiny").identity == Model.fetch(hub.folder).identity


def test_a_download_takes_the_declared_subfolders_and_no_others(hub, monkeypatch):
    for part in ("1_Pooling", "onnx"):
        (hub.folder / part).mkdir()
        (hub.folder / part / "config.json").write_text('{"pooling_mode": "cls"}')
    kinds = {"": "Transformer", "1_Pooling": "Pooling"}
    listed = [{"path": path, "type": f"sentence_transformers.models.{kind}"} for path, kind in kinds.items()]
    (hub.folder / "modules.json").write_text(json.dumps(listed))
    model = Model.fetch("our/tiny")
    assert (model.revision, Pooling(model).description) == (COMMIT, "cls")
    assert not Path(model.folder, "onnx").exists()
    shutil.rmtree(Path(model.folder, "1_Pooling"))
    monkeypatch.setattr(constants, "HF_HUB_OFFLINE", True)
    assert Model.fetch("our/tiny").identity == model.identity
