"""Recipes, aliases, repairs and random ops through whole jobs, on the real wheels."""

import subprocess
import textwrap

import pytest

from runners.compat.emit.harness import OWN_HARNESS
from runners.protocol import OpPaths
from tests.support.authoring import assert_passed, by_name, run_job

SAMPLE = {"vstack": "recipe", "absolute": "alias", "bmm": "recipe"}
REPAIRED = ("transpose", "zeros_like")
HEAD = "// A test's recipe.\n// 测试用\n// == *\n"


@pytest.fixture(scope="module")
def built(machine, tmp_path_factory):
    out = tmp_path_factory.mktemp("out")
    result = run_job(machine, *SAMPLE, *REPAIRED, "rand", "item", out=out, overloads=False)
    assert result.error is None
    return by_name(result), out


@pytest.mark.parametrize("name", SAMPLE)
def test_an_op_of_each_kind_ends_verified_and_names_its_author(built, name):
    op = built[0][name]
    assert_passed(op)
    assert op.author == SAMPLE[name]


def test_a_job_brings_the_ops_that_a_recipe_needs_and_puts_them_first(built):
    ops, out = built
    assert ops["vstack"].needs == ("at::cat", "at::atleast_2d")
    assert list(ops)[:3] == ["cat", "atleast_2d", "vstack"]
    for name in ("cat", "atleast_2d"):
        assert_passed(ops[name])
    assert ops["bmm"].needs == ()
    assert "#include <ATen/ops/cat.h>" in (out / "include/ATen/ops/vstack.h").read_text()


@pytest.mark.parametrize("name", REPAIRED)
def test_a_repair_shows_a_failing_case_before_and_after(built, name):
    op = built[0][name]
    assert_passed(op)
    assert op.change == "repair"
    cases = [line.partition("): Paddle ")[0] for line in op.after]
    assert cases and all(any(line.startswith(case) for line in op.before) for case in cases)


def test_a_fault_of_paddles_kernel_comes_with_a_reproducer_that_ran(built):
    ops, out = built
    (fault,) = ops["bmm"].kernel_faults
    assert "paddle.matmul" in fault.reproducer and f"`{fault.output}`" not in fault.summary
    assert textwrap.indent(fault.reproducer, "    ") in (out / "report.md").read_text()
    assert "a.is_cpu() &&" in (out / "include/utils/op_matmul.h").read_text()


def test_an_op_without_its_hand_written_overloads_is_not_called_verified(built):
    op = built[0]["item"]
    assert (op.status, op.evidence["libtorch"], op.evidence["hand_written"]) == (
        "partial",
        "passed",
        "not-run",
    )
    assert op.reason.endswith("Ask for Tensor::item<T>.")


def test_a_random_op_is_partial(built):
    op = built[0]["rand"]
    assert_passed(op, "partial")
    assert "distribution" in op.reason
    assert "| 🔧 |" in op.document and "| ✅ |" not in op.document


@pytest.mark.long
def test_a_users_program_needs_only_the_headers_that_it_names(machine, toolchain, tmp_path):
    ops = ("vstack", "hardsigmoid", "sum", "full", "arange", "slice", "transpose", "rand", "item")
    run_job(machine, *ops, out=tmp_path / "out", overloads=False)
    (tmp_path / "user.cc").write_text("""
        #include <ATen/ops/vstack.h>
        #include <ATen/ops/hardsigmoid.h>
        #include <torch/all.h>
        #include <gtest/gtest.h>
        TEST(User, Code) {
          const auto rows = torch::vstack({torch::arange(3), torch::full({3}, 0.5)});
          EXPECT_EQ(rows.transpose(-1, 0).slice(0, 0, 3, 2).sum().item<float>(), 3.0f);
          // What worked before the repair, and the verifier does not judge, still works.
          const auto eights = torch::full({2}, 1, at::kFloat8_e4m3fn);
          EXPECT_EQ(torch::cat({eights, eights}).numel(), 4);
          // The verifier has no generator to give, and a partial op must refuse one.
          EXPECT_THROW(torch::rand({2}, at::Generator()), std::exception);
        }
    """)
    paddle, include = toolchain.paddle, tmp_path / "out/include"
    includes = [f"-I{include}", f"-I{include}/torch/csrc/api/include"]
    subprocess.run(["g++", *includes, *paddle.flags, "-c", "user.cc"], cwd=tmp_path, check=True)
    main = paddle.cached_object(OWN_HARNESS / "src/main.cpp", f"-I{OWN_HARNESS}")
    program = paddle.link([tmp_path / "user.o", main], tmp_path / "user", "-lgtest")
    assert "PASSED  ] 1 test" in subprocess.check_output([program], text=True)


@pytest.mark.long
def test_recipes_get_no_trust_and_a_bad_one_costs_no_other_op(machine, tmp_path):
    recipes = {
        "fliplr": HEAD + "return at::flip(self, {0});",
        "flipud": HEAD + "return at::fliplr(self);",
        "ravel": HEAD + "return self +;",
        "real": HEAD + "return at::conj(self);",
        "conj": HEAD + "return at::real(self);",
        "alias": "return self;",
        "rand": HEAD + "return compat::_PD_Fill(compat::_PD_Empty(size, options), at::Scalar(0));",
    }
    for name, text in recipes.items():
        (tmp_path / f"{name}.cc").write_text(text)

    result = run_job(machine, *recipes, "positive", recipes_dir=tmp_path)

    ops = by_name(result)
    assert {ops[name].status for name in recipes} == {"failed"}
    assert "in libtorch and" in ops["fliplr"].reason
    assert ops["flipud"].reason == "It needs at::fliplr, which did not pass."
    assert ops["ravel"].reason.startswith("It does not build")
    assert "in a circle" in ops["real"].reason
    assert "alias.cc must start with" in ops["alias"].reason
    assert "distributions differ" in ops["rand"].reason
    assert_passed(ops["positive"])
    # flip passed, but only a failed op asked for it.
    assert "flip" not in ops and OpPaths("flip").header not in result.paddle.diff
