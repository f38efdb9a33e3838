"""Whole jobs, on the real wheels."""

import json
import subprocess

import pytest

from bot.kinds.compat.patches import belongs
from runners.aten.ops import find_op
from runners.compat.author import search
from runners.compat.author.choices import chosen
from runners.compat.author.proposals import propose
from runners.compat.emit.harness import OWN_HARNESS
from runners.compat.tree import Tree
from runners.protocol.paths import CMAKE_LISTS, COMPAT, SHARED_DOCUMENT, TENSOR_BODY
from tests.support.authoring import assert_passed, run_job
from tests.support.checkouts import apply, commit, git, pcat_tree, snapshot
from tests.support.develop import develop_tree

ONE_OF_EACH_FAMILY = ("abs", "add", "lt", "argmax", "flip")


def assert_verified(result):
    assert result.error is None
    for op in result.ops:
        assert_passed(op)
        assert op.cases["opinfo"] > 0


@pytest.fixture(scope="module")
def built(machine, tmp_path_factory):
    out = tmp_path_factory.mktemp("out")
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(search, "shipped", lambda *_: None)  # so that the search itself runs
        return run_job(machine, *ONE_OF_EACH_FAMILY, out=out), out


def test_an_op_of_each_family_ends_verified(built):
    result, out = built
    assert_verified(result)
    assert [op.change for op in result.ops] == ["repair", "add", "add", "add", "add"]
    assert "`at::Tensor::abs()` is missing" in result.ops[0].before
    reported = json.loads((out / "report.json").read_text())["ops"]
    assert [(op["name"], op["status"]) for op in reported] == [
        (f"at::{name}", "verified") for name in ONE_OF_EACH_FAMILY
    ]


@pytest.mark.parametrize("name", ONE_OF_EACH_FAMILY)
def test_the_search_finds_the_winner_that_is_shipped(built, toolchain, name):
    proposal = propose(find_op(name), toolchain.wheel_include)

    assert toolchain.cache.recall("winners", search._key(toolchain, proposal)) == chosen(proposal)


def test_the_patches_apply_and_give_the_header_tree(built, wheel, tmp_path):
    result, out = built
    paddle = commit(wheel, tmp_path / "paddle")
    git(paddle, "apply", str(out / "paddle.patch"))
    assert subprocess.run(["diff", "-r", paddle / COMPAT, out / "include"]).returncode == 0

    pcat = commit(pcat_tree(), tmp_path / "pcat")
    git(pcat, "apply", str(out / "pcat.patch"))
    for root, side in ((paddle, "paddle"), (pcat, "pcat")):
        touched = {line[3:] for line in git(root, "status", "-s", "-uall").splitlines()}
        assert all(belongs(path, side, ONE_OF_EACH_FAMILY) for path in touched)
    assert (pcat / "doc/ATen/ops/abs.md").read_text() == result.ops[0].document


@pytest.mark.long
def test_a_program_builds_on_the_header_tree_without_a_precompiled_header(
    built, toolchain, tmp_path
):
    (tmp_path / "user.cc").write_text("""
        #include <ATen/ops/add.h>
        #include <torch/all.h>
        #include <gtest/gtest.h>
        TEST(User, Code) {
          const auto sum = torch::add(torch::ones({2}, torch::kInt32), 2.5).flip({0});
          EXPECT_EQ(sum.data_ptr<float>()[1], 3.5f);
          // What worked before the repair, and the verifier does not judge, still works.
          const auto z = at::empty({1}, at::kComplexFloat);
          *z.data_ptr<c10::complex<float>>() = c10::complex<float>(3, 4);
          EXPECT_EQ(*at::abs(z).data_ptr<float>(), 5.0f);
        }
    """)
    paddle, include = toolchain.paddle, built[1] / "include"
    includes = [f"-I{include}", f"-I{include}/torch/csrc/api/include"]
    subprocess.run(["g++", *includes, *paddle.flags, "-c", "user.cc"], cwd=tmp_path, check=True)
    main = paddle.cached_object(OWN_HARNESS / "src/main.cpp", f"-I{OWN_HARNESS}")
    program = paddle.link([tmp_path / "user.o", main], tmp_path / "user", "-lgtest")
    assert "PASSED  ] 1 test" in subprocess.check_output([program], text=True)


def test_an_op_that_is_right_already_gets_no_patch(built, machine, wheel, tmp_path):
    root = commit(wheel, tmp_path)
    apply(root, built[0].paddle)
    git(root, "add", "-A")
    git(root, "commit", "-m", "Merge the pull request")

    result = run_job(machine, "flip", paddle_root=root)

    (op,) = result.ops
    assert (op.status, op.change, result.paddle, result.pcat) == ("already-compatible", *[None] * 3)
    assert (op.evidence["fresh_seeds"], op.evidence["pcat_test"]) == ("passed", "not-run")


@pytest.mark.long
def test_checkouts_in_develops_layout_are_patched_and_never_touched(machine, tmp_path):
    windows = {p: data.replace(b"\n", b"\r\n") for p, data in develop_tree().files.items()}
    windows["test/cpp/compat/ATen_abs_test.cc"] = b"// Someone's own test.\r\n"
    paddle = commit(Tree(windows), tmp_path / "paddle")
    theirs = {
        "test/ATen/core/AbsTest.cpp": "// Theirs.\n",
        SHARED_DOCUMENT: "# 新增记录\n\n正文。\n",
    }
    pcat = commit(pcat_tree(**theirs), tmp_path / "pcat", "master")
    before = snapshot(tmp_path)

    result = run_job(machine, "abs", paddle_root=paddle, pcat_root=pcat)

    assert_verified(result)
    assert snapshot(tmp_path) == before
    assert result.paddle.base_commit == git(paddle, "rev-parse", "HEAD").strip()
    apply(paddle, result.paddle)
    apply(pcat, result.pcat)
    assert b" ATen_abs_compat_test.cc)\r\n" in (paddle / CMAKE_LISTS).read_bytes()
    assert git(pcat, "status", "-s", "-uall").splitlines() == [
        "?? doc/ATen/ops/abs.md",
        "?? test/ATen/ops/AbsCompatTest.cpp",
    ]


def test_a_checkout_that_the_wheel_cannot_build_is_not_blamed_on_the_op(machine, wheel, tmp_path):
    newer = wheel.with_texts({TENSOR_BODY: '#include "paddle/phi/newer.h"\n'})

    result = run_job(machine, "sin", paddle_root=commit(newer, tmp_path))

    assert (result.wheel_too_old, result.ops, result.paddle) == (True, (), None)
    assert result.environment.paddle == "3.3.1"
    assert f"too old for commit {git(tmp_path, 'rev-parse', 'HEAD')[:10]}" in result.error
    assert "`opferry doctor --install-nightly`" in result.error
    assert "newer.h" in result.error


def test_ops_that_cannot_be_done_say_why_and_change_nothing(machine, built, tmp_path):
    earlier = tmp_path / "out"
    subprocess.run(["cp", "-r", built[1], earlier], check=True)

    (tmp_path / "deg2rad.cc").write_text(
        "// Forgets the factor.\n// 遗漏系数\n// == *\nreturn compat::_PD_Clone(self);"
    )
    result = run_job(
        machine, "sigmod", "linalg_lstsq", "deg2rad", out=earlier, recipes_dir=tmp_path
    )

    misspelt, unjudgeable, different = result.ops
    assert (misspelt.status, misspelt.suggestions[0]) == ("unsupported", "at::sigmoid")
    assert (unjudgeable.status, unjudgeable.suggestions) == ("unsupported", None)
    assert set(unjudgeable.evidence.values()) == {"not-run"}
    assert (different.status, different.evidence["libtorch"]) == ("failed", "failed")
    assert "in libtorch and" in different.reason
    assert result.paddle is result.pcat is None
    assert (earlier / "paddle.patch").read_text() == ""
    assert not (earlier / "include/ATen/ops/flip.h").exists()
    assert (earlier / "include/ATen/ops/abs.h").exists()
