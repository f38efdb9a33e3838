"""`opferry port --extension` on a small project, one of whose three kernels is wrong."""

import json
import shutil
from pathlib import Path

import pytest

from runners.protocol.port import BLOCKED, FAILED, MIGRATED, PORT_CHECKS
from tests.support.processes import opferry

PROJECT = Path(__file__).with_name("projects") / "rows"
WITH_REFERENCE = ("--extension", PROJECT, "--reference", PROJECT / "reference.py")
KERNEL = "row_sums_op/csrc/simt/sums.asc"


def reports(out):
    return {op["name"]: op for op in json.loads((out / "report.json").read_text())["ops"]}


def said(done):
    return " ".join((done.stdout + done.stderr).split())


@pytest.fixture(scope="module")
def written(tmp_path_factory):
    out = tmp_path_factory.mktemp("rows")
    done = opferry("port", *WITH_REFERENCE, cwd=out)
    assert done.returncode == 1, said(done)
    return out


@pytest.fixture
def out(written, tmp_path):
    return shutil.copytree(written, tmp_path / "my ports")


def make_wrong(folder):
    text = (folder / KERNEL).read_text()
    (folder / KERNEL).write_text(text.replace("parts[0] * scale", "parts[0]"))


@pytest.mark.long
def test_the_right_kernels_pass_and_the_wrong_one_fails(written):
    ops = reports(written)

    statuses = {name: op["status"] for name, op in ops.items()}
    assert statuses == {"row_sums": MIGRATED, "reverse_out": MIGRATED, "rotate": FAILED}
    assert list(ops["row_sums"]["evidence"]) == list(PORT_CHECKS)
    assert ops["row_sums"]["emulation"]["cases"] == {"reference": 3, "refused by both": 1}
    assert all(ops[name]["package_tests"]["share"] >= 0.9 for name in ("row_sums", "reverse_out"))
    assert ops["rotate"]["emulation"]["failure"].startswith("rotate(float32[300])")
    text = (written / "ported-ops/row_sums" / KERNEL).read_text()
    assert text.startswith("// This notice must stay in the port.")


@pytest.mark.long
@pytest.mark.parametrize(("wrong", "state"), [(False, "passed"), (True, "failed")])
def test_check_port_judges_the_folder_as_it_stands(out, wrong, state):
    if wrong:
        make_wrong(out / "ported-ops/row_sums")

    done = opferry("check-port", "ported-ops/row_sums", "--json", cwd=out)

    evidence = json.loads(done.stdout)["evidence"]
    assert (evidence["emulation"], evidence["package_tests"]) == (state, state)
    assert done.returncode == wrong


@pytest.mark.long
def test_porting_again_keeps_an_edit(out):
    make_wrong(out / "ported-ops/row_sums")
    edited = (out / "ported-ops/row_sums" / KERNEL).read_text()

    done = opferry("port", "rows::row_sums", *WITH_REFERENCE, cwd=out)

    assert (done.returncode, reports(out)["row_sums"]["folder"]) == (0, "ported-ops/row_sums.new")
    assert (out / "ported-ops/row_sums" / KERNEL).read_text() == edited


@pytest.mark.long
def test_without_a_file_the_reference_is_the_cpu_path_on_the_calls_of_the_tests(tmp_path):
    opferry("port", "--extension", PROJECT, cwd=tmp_path)

    ops = reports(tmp_path)
    assert ops["row_sums"]["status"] == MIGRATED
    assert sum(ops["row_sums"]["emulation"]["cases"].values()) == 2
    assert (ops["rotate"]["status"], ops["rotate"]["blockers"][0]["rule"]) == (BLOCKED, "no-cases")


@pytest.mark.long
def test_an_op_on_the_stable_abi_keeps_its_registration(tmp_path):
    project = PROJECT.with_name("steady")

    done = opferry(
        "port", "--extension", project, "--reference", project / "reference.py", cwd=tmp_path
    )

    assert (done.returncode, reports(tmp_path)["steps"]["status"]) == (0, MIGRATED), said(done)
    text = (tmp_path / "ported-ops/steps/steps_op/csrc/simt/steps_cuda.asc").read_text()
    assert "STABLE_TORCH_LIBRARY_IMPL(steady, PrivateUse1, m)" in text


@pytest.mark.long
@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("def rotate(x): return x\n", "it has no function `cases()`"),
        ("def cases(): yield 'rotate', (1,)\n", "it has no function of that name"),
        ("def cases(): yield 'rotate'\n", "must yield pairs"),
        ("def cases(): return []\n", "yields nothing"),
        ("def cases(): yield 'rotate', (1,)\ndef rotate(x): return y\n", "line 2: NameError"),
    ],
)
def test_a_faulty_reference_is_bad_input(tmp_path, text, words):
    (tmp_path / "mine.py").write_text(text)

    done = opferry("port", "--extension", PROJECT, "--reference", "mine.py", cwd=tmp_path)

    assert (done.returncode, words in said(done)) == (2, True), said(done)


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (("--extension", "."), "has no op that launches a CUDA kernel"),
        (("--extension", PROJECT, "--reference", "absent.py"), "Cannot read"),
        (("cat", "--reference", "a.py"), "--reference needs --extension"),
    ],
)
def test_bad_input_gets_its_cause(tmp_path, arguments, words):
    done = opferry("port", *arguments, cwd=tmp_path)

    assert (done.returncode, words in said(done)) == (2, True), said(done)
