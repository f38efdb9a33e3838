import os

import numpy as np
import pytest

from runners.extension.compare import accurate, distribution_fault, faults
from runners.extension.diagnostics import compile_errors, merged, unresolved
from runners.extension.inside.frames import Frame
from runners.extension.inside.places import PROJECT
from runners.extension.project import copy_project, files_in
from runners.extension.requirements import install
from runners.extension.status import judged
from runners.host.cache import Cache
from runners.protocol.extension import ExtensionResult

LABEL = "the result"


def returned(values, dtype):
    array = np.array(values, dtype)
    part = {"dtype": dtype, "sizes": list(array.shape), "blob": 0}
    return Frame({"error": None, "parts": {LABEL: part}}, [array.tobytes()])


def threw(error):
    return Frame({"error": error, "parts": {}})


def draws(values):
    return Frame({"labels": ["a"], "rows": len(values)}, [np.array(values, float).tobytes()])


def test_floats_have_tolerances_and_integers_have_none():
    assert not any(faults(returned([1e6], "float32"), returned([1e6 + 1], "float32")))
    assert any(faults(returned([10**6], "int64"), returned([10**6 + 1], "int64")))


@pytest.mark.parametrize(("ours", "passes"), [(99.999, True), (100.1, False)])
def test_a_float_outside_the_tolerances_must_be_as_accurate_as_torchs(ours, passes):
    torch, paddle = returned([100.001], "float32"), returned([ours], "float32")

    assert any(faults(torch, paddle))
    assert accurate(torch, paddle, LABEL, [returned([100], "float64")]) is passes


def test_an_error_for_a_missing_kernel_is_not_torchs_error():
    theirs = threw("RuntimeError: x must have one dim")

    assert not any(faults(theirs, threw("ValueError: the rank is 2")))
    assert any(faults(theirs, threw("RuntimeError: The kernel `abs` is not registered")))
    assert any(faults(theirs, threw("TypeError: f(): incompatible function arguments")))


def test_draws_match_in_their_distribution():
    random = np.random.default_rng(0)
    dice = draws(random.integers(0, 6, 1000))

    assert distribution_fault(dice, draws(random.integers(0, 6, 1000))) is None
    assert distribution_fault(dice, draws(random.integers(0, 4, 1000)))
    assert distribution_fault(draws([3] * 1000), draws([3] * 900 + [4] * 100))


def test_an_error_in_a_header_is_placed_in_the_project():
    output = f"""In file included from {PROJECT}/a.cpp:1:
/x/ATen/T.h: In instantiation of ‘T f() [with T = int]’:
{PROJECT}/src/../a.h:9:12:   required from here
/x/ATen/T.h:40:3: error: no match for ‘operator!=’ (operand types are ‘c10::Device’ and ‘int’)
{PROJECT}/a.cpp:20:5: error: ‘const class at::Tensor’ has no member named ‘svd’; did you mean ‘sum’?
{PROJECT}/a.cpp:21:5: error: ‘const class at::Tensor’ has no member named ‘svd’
/x/ATen/D.h:7:1: error: ‘kFoo’ is not a member of ‘at’
{PROJECT}/a.cpp:30:3: note: in expansion of macro ‘AT_FOO’
"""

    found = merged(compile_errors(output, PROJECT / "a.cpp"))

    assert [(each.name, each.place, each.count) for each in found] == [
        ("c10::Device::operator!=", "a.h:9", 1),
        ("at::Tensor::svd", "a.cpp:20", 2),
        ("at::kFoo", "a.cpp:30", 1),
    ]


def test_pythons_own_symbols_are_not_missing():
    output = f"""/usr/bin/ld: /cache/{"a" * 24}/object.o: in function `_Z1fv':
a.cpp:(.text+0x5): warning: undefined reference to `_ZN2at3fooEv'
/usr/bin/ld: a.cpp:(.text+0xa): warning: undefined reference to `PyErr_Clear'
"""

    assert list(unresolved(output)) == [("a" * 24, "_ZN2at3fooEv")]


def test_a_copy_has_nothing_that_leads_out_of_the_project(tmp_path):
    project = tmp_path / "project"
    for name in ("a.cpp", "venv/pyvenv.cfg", "out/site/opferry_adapter/ops.py", "../secret"):
        (project / name).parent.mkdir(parents=True, exist_ok=True)
        (project / name).touch()
    (project / "inner").symlink_to(project / "a.cpp")
    (project / "outer").symlink_to(tmp_path / "secret")
    (project / "above").symlink_to("..")
    os.mkfifo(project / "pipe")

    copy_project(project, tmp_path / "copy", ())

    assert [path.name for path in files_in(tmp_path / "copy")] == ["a.cpp", "inner"]


def test_pip_is_given_no_address_no_option_and_no_other_torch(tmp_path):
    asked = ["torch==1.0", "numpy<1", "--index-url=x", "./here", "x @ file:///nowhere", "a.whl"]

    installed = install(asked, Cache(tmp_path), pytest.fail)

    assert (installed.folders, installed.absent) == ((), ("x",))


GOOD = {
    "modules": {"a": True},
    "imports": {"a": None},
    "calls": {"recorded": 2, "matched": 2},
    "tests": {"command": "", "passed_on_torch": 1, "failed_on_torch": 0, "skipped_on_torch": 0},
}
IN_CPP = {"in_extension": [{"message": "", "count": 1, "first": ""}]}
UNCOMPARED = {"functions": {"a.f": {"recorded": 1, "not_compared": 1}}}


@pytest.mark.parametrize(
    ("change", "status"),
    [
        ({}, "verified"),
        ({"calls": {}}, "partial"),
        ({"calls": GOOD["calls"] | {"errors": 2}}, "partial"),
        ({"calls": GOOD["calls"] | {"without_tensors": 1}}, "verified"),
        ({"calls": GOOD["calls"] | {"without_tensors": 2}}, "partial"),
        ({"calls": GOOD["calls"] | {"without_tensors": 1, "errors": 1}}, "partial"),
        ({"calls": GOOD["calls"] | {"refused": 1}}, "partial"),
        ({"calls": GOOD["calls"] | UNCOMPARED}, "partial"),
        ({"tests": GOOD["tests"] | IN_CPP}, "partial"),
        ({"modules": {"a": True, "b": False}}, "partial"),
        ({"files": {"failed_on_torch": {"b/setup.py": "an error"}}}, "partial"),
        ({"imports": {"a": "an error"}}, "partial"),
        ({"imports": {"a": "an error"}, "calls": {}}, "failed"),
        ({"calls": GOOD["calls"] | {"differed": 1}}, "failed"),
        ({"modules": {"a": False}}, "failed"),
    ],
)
def test_any_gap_in_the_evidence_lowers_the_status(change, status):
    assert judged(ExtensionResult(job_id="a", **GOOD | change)).status == status
