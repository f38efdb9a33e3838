"""These run `opferry extension` on projects of our own, with both real frameworks."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from runners.extension.project import folder_digest
from tests.support.processes import opferry

PROJECTS = Path(__file__).with_name("projects")


def extension(project, out, *options):
    done = opferry("extension", project, "--out", out, *options, cwd=out.parent)
    return done, json.loads((out / "report.json").read_text())


@pytest.fixture(scope="module")
def tiny(tmp_path_factory):
    out, before = tmp_path_factory.mktemp("tiny") / "out", folder_digest(PROJECTS / "tiny")
    done, report = extension(PROJECTS / "tiny", out)
    assert folder_digest(PROJECTS / "tiny") == before
    return done, report, out


def test_an_extension_that_behaves_alike_is_verified(tiny):
    done, report, _ = tiny

    assert (done.returncode, report["status"], report["reasons"]) == (0, "verified", [])
    calls = report["calls"]
    assert calls["matched"] == calls["recorded"] == 10
    ways = ("with_gradients", "errors", "by_distribution", "with_unset_memory")
    assert [calls[way] for way in ways] == [1, 1, 1, 1]
    assert "tiny.wrong_values" in calls["not_called"]
    assert (report["files"]["compiled"], report["files"]["cuda"]) == (1, ["csrc/ops.cu"])


def test_a_failure_in_paddles_python_is_reported_apart(tiny):
    tests = tiny[1]["tests"]

    assert (tests["passed_on_torch"], tests["skipped_on_torch"]) == (9, 1)
    assert (tests["passed_on_paddle"], tests["in_extension"]) == (8, [])
    assert "untyped_storage" in tests["in_paddle_python"][0]["message"]


def test_the_report_and_the_patch_have_what_it_needs(tiny):
    _, report, out = tiny

    needed = {need["name"]: need["used_at"] for need in report["needed"]}
    assert needed["at::rand"] == "csrc/ops.cpp:29"
    assert "at::abs" not in needed
    assert "define AT_DISPATCH_FLOATING_TYPES(" in (out / "paddle.patch").read_text()
    assert (out / "include/ATen/Dispatch.h").is_file()
    assert "`at::rand` | `csrc/ops.cpp:29`" in (out / "report.md").read_text()


def test_the_package_runs_on_paddle_without_torch(tiny):
    script = (
        "import sys, paddle; paddle.enable_compat(); from tiny import ops\n"
        "a, b, out = (paddle.to_tensor([value]) for value in (5.0, 2.0, 0.0))\n"
        "ops.subtract_out(out=out, b=b, a=a)\n"
        "print(b.item(), out.item(), 'libtorch' in open('/proc/self/maps').read())"
    )
    variables = os.environ | {"PYTHONPATH": str(tiny[2] / "site")}

    printed = subprocess.check_output([sys.executable, "-c", script], env=variables, text=True)

    assert printed == "2.0 3.0 False\n"


def test_each_way_of_behaving_differently_is_caught(tiny, tmp_path):
    done, report = extension(PROJECTS / "tiny", tmp_path / "out", "--test", "python differences.py")

    assert (done.returncode, report["status"]) == (1, "failed")
    assert "Compiling" not in done.stderr
    found = {each["function"]: each["detail"] for each in report["calls"]["differences"]}
    expected = {
        "tiny.wrong_values": "element 0 of the result is 2.0 on torch and 2.002",
        "tiny.wrong_gradient": "of the gradient of tensor argument 0",
        "tiny.wrong_dtype": "int32[2, 2] on torch and float64[2, 2] on Paddle",
        "tiny.wrong_view": "on torch and new memory on Paddle",
        "tiny.wrong_write": "the memory of tensor argument 0",
        "tiny.wrong_noise": "the distributions differ",
        "tiny.wrong_crash": "Paddle crashes (Aborted)",
        "tiny.wrong_check": "Paddle returns",
        "tiny.refusal": "torch returns; Paddle throws",
    }
    assert found.keys() == expected.keys()
    assert [name for name, words in expected.items() if words not in found[name]] == []
    assert [report["calls"][count] for count in ("matched", "differed", "refused")] == [1, 8, 1]


@pytest.mark.long
def test_without_a_recorded_call_it_is_not_verified(tmp_path):
    project = shutil.copytree(PROJECTS / "tiny", tmp_path / "tiny")
    shutil.rmtree(project / "tests")

    done, report = extension(project, project / "out")

    assert (done.returncode, report["status"]) == (1, "partial")
    assert report["reasons"] == ["The project has no tests. Name a command with --test."]


@pytest.mark.long
def test_verify_patches_gives_each_need_its_verdict_and_its_tests(tmp_path):
    out = tmp_path / "out"

    done, report = extension(PROJECTS / "tiny", out, "--verify-patches")

    upstream = json.loads((out / "upstream/report.json").read_text())
    statuses = {op["name"]: op["status"] for op in upstream["ops"]}
    assert {statuses[need["name"]] for need in report["needed"]} == {"verified", "partial"}
    assert done.returncode == 0
    assert "RandTest.cpp" in (out / "pcat.patch").read_text()
    assert (out / "paddle.patch").read_text() == (out / "upstream/paddle.patch").read_text()


@pytest.mark.long
def test_a_project_in_a_subfolder_with_classes_cuda_and_missing_apis(tmp_path):
    _, report = extension(PROJECTS / "mixed", tmp_path / "out")

    assert report["status"] == "partial"
    assert report["modules"] == {"mixed._core": True, "mixed._lacking": False}
    assert [(each["name"], each["file"], each["line"]) for each in report["missing"]] == [
        ("ATen/LegacyVmapMode.h", "ext/csrc/lacking.cpp", 1),
        ("at::fbgemm_pack_quantized_matrix", "ext/csrc/lacking.cpp", 4),
    ]
    assert report["files"]["cuda"] == ["ext/csrc/core.cu"]
    calls = report["calls"]
    assert (calls["matched"], calls["recorded"], calls["with_gradients"]) == (5, 6, 1)
    assert calls["why_not_compared"] == {"An argument is of the type function.": 1}
    assert report["tests"]["passed_on_paddle"] == 1


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["nowhere", "--out", "out"], "does not exist"),
        (["project", "--out", "project"], "would overwrite the project"),
        (["project", "--out", "out"], "no setup.py that builds C++"),
        (["project", "--out", "mine"], "has files of yours"),
    ],
)
def test_bad_input_is_refused_and_loses_nothing(tmp_path, arguments, words):
    (tmp_path / "project").mkdir()
    (tmp_path / "mine/include").mkdir(parents=True)
    (tmp_path / "mine/include/own.h").touch()

    done = opferry("extension", *arguments, cwd=tmp_path)

    assert done.returncode == 2 and words in done.stderr
    assert (tmp_path / "mine/include/own.h").exists()
