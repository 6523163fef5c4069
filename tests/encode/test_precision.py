"""The hardware is stood in for: no GPU, and no particular CPU, is needed."""

import subprocess
import sys

import pytest
import torch

from lmgeom.devices import precision_in_force

GPU = torch.device("cuda")


@pytest.fixture(autouse=True)
def settings_restored():
    before = torch.backends.cuda.matmul.fp32_precision, torch.backends.mkldnn.matmul.fp32_precision
    yield
    torch.set_float32_matmul_precision("highest")
    torch.backends.cuda.matmul.fp32_precision, torch.backends.mkldnn.matmul.fp32_precision = before


@pytest.mark.parametrize(
    ("setting", "capability", "override", "expected"),
    [
        ("highest", (9, 0), "1", "float32"),
        ("high", (9, 0), "1", "float32 with tf32 products"),
        ("high", (9, 0), "0", "float32"),
        ("high", (7, 5), "1", "float32"),
    ],
)
def test_a_callers_setting_on_a_gpu(monkeypatch, setting, capability, override, expected):
    monkeypatch.setattr(torch.cuda, "get_device_capability", lambda _: capability)
    monkeypatch.setenv("NVIDIA_TF32_OVERRIDE", override)
    torch.set_float32_matmul_precision(setting)
    assert precision_in_force(GPU, "float32") == expected
    assert precision_in_force(GPU, "float16") == "float16"


@pytest.mark.parametrize(("able", "expected"), [(True, "float32 with bf16 products"), (False, "float32")])
def test_a_callers_setting_on_a_cpu(monkeypatch, able, expected):
    monkeypatch.setattr(torch.cpu, "get_capabilities", lambda: {"amx_bf16": able})
    assert precision_in_force("cpu", "float32") == "float32"
    torch.set_float32_matmul_precision("medium")
    assert precision_in_force("cpu", "float32") == expected


def test_the_variable_that_nvidias_containers_set(monkeypatch):
    monkeypatch.setenv("TORCH_ALLOW_TF32_CUBLAS_OVERRIDE", "1")  # read once, when torch starts
    code = (
        "import torch; from lmgeom.devices import precision_in_force as named; "
        "torch.cuda.get_device_capability = lambda _: (9, 0); "
        "print(named(torch.device('cuda'), 'float32'), named('cpu', 'float32'), sep=';', end='')"
    )
    assert subprocess.check_output([sys.executable, "-c", code]) == b"float32 with tf32 products;float32"
