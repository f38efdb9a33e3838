import pytest

from runners.compat.apis.histories import HISTORY, with_histories
from runners.compat.apis.quick import header_tree
from runners.compat.tree import Tree
from runners.protocol.paths import COMPAT

OP = f"{COMPAT}/ATen/ops/some.h"
KERNEL = "return paddle::experimental::some(self._PD_GetInner());"


def tree_of(head, body=KERNEL):
    text = f"#pragma once\n\n#include <ATen/core/Tensor.h>\n\ninline {head}\n  {body}\n}}\n"
    return Tree({}).with_texts({OP: text, f"{COMPAT}/{HISTORY}": "#pragma once\n"})


def written(head, body=KERNEL):
    return "".join(with_histories(tree_of(head, body), Tree({})).text(OP).split())


@pytest.mark.parametrize(
    ("head", "statement"),
    [
        (
            "at::Tensor sum(const at::Tensor& self, at::IntArrayRef dim = {0, 1}, bool b = true) {",
            '_PD_Recorder("sum", "self dim b", {self, dim, b}).finish(at::sum(self, dim, b))',
        ),
        (
            "at::Tensor& sin_(at::Tensor& self) {  // NOLINT",
            '_PD_Recorder("sin_", "self", {self}).finish(at::sin_(self))',
        ),
        (
            "at::Tensor& Tensor::mul_(const ::std::optional<at::Tensor>& other) const {",
            'Records(*this, other)) { return compat::_PD_Recorder("mul_", "self other"',
        ),
        (
            "tuple<at::Tensor, at::Tensor> sort(at::TensorList self, ::std::array<bool, 2> m) {",
            '_PD_Recorder("sort", "self m", {self, m})',
        ),
        ("at::Tensor& sin_out(at::Tensor& out, const at::Tensor& self) {", '_PD_RefuseOut("sin")'),
        (
            "at::Tensor ones_like(const at::Tensor& self, at::TensorOptions options = {}) {",
            "at::ones_like(self, options.requires_grad(::std::nullopt)).set_requires_grad(true)",
        ),
    ],
)
def test_an_op_that_does_its_own_work_records_the_call(head, statement):
    text = written(head)
    assert "".join(statement.split()) in text
    assert f"#include<{HISTORY}>" in text


def test_an_op_made_of_other_ops_gets_its_gradient_from_them():
    head = "at::Tensor fliplr(const at::Tensor& self) {"
    assert HISTORY not in written(head, "return self.flip(1);")


def test_an_op_with_a_formula_of_its_own_in_pytorch_records_even_if_it_calls_others():
    # At 0, the gradient of clamp_min is 1 and that of relu is 0.
    head = "at::Tensor relu(const at::Tensor& self) {"
    assert '_PD_Recorder("relu"' in written(head, "return self.clamp_min(0);")


def test_it_is_written_once_and_only_in_a_tree_with_its_header():
    tree = tree_of("at::Tensor sin(const at::Tensor& self) {")
    once = with_histories(tree, Tree({}))
    assert once.files != tree.files
    assert with_histories(once, Tree({})).files == once.files
    without = Tree({OP: tree.files[OP]})
    assert with_histories(without, Tree({})).files == without.files


def test_an_op_that_comes_after_autograd_has_merged_records_its_calls(machine, wheel):
    merged = wheel.with_texts({f"{COMPAT}/{HISTORY}": "#pragma once\n"})

    tree = header_tree(machine, merged, ["at::sin"])

    assert '_PD_Recorder("sin"' in tree.text(f"{COMPAT}/ATen/ops/sin.h")
