import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from runners.protocol import BadName, OpPaths, api_name, key_of, op_of
from runners.protocol.apis import nearest_apis
from runners.protocol.paths import COMPAT


@pytest.mark.parametrize(
    "typed",
    ["abs", "at::abs", " AT::Abs\r\n", "`at::abs`", "at::abs_", "at::abs_out", "at::abs_outf",
     "Tensor::abs", "at::Tensor::abs_()", "torch.abs", "aten::abs", "::at::abs", "at :: abs"],
)  # fmt: skip
def test_every_spelling_of_an_op_is_the_same_op(typed):
    assert api_name(typed) == "at::abs"


@pytest.mark.parametrize("typed", ["", "at::", "a b", "../abs", "abs;rm", "at::абс", "x" * 101])
def test_what_cannot_be_a_name_is_refused(typed):
    with pytest.raises(BadName):
        op_of(typed)


@given(st.text(max_size=30) | st.from_regex(r"(at::)?[a-z_]{1,6}(_out|_)*", fullmatch=True))
def test_a_name_that_is_accepted_is_stable_and_safe_in_a_path(text):
    try:
        name = api_name(text)
    except BadName:
        return
    assert api_name(name) == name
    assert op_of(name).isidentifier() and name.isascii()


def test_an_op_has_its_own_header_and_that_of_the_op_that_paddle_defines_it_beside():
    assert OpPaths.of("at::log_softmax").headers == (f"{COMPAT}/ATen/ops/log_softmax.h",)
    assert OpPaths("clamp_min").headers == (OpPaths("clamp_min").header, OpPaths("clamp").header)
    assert "test/ATen/ops/LogSoftmaxTest.cpp" in OpPaths.of("log_softmax").pcat_tests


@pytest.mark.parametrize(
    ("typed", "name"),
    [
        (" `at::Device`\r\n", "c10::Device"),
        ("torch.device", "c10::Device"),
        ("#include <c10/core/Device.h>", "c10::Device"),
        ("at_dispatch_floating_types()", "AT_DISPATCH_ALL_TYPES"),
        ("at::Tensor :: operator -", "Tensor::operator+"),
        ("Tensor::item<float>", "Tensor::item<T>"),
        ("at::tensor", "at::tensor"),
        ("at::Tensor", "at::Tensor"),
        # An op's name means the op, although an API answers to it too.
        ("Tensor::stride", "at::stride"),
        ("item", "at::item"),
        ("c10::SmallBuffer", "c10::SmallBuffer"),
    ],
)
def test_another_api_is_known_by_its_first_name(typed, name):
    assert api_name(typed) == api_name(name) == name


@given(
    st.from_regex(
        r"(c10::|Tensor::operator|AT_|ATen/|at::)[A-Za-z0-9/.:<>|()+ -]{1,8}", fullmatch=True
    )
)
def test_the_name_of_any_api_is_stable_and_its_key_is_safe_in_a_branch(text):
    try:
        name = api_name(text)
    except BadName:
        return
    assert api_name(name) == name and "-->" not in name and " " not in name
    assert re.fullmatch(r"[a-z_][a-z0-9_]*", key_of(name))


def test_two_apis_without_a_folder_have_different_keys():
    assert key_of("c10::Foo::operator+") != key_of("c10::Foo::operator-")


def test_a_misspelt_api_gets_the_nearest_names():
    assert nearest_apis("AT_DISPATCH_AL_TYPES")[0] == "AT_DISPATCH_ALL_TYPES"
