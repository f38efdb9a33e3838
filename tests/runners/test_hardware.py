"""Scripts stand in for the makers' tools."""

import os

import pytest

from runners.host.hardware import detect
from runners.host.machine import Machine

NPU_TABLE = """\
\tNPU ID    Chip ID    Chip Logic ID    Chip Name
\t0         0          0                Ascend 910B3
\t0         1          -                Mcu
\t1         0          1                Ascend 910B3
"""


@pytest.fixture
def tool(tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", f"{tmp_path}:{os.environ['PATH']}")
    monkeypatch.delenv("CUDA_VISIBLE_DEVICES", raising=False)

    def install(name, printed, status=0):
        (tmp_path / name).write_text(f"#!/bin/sh\nprintf '%s' '{printed}'\nexit {status}\n")
        (tmp_path / name).chmod(0o755)

    return install


def test_a_gpu_is_named_but_offered_only_with_a_wheel_that_can_use_it(tool):
    tool("nvidia-smi", "NVIDIA H100 80GB HBM3\r\nNVIDIA H100 80GB HBM3\r\n\r\n")

    found = detect(Machine())

    assert found.gpus == ("NVIDIA H100 80GB HBM3",) * 2
    assert found.abilities == ("compat", "docs", "extension", "sandbox")
    assert found.tools["paddlepaddle"] == "3.3.1"
    assert found.tools["Paddle wheel"] == "3.3.1 7688495538"


def test_a_broken_driver_is_no_gpu(tool):
    tool("nvidia-smi", "Failed to initialize NVML: Driver/library version mismatch", 18)

    assert detect(Machine()).gpus == ()


def test_ascend_takes_an_npu_and_its_compiler(tool, tmp_path, monkeypatch):
    tool("npu-smi", NPU_TABLE)
    assert "ascend" not in detect(Machine()).abilities
    tool("bisheng", "clang version 15.0.5")
    (tmp_path / "x86_64-linux").mkdir()
    (tmp_path / "x86_64-linux/ascend_toolkit_install.info").write_text("name=x\nversion=9.1.0\n")
    monkeypatch.setenv("ASCEND_HOME_PATH", str(tmp_path))

    found = detect(Machine())

    assert found.npus == ("Ascend 910B3",) * 2 and "ascend" in found.abilities
    assert (found.tools["CANN"], found.tools["bisheng"]) == ("9.1.0", "15.0.5")
