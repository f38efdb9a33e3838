"""These need an NVIDIA GPU. They keep the emulator's recorded answers true to real CUDA."""

import shutil
import subprocess

import pytest

from runners.host import hardware
from runners.host.machine import Machine
from tests.standin.gpu import stories

pytestmark = pytest.mark.skipif(
    not all(map(shutil.which, ("nvidia-smi", "nvcc", "compute-sanitizer"))), reason="no GPU"
)
FIRST = "void* allocated(size_t bytes) { void* start; return cudaMalloc(&start, bytes), start; }\n"
LAST = "int main(int, char** given) { tell(given[1]); }\n"


def outcome(program, story):
    """A story is a fault if CUDA stops it, or if its sanitizer objects."""
    for tool in ("memcheck", "racecheck"):
        checked = ("compute-sanitizer", "--tool", tool, program, story)
        printed = subprocess.run(checked, capture_output=True, text=True).stdout
        assert "SUMMARY: " in printed and "not supported" not in printed
        if "SUMMARY: 0 " not in printed:
            return "fault"
    return subprocess.check_output([program, story], text=True).strip()


def test_cuda_gives_the_recorded_answers(tmp_path):
    from tests.standin.gpu.build import SIMT, nvcc

    (tmp_path / "stories.asc").write_text(FIRST + stories.PROGRAM + LAST)
    nvcc(*SIMT, tmp_path / "stories.asc", "-o", tmp_path / "stories")

    assert {name: outcome(tmp_path / "stories", name) for name in stories.NAMES} == stories.ON_CUDA


def test_a_runner_finds_the_gpu_unless_it_is_hidden(monkeypatch):
    listed = subprocess.check_output(["nvidia-smi", "-L"], text=True).splitlines()
    monkeypatch.delenv("CUDA_VISIBLE_DEVICES", raising=False)

    found = hardware.detect(Machine())

    assert found.gpus and len(found.gpus) == sum(line.startswith("GPU ") for line in listed)
    assert found.gpus[0] in listed[0] and "nvcc" in found.tools
    monkeypatch.setenv("CUDA_VISIBLE_DEVICES", "")
    assert hardware.gpus() == ()
