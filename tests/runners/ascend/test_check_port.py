"""`opferry check-port` on a real port, as it was written and after a person's edits."""

import json
import shutil

import pytest

from runners.protocol.port import FAILED, MIGRATED
from tests.support.processes import opferry

KERNEL = "roll_op/csrc/simt/TensorTransformations.asc"


@pytest.fixture(scope="module")
def written(pytorch, tmp_path_factory):
    out = tmp_path_factory.mktemp("roll")
    done = opferry("port", "roll", "--pytorch", pytorch, cwd=out)
    assert done.returncode == 0, done.stdout + done.stderr
    return out / "ported-ops/roll"


@pytest.fixture
def folder(written, tmp_path):
    return shutil.copytree(written, tmp_path / "my roll")


def edit(path, old, new):
    assert old in path.read_text()
    path.write_text(path.read_text().replace(old, new))


def checked(folder):
    done = opferry("check-port", folder, "--json", cwd=folder.parent)
    return done.returncode, json.loads(done.stdout)


@pytest.mark.long
def test_a_port_that_was_saved_on_windows_passes_and_is_left_as_it_was(folder):
    for path in (path for path in folder.rglob("*") if path.is_file()):
        path.write_bytes(b"\xef\xbb\xbf" + path.read_bytes().replace(b"\n", b"\r\n"))
    before = {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}

    code, report = checked(folder)

    assert (code, report["name"], report["status"]) == (0, "roll", MIGRATED)
    assert report["evidence"]["package_tests"] == "passed"
    assert report["package_tests"]["share"] >= 0.9
    assert {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()} == before


@pytest.mark.long
def test_a_kernel_that_only_copies_fails_the_cases_and_the_ports_own_tests(folder):
    edit(folder / KERNEL, "in_tensor[source_idx]", "in_tensor[linear_index]")

    code, report = checked(folder)

    assert (code, report["status"]) == (1, FAILED)
    assert report["evidence"].items() >= {"emulation": "failed", "package_tests": "failed"}.items()


@pytest.mark.long
def test_an_edit_of_a_shared_header_is_checked_too(folder):
    edit(
        folder / "roll_op/csrc/ascend/runtime_compat.h", "first[0] + blockIdx.x", "blockIdx.x * 0.5"
    )

    code, report = checked(folder)

    assert (code, report["evidence"]["device_check"]) == (1, "failed")
    assert report["blockers"][0]["file"] == "roll_op/csrc/ascend/runtime_compat.h"


@pytest.mark.parametrize(
    ("files", "code", "words"),
    [
        ({}, 2, "it has no schemas.yaml"),
        ({"schemas.yaml": ""}, 2, "it needs one package with sources"),
        (
            {"schemas.yaml": "custom: [", "roll_op/csrc/a.asc": ""},
            1,
            "schemas.yaml: line 1: it is not YAML",
        ),
    ],
)
def test_a_folder_that_is_no_port_gets_its_cause(tmp_path, files, code, words):
    for name, text in files.items():
        (tmp_path / "port" / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / "port" / name).write_text(text)

    done = opferry("check-port", "port", cwd=tmp_path)

    assert (done.returncode, words in " ".join((done.stdout + done.stderr).split())) == (code, True)
