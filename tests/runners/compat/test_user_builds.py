"""The header tree builds in the ways in which users build it."""

import shutil
import subprocess
import sys

import pytest

from runners.aten.ops import find_op
from runners.compat.apis.quick import header_tree
from runners.compat.author.code import Code
from runners.compat.emit.headers import with_ops
from runners.compat.gates.patch import Gates
from runners.compat.verify import verifier
from runners.compat.work import Work
from runners.protocol.paths import COMPAT, TENSOR_HEADER
from tests.support.authoring import written
from tests.support.develop import develop_tree

ONLY_THE_TENSOR = """
#include <ATen/Tensor.h>
at::Tensor flat_zeros(const at::Tensor& x) { return x.clone().zero_().view({-1}); }
"""


@pytest.mark.long
def test_a_file_that_includes_only_the_tensors_header_links(workspace, wheel, tmp_path):
    paddle = workspace.overlaid(written(wheel, "clone", "zero", "view"))
    (tmp_path / "user.cc").write_text(ONLY_THE_TENSOR)
    code = paddle.compile(tmp_path / "user.cc", tmp_path / "user.o")

    paddle.link([code], tmp_path / "user.so", "-shared", "-Wl,--no-undefined")

    undefined = subprocess.check_output(["nm", "-uC", code], text=True)
    assert "at::Tensor::" not in undefined, "the wheel exports some of its old methods"


def test_only_a_base_whose_class_had_all_its_methods_gets_the_include(wheel):
    assert "<ATen/Functions.h>" in written(wheel, "sin").text(TENSOR_HEADER)
    assert TENSOR_HEADER not in written(develop_tree(), "sin").changed_since(develop_tree())


@pytest.mark.long
def test_code_that_an_extension_cannot_compile_fails(workspace, wheel):
    op = find_op("is_nonzero")
    hidden = "return static_cast<phi::DenseTensor&>(*self._PD_GetInner().impl()).offset();"
    tree = with_ops(wheel, {op: Code("test", {op.forms[0]: hidden})}, 2026)

    verdicts = verifier.judge(
        workspace, [verifier.Submission(op, 1)], tree, workspace.overlaid(tree)
    )

    assert "has no member named" in verdicts[op].faults[0]


@pytest.mark.long
@pytest.mark.skipif(not shutil.which("nvcc"), reason="needs nvcc")
def test_the_op_that_only_gxx_accepts_fails_on_nvcc(workspace, wheel):
    bodies = {
        "is_nonzero": "return true;",
        "is_same_size": "#ifdef __NVCC__\nnot_declared();\n#endif\nreturn true;",
    }
    works = [Work(find_op(name), 0, "", status="verified") for name in bodies]

    def tree(some):
        codes = {w.op: Code("test", {w.op.forms[0]: bodies[w.op.name]}) for w in some}
        return with_ops(wheel, codes, 2026)

    Gates(wheel, workspace, tree, lambda message: None, with_nvcc=True).judge(works)

    assert [work.checks["nvcc"] for work in works] == ["passed", "failed"]
    assert works[1].reason.startswith("nvcc: is_same_size.h") and "not_declared" in works[1].reason


CUSTOM_OP = """
#include <ATen/ATen.h>
#include "paddle/extension.h"
std::vector<paddle::Tensor> Top(const paddle::Tensor& x) {
  return {std::get<0>(at::topk(at::gelu(at::Tensor(x)), 2))._PD_GetInner()};
}
PD_BUILD_OP(top).Inputs({"X"}).Outputs({"Out"}).SetKernelFn(PD_KERNEL(Top));
"""
LOAD = """
import paddle
from paddle.utils.cpp_extension import load
flags = ["-O0", "-w"]
ops = load("top", ["top.cc"], flags, extra_include_paths=[{include!r}], build_directory=".")
print([round(value, 3) for value in ops.top(paddle.to_tensor([1.0, -1.0, 2.0])).tolist()])
"""


@pytest.mark.long
def test_paddles_own_extension_builder_takes_the_whole_tree(machine, wheel, tmp_path):
    include = header_tree(machine, wheel).write(COMPAT, tmp_path / "include")
    (tmp_path / "top.cc").write_text(CUSTOM_OP)
    command = [sys.executable, "-c", LOAD.format(include=str(include))]

    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)

    assert done.stdout.endswith("[1.954, 0.841]\n"), done.stdout[-3000:] + done.stderr[-3000:]
