"""`opferry sweep` with the real runner, on the real wheels."""

import json

import pytest

from runners.host.machine import Machine
from runners.protocol import Sources, SweepJob
from runners.sweep.job import run_sweep
from tests.support.develop import develop_tree
from tests.support.processes import opferry


def swept(*arguments, cwd):
    done = opferry("sweep", "--json", *arguments, cwd=cwd)
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)


def test_an_extension_is_told_what_the_wheel_lacks(tmp_path):
    source = "auto f(at::Tensor x) { AT_ERROR(); return at::sin(x).cos_() + torch::cat({x}); }"
    (tmp_path / "f.cpp").write_text(source)

    found = swept("--for", "f.cpp", "--no-judge", cwd=tmp_path)

    assert [(op["name"], op["state"], op["spellings"]) for op in found["ops"]] == [
        ("at::cos", "missing", ["Tensor::cos_"]),
        ("at::sin", "missing", ["at::sin"]),
    ]
    assert all(op["author"] for op in found["ops"])
    assert [(op["name"], op["state"]) for op in found["present"]] == [("at::cat", "unjudged")]
    assert [use["name"] for use in found["names"]] == ["AT_ERROR", "Tensor::operator+"]


@pytest.mark.long
def test_what_names_alone_cannot_show_is_found_by_compiling(tmp_path):
    lines = (
        "#include <torch/extension.h>",
        "bool apart(at::Device a, at::Device b) { return a != b; }",
        "at::Tensor pair() { return torch::tensor({1, 2}); }",
        'PYBIND11_MODULE(TORCH_EXTENSION_NAME, m) { m.def("pair", pair); }',
    )
    (tmp_path / "f.cpp").write_text("\n".join(lines))
    (tmp_path / "gpu.cpp").write_text("#include <cuda_runtime.h>\ncudaStream_t stream;\n")

    found = swept("--for", ".", "--no-judge", cwd=tmp_path)["compiled"]

    assert (found["passed"], found["tried"]) == (0, 1)
    assert {2, 3} <= {error["line"] for error in found["errors"]}
    assert "torch/extension.h" in [api["name"] for api in found["apis"]]
    assert found["skipped"] == {"gpu.cpp": "it includes cuda_runtime.h"}


def test_a_sweep_reads_the_files_that_it_is_sent_and_not_the_wheels():
    sent = Sources(commit="c0ffee", files=develop_tree().files)

    found = run_sweep(SweepJob(id="a", paddle_sources=sent, judge=False), Machine(), print)

    assert found.paddle_commit == "c0ffee"
    assert {op.name: op.state for op in found.ops}["at::select"] == "unjudged"


@pytest.mark.long
def test_the_wheels_wrong_ops_are_found_among_the_missing(tmp_path):
    found = swept(cwd=tmp_path)

    ops = {op["name"]: op for op in found["ops"]}
    assert (ops["at::sum"]["state"], ops["at::mT"]["state"]) == ("wrong", "missing")
    assert ops["at::sum"]["findings"]
    assert sum(found["counts"].values()) > 800
    assert "at::roll" in [op["name"] for op in found["ascend"]["ops"]]
