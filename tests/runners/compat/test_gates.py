"""The base's own gates, on the stand-in for develop."""

import datetime
from dataclasses import replace

import pytest

from runners.aten.ops import find_op
from runners.compat.emit.harness import Source
from runners.compat.emit.proofs import Proof
from runners.compat.emit.record import Record
from runners.compat.gates import patch
from runners.compat.gates.gtests import outcomes
from runners.compat.gates.patch import Gates, culprits
from runners.compat.gates.uses import Uses, calls_in
from runners.compat.gates.wheel import fitted
from runners.compat.job import run_compat
from runners.compat.verify.verifier import Verdict
from runners.compat.work import Work
from runners.compat.workspace import Workspace
from runners.protocol import CHECKS, CompatJob, OpPaths, Part, Sources
from runners.protocol.paths import CMAKE_LISTS, SIGNATURE_CHECKER, TENSOR_BODY, TESTS
from templates import render
from tests.support.authoring import assert_passed, by_name
from tests.support.develop import develop_tree

TEST = f"{TESTS}/theirs_test.cc"
INCLUDES = '#include "ATen/ATen.h"\n#include "gtest/gtest.h"\n'


def with_tests(**texts):
    """Develop with only these tests, since each costs two compilations."""
    lists = "".join(f"cc_test({name} SRCS {name}.cc)\n" for name in texts)
    files = {f"{TESTS}/{name}.cc": INCLUDES + text for name, text in texts.items()}
    return develop_tree().with_texts({CMAKE_LISTS: lists, **files})


@pytest.fixture(scope="module")
def workspace(toolchain):
    with Workspace(fitted(toolchain, develop_tree())) as workspace:
        yield workspace


def judged(workspace, base, **edits):
    """Run the gates on hand-made repairs. Each is a list of (path, old text, new text)."""

    def tree(works):
        patched = base
        for path, old, new in (edit for work in works for edit in edits[work.op.name]):
            assert old in patched.text(path)
            patched = patched.with_texts({path: patched.text(path).replace(old, new, 1)})
        return patched

    works = {}
    for name in edits:
        gtest = Source(OpPaths(name).gtests[0], "", "")
        record = Record(find_op(name), None, Proof(gtest, gtest, (), False, {}), *[None] * 5)
        works[name] = Work(record.op, 0, "", Verdict({}), "verified", record=record)
    Gates(base, workspace, tree, lambda message: None).judge(list(works.values()))
    return works


def states(works, gate):
    return {name: work.checks[gate] for name, work in works.items()}


def harmless(name):
    return [(OpPaths(name).header, "#pragma once", "#pragma once\n// Repaired.")]


def test_a_new_finding_fails_the_op_that_it_names_and_an_old_one_fails_none(workspace):
    header = OpPaths("t").header
    base = with_tests()
    theirs = "namespace at {\ninline void theirs() {}"
    base = base.with_texts({header: base.text(header).replace("namespace at {", theirs, 1)})

    works = judged(
        workspace,
        base,
        t=harmless("t"),
        abs=[(OpPaths("abs").header, "#pragma once", "#pragma once\nnamespace at {}")],
        equal=[(TENSOR_BODY, " public:", " public:\n  bool equal(int other) const;")],
    )

    assert states(works, "signature_checker") == {"t": "passed", "abs": "failed", "equal": "failed"}
    assert "ATen/ops/abs.h: expected one or two" in works["abs"].reason
    assert "TensorBody.h" in works["equal"].reason and "equal(int other)" in works["equal"].reason


def test_a_checker_that_crashes_on_an_ops_code_fails_that_op(workspace):
    unclosed = [(OpPaths("abs").header, "#pragma once", "#pragma once\nnamespace at {")]

    works = judged(workspace, with_tests(), t=harmless("t"), abs=unclosed)

    assert states(works, "signature_checker") == {"t": "passed", "abs": "failed"}
    assert "it crashes with exit code 1" in works["abs"].reason


def test_a_checker_that_never_works_is_not_run(workspace):
    base = with_tests().with_texts({SIGNATURE_CHECKER: "import a_module_that_we_lack\n"})

    (work,) = judged(workspace, base, t=harmless("t")).values()

    assert (work.status, set(work.checks.values())) == ("verified", {"not-run"})


def test_without_a_sandbox_none_of_the_bases_code_runs(workspace, monkeypatch):
    monkeypatch.setattr(patch, "sandbox_fault", lambda: "bubblewrap is not installed")

    (work,) = judged(workspace, develop_tree(), sum=harmless("sum")).values()

    assert work.checks == dict.fromkeys(patch.GATES, "not-run")


def test_a_test_that_stops_compiling_fails_the_op_but_not_one_that_never_built(workspace):
    base = with_tests(
        theirs_test="TEST(Abs, Works) { at::abs(at::ones({1})); }",
        gpu_test="#include <no_such_toolkit.h>\nTEST(T, Gpu) { at::ones({1}).t(); }",
        ATen_t_test="TEST(T, Rewritten) { at::ones({1}).t(); }",
    )
    broken = [(OpPaths("abs").header, "experimental::abs(", "experimental::no_abs(")]

    works = judged(workspace, base, abs=broken, t=harmless("t"))

    assert states(works, "existing_tests") == {"abs": "failed", "t": "not-run"}
    assert f"{TEST} passed before, and now it no longer compiles" in works["abs"].reason
    assert "no_abs" in works["abs"].reason
    assert works["t"].existing_tests == ()


@pytest.mark.long
def test_two_ops_that_break_the_same_tests_are_both_found_in_a_large_patch(workspace, monkeypatch):
    monkeypatch.setattr(patch, "LARGEST_BATCH", 2)
    both = "TEST(Their, Case) { at::ones({1}).t().abs().reciprocal(); }"
    base = with_tests(one_test="TEST(Their, Case) { at::ones({1}).t().abs(); }", theirs_test=both)

    def crashing(name):
        return [(OpPaths(name).header, "& self) {", "& self) { abort();")]

    works = judged(
        workspace, base, t=harmless("t"), abs=crashing("abs"), reciprocal=crashing("reciprocal")
    )

    assert [work.status for work in works.values()] == ["verified", "failed", "failed"]
    assert f"{TEST} passed before, and now Their.Case crashes" in works["reciprocal"].reason


def test_each_case_has_its_own_outcome_and_a_crash_stops_no_other(workspace):
    base = with_tests(
        theirs_test="""
            #include "test/cpp/prim/init_env_utils.h"
            TEST(Their, Crash) { abort(); }
            TEST(Their, Right) { paddle::prim::InitTensorOperants(); }
            TEST(Their, RightNot) { EXPECT_EQ(at::ones({2}).numel(), 3); }
            TEST(Their, Skip) { GTEST_SKIP(); }
        """
    )

    found = outcomes(workspace.overlaid(base), base, TEST)

    assert found.passed == ["Their.Right"]
    assert found.regressions(found) == []
    before = replace(found, cases=dict.fromkeys([*found.cases, "Their.Gone"]))
    crash, wrong, skip, gone = found.regressions(before)
    assert crash == "Their.Crash crashes with exit code 134"
    assert wrong.startswith("Their.RightNot fails: theirs_test.cc:7: Failure Expected equality")
    assert (skip, gone) == ("Their.Skip is skipped", "Their.Gone does not run")


@pytest.mark.parametrize(
    ("text", "op", "used"),
    [
        ("x.sum();", "sum", True),
        ("x.item<float>();", "item", True),
        ("x[0];", "as_strided", True),
        ("at::equal(x, y);", "item", True),
        ('std::abs(1); // x.abs()\n f("abs(1)");', "abs", False),
    ],
)
def test_a_use_is_found_through_other_headers_too(text, op, used):
    assert bool(Uses(develop_tree()).names_reaching(find_op(op)) & calls_in(text)) == used


def test_ops_that_fail_only_together_share_the_blame():
    def faults(some):
        return ["fault"] * ({"a", "b"} <= set(some))

    assert culprits("abcd", ["fault"], faults) == {"a": ["fault"], "b": ["fault"]}


@pytest.fixture(scope="module")
def job(machine, tmp_path_factory):
    """Their test pins a layout that `abs` gets wrong, and their `reciprocal` gives wrong values."""
    base = with_tests(
        theirs_test="""
            TEST(Their, AlreadyFails) { EXPECT_EQ(at::ones({1}).reciprocal().numel(), 2); }
            TEST(Their, AbsIsContiguous) {
              EXPECT_TRUE(at::ones({2, 3}).reciprocal().t().abs().is_contiguous());
            }
        """
    )
    header, kernel = OpPaths("reciprocal").header, "experimental::reciprocal("
    base = base.with_texts({header: base.text(header).replace(kernel, "experimental::rsqrt(", 1)})
    job = CompatJob(
        id="job",
        ops=("reciprocal", "absolute"),
        date=datetime.date(2026, 7, 1),
        seed=7,
        paddle_sources=Sources(commit="0" * 40, files=base.files),
    )
    out = tmp_path_factory.mktemp("out")
    return run_compat(job, machine, lambda message: None, out), out


@pytest.mark.long
def test_a_repair_that_breaks_a_test_fails_with_what_needs_it_and_the_rest_goes_on(job):
    result, _ = job
    ops = by_name(result)

    assert (ops["abs"].status, ops["abs"].evidence["existing_tests"]) == ("failed", "failed")
    assert f"{TEST} passed before, and now Their.AbsIsContiguous fails" in ops["abs"].reason
    assert "AlreadyFails" not in ops["abs"].reason
    assert ops["absolute"].reason == "It needs at::abs, which did not pass."
    assert_passed(ops["reciprocal"])
    assert [ops["reciprocal"].evidence[gate] for gate in patch.GATES[:2]] == ["passed", "passed"]
    assert "ops/reciprocal.h" in result.paddle.diff and "ops/abs" not in result.paddle.diff


@pytest.mark.long
def test_the_patch_and_its_report_carry_the_review(job):
    result, out = job
    review = result.paddle.review

    assert review.existing_tests == (TEST,)
    assert 20 < review.coverage.covered <= review.coverage.lines < review.added_lines
    assert "a use of `cc_test`" in [approval.cause for approval in review.approvals]
    report = (out / "report.md").read_text()
    assert f"run {review.coverage.covered} of the {review.coverage.lines} new lines" in report
    changed = by_name(result)["reciprocal"].changed_value
    assert ": element 0 was " in changed and changed in report


@pytest.mark.long
def test_the_report_and_the_summary_show_the_parts(job):
    result, out = job
    parts = (Part(ops=ops, paddle=result.paddle) for ops in ((), ("at::reciprocal",)))
    result = result.model_copy(update={"parts": tuple(parts)})
    size = f"{result.paddle.review.added_lines} added lines; the gtests run "

    report = render("compat/report.md.j2", result=result, checks=CHECKS)
    summary = render("cli/compat.txt.j2", result=result, reports=result.ops, out=out, brief=False)

    assert "### Part 1 of 2: shared helpers\n\n- Added lines: " in report
    assert f"Results change in: at::reciprocal\nPaddle patch: {size}" in summary
    assert f"\nPart 2 (at::reciprocal): {size}" in summary
