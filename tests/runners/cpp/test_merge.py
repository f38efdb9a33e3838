"""Merging one header's declarations into another."""

import pytest

from runners.cpp.declarations import declarations, flattened
from runners.cpp.merge import Unmergeable, merged

HEADER = """\
#pragma once

#include <vector>

namespace at {
using Scalar = phi::Scalar;

#define CHECK_IT(x) \\
  old(x)

class PADDLE_API Tensor final : public Base {
 public:
  Tensor(const Inner& inner) : inner_{inner}, count_{0} {};  // NOLINT

  // The old comment.
  int64_t size(int64_t dim) const { return 1; }

  Tensor to(at::ScalarType dtype, bool copy = false) const;
  Tensor to(const ::std::optional<at::Device>& device = {}) const;

  template <typename T, std::enable_if_t<!std::is_const_v<T>, int> = 0>
  const T* view() const;

  Tensor operator[](int64_t index) const { return {}; }

#ifdef CUDA
  void record() const {}
#endif

 private:
  Inner inner_;
};

FOR_EACH_TYPE(DEFINE)

inline Tensor Tensor::to(ScalarType type, bool copy) const { return *this; }
}  // namespace at
"""


def in_tensor(members):
    return f"namespace at {{\nclass Tensor {{\n public:\n{members}}};\n}}\n"


def names(text, scope="at::Tensor"):
    found = flattened(declarations(text))
    return [each.name for each in found if each.scope == scope and not each.out_of_line]


def test_a_header_is_divided_into_its_declarations():
    members = ["Tensor", "size", "to", "to", "view", "operator[]", "record", "inner_"]

    assert names(HEADER) == members
    assert names(HEADER, "at") == ["Scalar", "CHECK_IT", "Tensor", ""]


def test_a_declaration_and_its_definition_have_one_key():
    first, second, definition = (d for d in flattened(declarations(HEADER)) if d.name == "to")

    assert first.key == definition.key != second.key


def test_a_member_of_the_same_types_is_replaced_with_its_comment():
    change = in_tensor("  int64_t size(const int64_t d = 0) const { return 2; }\n")

    assert merged(HEADER, change).text == HEADER.replace("  // The old comment.\n", "").replace(
        "(int64_t dim) const { return 1; }", "(const int64_t d = 0) const { return 2; }"
    )


@pytest.mark.parametrize(
    ("member", "after"),
    [("int size() const;", "size"), ("void total();", "to"), ("void zero_();", "view")],
)
def test_a_new_member_follows_the_public_one_whose_name_comes_before(member, after):
    before, now = names(HEADER), names(merged(HEADER, in_tensor(f"  {member}\n")).text)
    place = len(before) - before[::-1].index(after)

    assert now == [*before[:place], member.split()[1].partition("(")[0], *before[place:]]


def test_overloads_can_be_removed_or_kept():
    remove = in_tensor("  // @remove\n  Tensor to(const std::optional<Device>&) const;\n")
    only = in_tensor("  // @only\n  Tensor to(Options options) const;\n")
    keep = in_tensor("  // @keep\n  int64_t size(int64_t dim) const;\n")

    assert "optional" not in merged(HEADER, remove).text
    assert names(text := merged(HEADER, only).text).count("to") == 1
    assert "to(Options options)" in text and "@only" not in text
    assert merged(HEADER, keep).text == HEADER


def test_a_class_replaces_an_alias_and_a_macro_its_namesake():
    change = (
        "#include <c10/new.h>\n#define CHECK_IT(x) now(x)\nnamespace at {\nclass Scalar {};\n}\n"
    )
    result = merged(HEADER, change)

    assert result.includes == ("<c10/new.h>",)
    assert "{\nclass Scalar {};\n\n#define CHECK_IT(x) now(x)\n\nclass PADDLE" in result.text


def test_new_code_keeps_its_order_around_what_the_header_has():
    change = "namespace at {\nclass Index;\nclass Tensor {};\nint after();\n}\n#include <last.h>\n"
    text = merged(HEADER, change).text

    assert "class Index;\nclass PADDLE_API Tensor" in text
    assert "  Inner inner_;\n};\n\nint after();\n\nFOR_EACH" in text
    assert text.endswith("}  // namespace at\n\n#include <last.h>\n")


def test_merging_twice_changes_nothing_more():
    change = in_tensor("  void a();\n#if X\n  void b();\n#endif\n\n protected:\n  int c_;\n")
    change += "// @last\nnamespace at {\nint d();\n}\n"
    once = merged(HEADER, change).text

    assert " protected:\n  int c_;\n" in once
    assert merged(once, change).text == once


def test_only_additions_leaves_what_is_there():
    change = in_tensor("  int64_t size(int64_t dim) const { return 2; }\n  void zero_();\n")
    text = merged(HEADER, change, only_additions=True).text

    assert "return 1" in text and "return 2" not in text and "zero_" in text


def test_a_place_that_is_not_there_is_an_error():
    with pytest.raises(Unmergeable, match="@after gone"):
        merged(HEADER, in_tensor("  // @after gone\n  void a();\n"))
