"""Where an op's code goes. Whether it is right is the verifier's business."""

import pytest

from runners.compat.aten import find_op
from runners.compat.author.recipes import recipe_path
from runners.compat.emit.headers import with_ops
from runners.compat.emit.proofs import style_faults
from runners.compat.emit.style import format_faults
from runners.compat.survey import survey
from runners.compat.tree import Tree
from runners.machine import MachineError
from runners.protocol.paths import ADAPTERS, COMPAT, STRING_VIEW, TENSOR_BODY
from tests.support.authoring import recipe_code, rule_code
from tests.support.checkouts import develop_tree

ABS = f"{COMPAT}/ATen/ops/abs.h"


def written(tree, name):
    op = find_op(name)
    code = recipe_code(op) if recipe_path(op, None) else rule_code(op)
    return with_ops(tree, {op: code}, 2031)


def style(base, tree):
    """What clang-format and cpplint say of the changed files."""
    found = style_faults(base, tree, tree.changed_since(base), licence=True)
    return [fault for files in found.values() for faults in files.values() for fault in faults]


@pytest.mark.parametrize("name", ["abs", "add", "div", "lt", "sum", "flip", "to", "full", "item"])
def test_both_layouts_get_every_signature_in_clean_style(name, wheel):
    for base in (wheel, develop_tree()):
        tree = written(base, name)
        assert survey(find_op(name), tree).faults == ()
        assert written(tree, name) == tree
    assert style(base, tree) == []


def test_only_the_older_layout_repeats_names_in_torch(wheel):
    assert "using at::abs_out;" in written(wheel, "abs").text(ABS)
    assert "namespace torch" not in written(develop_tree(), "abs").text(ABS)


def test_methods_forward_and_no_macro_is_defined(wheel):
    header = written(wheel, "abs").text(ABS)
    assert "inline at::Tensor Tensor::abs() const { return at::abs(*this); }" in header
    assert "#define" not in header


def test_a_repair_keeps_the_year_and_the_declarations_that_were_right():
    base = develop_tree()
    tree = written(base, "abs")
    assert tree.text(ABS).startswith("// Copyright (c) 2025 ")
    assert tree.text(ADAPTERS).startswith("// Copyright (c) 2031 ")
    added = "  at::Tensor& abs_() const;\n\n"
    assert tree.text(TENSOR_BODY).replace(added, "") == base.text(TENSOR_BODY)


def test_a_method_defined_in_the_class_moves_to_the_ops_header(wheel):
    body = written(wheel, "permute").text(TENSOR_BODY)
    assert "  at::Tensor permute(at::IntArrayRef dims) const;\n" in body
    assert "perm(dims.size())" not in body


def test_a_repair_keeps_what_else_the_header_defines(wheel):
    alias = "inline at::Tensor absolute(const at::Tensor& self) { return at::abs(self); }\n"
    end = "}  // namespace at\n"
    base = wheel.with_texts({ABS: wheel.text(ABS).replace(end, f"{alias}\n{end}")})
    header = written(base, "abs").text(ABS)
    assert header.count("inline at::Tensor abs(") == 1
    assert header.index("inline at::Tensor abs(") < header.index(alias)


def test_shared_headers_come_only_when_needed_and_are_never_overwritten(wheel):
    assert STRING_VIEW not in written(wheel, "sin")
    assert STRING_VIEW in written(wheel, "div")
    edited = wheel.with_texts({ADAPTERS: "// As a reviewer left it.\n"})
    assert written(edited, "sin").text(ADAPTERS) == "// As a reviewer left it.\n"


def test_an_unknown_layout_is_refused(wheel):
    body = wheel.text(TENSOR_BODY).replace("_PD_GetInner", "inner")
    with pytest.raises(MachineError, match="layout is new"):
        written(wheel.with_texts({TENSOR_BODY: body}), "sin")


def test_the_style_checks_blame_only_what_is_new(wheel):
    base = wheel.with_texts({ABS: wheel.text(ABS) + "long   theirs;\n\n"})
    clean = base.with_texts({ABS: base.text(ABS) + "int ours;\n"})
    messy = base.with_texts({ABS: base.text(ABS) + "short   ours;\n"})
    assert style(base, clean) == []
    formatting, lint = style(base, messy)
    assert formatting == f"clang-format would change {ABS}"
    assert "C type short" in lint


def test_the_format_is_the_one_that_paddles_own_headers_have(wheel):
    assert format_faults(Tree({}), wheel, [TENSOR_BODY]) == {TENSOR_BODY: []}
