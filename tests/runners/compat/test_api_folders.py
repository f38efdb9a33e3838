"""An API's folder: reading it, and laying its code in a compat layer."""

from dataclasses import replace

import pytest

from runners.aten.ops import all_ops
from runners.compat.apis.code import with_api
from runners.compat.apis.definition import named_op, shipped
from runners.compat.apis.quick import header_tree, in_order
from runners.compat.author import choices
from runners.compat.author.choices import chosen, line_for, line_of
from runners.compat.author.proposals import propose
from runners.compat.tree import Tree
from runners.protocol import api_name
from runners.protocol.apis import BadApi, all_apis, find_api
from runners.protocol.names import OP_NAMES
from runners.protocol.paths import COMPAT, TENSOR_BODY, OpPaths
from tests.support.apis import CASES, HEADER, an_api, facts, only_these, power_of_two
from tests.support.develop import develop_tree


def test_every_shipped_api_loads_and_comes_after_what_it_needs():
    order = in_order(api.name for api in all_apis())

    for api in map(shipped, all_apis()):
        assert api_name(api.name) == api.name
        for need in api.needed_apis:
            assert order.index(need.name) < order.index(api.name)


def test_the_service_knows_the_names_of_the_public_ops():
    assert OP_NAMES.read_text().split() == sorted(op.name.lower() for op in all_ops())


@pytest.mark.parametrize(
    ("files", "cause"),
    [
        ({"api.toml": "names = ["}, "sample/api.toml is not TOML"),
        ({"api.toml": facts("c10::X", "need = []")}, "need: Extra inputs"),
        ({"api.toml": facts("Tensor::size")}, "the first that no op has"),
        ({"api.toml": facts("c10::X", 'needs = ["at::nope"]')}, "needs at::nope"),
        ({"api.toml": facts("c10::X", 'overloads_of = ["c10::Device"]')}, "which is not an op"),
        ({"case/b.cc": ""}, "sample/case/b.cc is not a file"),
        ({"include/../a.h": ""}, "is not a file"),
        ({"include/a.h": "// @remov\nint a;\n"}, "has `@remov`"),
        ({"cases/a.cc": "int a;"}, "has no case"),
        ({"cases/a.cc": "CASE(A) {}\nCASE(A) {}"}, "two cases named A"),
        ({"cases/a.cc": "CASE(a_b) {}"}, "CamelCase"),
        ({"programs/b.cc": "// @flags -o/x\nCASE(A) {}"}, "asks for -o/x"),
        ({"modules/m.cc": "", "modules/m.py": "def case_a(:"}, "modules/m.py:1"),
    ],
)
def test_a_bad_folder_gets_an_error_that_names_the_cause(files, cause):
    with pytest.raises(BadApi, match=cause):
        an_api(files)


def test_a_folder_as_windows_saves_it_gives_the_same_code(tmp_path, wheel):
    clean = {"api.toml": facts("c10::A"), HEADER: power_of_two(), "cases/a.cc": CASES}
    saved = {name: "\ufeff" + text.replace("\n", "\r\n") for name, text in clean.items()}
    saved |= {"api.toml": saved["api.toml"].replace("::A", "::B"), "cases/.a.cc.swp": "\0"}

    with only_these(tmp_path, {"a": clean, "b": saved}):
        a, b = map(shipped, all_apis())

    assert with_api(wheel, a, 2031) == with_api(wheel, b, 2031) != wheel
    assert a.programs[0].text == b.programs[0].text


def test_needs_that_go_in_a_circle_are_named(tmp_path):
    def folder(name, need):
        return {"api.toml": facts(name, f'needs = ["{need}"]'), "cases/a.cc": CASES}

    folders = {"a": folder("c10::A", "c10::B"), "b": folder("c10::B", "c10::A")}
    with only_these(tmp_path, folders), pytest.raises(BadApi, match="circle: c10::"):
        in_order(["c10::A"])


def test_a_new_header_gets_a_licence_and_a_change_to_a_missing_one_is_skipped(wheel):
    tree = with_api(wheel, an_api({HEADER: power_of_two(), "include/gone.h": "int a;\n"}), 2031)

    (path,) = tree.changed_since(wheel)
    assert tree.text(path).startswith("// Copyright (c) 2031 PaddlePaddle")


def test_a_change_follows_what_the_base_has(wheel):
    change = """#if BASE_HAS("c10/util/typeid.h") && !BASE_HAS("ATen/ATen.h", "nothing")
#define ON_DEVELOP
#elif BASE_HAS("gone.h") || BASE_HAS("ATen/indexing.h")
#ifdef X
#define ON_THE_WHEEL
#endif
#else
#define ON_NEITHER
#endif
"""
    api = an_api({"include/ATen/Utils.h": change})

    def defined(base):
        text = with_api(base, api, 2031).text(f"{COMPAT}/ATen/Utils.h")
        return [word for word in text.split() if word.startswith(("ON_", "BASE_"))]

    assert (defined(wheel), defined(develop_tree())) == (["ON_THE_WHEEL"], ["ON_DEVELOP"])


def test_a_member_that_is_defined_anew_loses_its_definition_in_another_file():
    base, header = develop_tree(), OpPaths("view_as").header
    member = "at::Tensor view_as(const Tensor& like) const { return like; }"
    change = f"namespace at {{\nclass Tensor {{\n public:\n{member}\n}};\n}}\n"

    tree = with_api(base, an_api({"include/ATen/core/TensorBody.h": change}), 2031)

    assert "Tensor::view_as" in base.text(header) and "Tensor::view_as" not in tree.text(header)
    assert tree.text(TENSOR_BODY).count(" view_as(") == 1 and member in tree.text(TENSOR_BODY)


def test_text_can_be_swapped_and_a_whole_file_replaced():
    base = Tree({f"{COMPAT}/{n}.h": b"// Theirs.\n\n#pragma once\nint a =\n  1;\n" for n in "ab"})
    whole = "// @replace file\n#pragma once\nint b;\n"
    api = an_api({"include/a.h": "// @swap `a = 1` for `a = 2`\n", "include/b.h": whole})

    tree = with_api(base, api, 2031)

    assert tree.text(f"{COMPAT}/a.h").endswith("int a = 2;\n")
    assert tree.text(f"{COMPAT}/b.h") == "// Theirs.\n\n#pragma once\nint b;\n"
    assert with_api(base, api, 2031, only_additions=True) == base


@pytest.mark.parametrize("name", ["abs", "add", "gather"])
def test_an_ops_code_is_rebuilt_from_its_line_of_the_choices(toolchain, name):
    proposal = propose(named_op(f"at::{name}"), toolchain.wheel_include)

    rebuilt = line_for(proposal, chosen(proposal), toolchain.environment.paddle)
    assert rebuilt.split()[2:] == line_of(name).split()[2:]


def test_a_shipped_winner_is_offered_only_for_what_was_searched(toolchain, monkeypatch):
    proposal = propose(named_op("at::abs"), toolchain.wheel_include)
    winner, fewer = chosen(proposal), replace(proposal, candidates=proposal.candidates[:-1])
    lines = {"abs": line_for(proposal, winner, "3.3.1").split()[1:]}
    monkeypatch.setattr(choices, "_lines", lambda: lines)

    assert choices.shipped(proposal, "3.3.1") == winner
    assert choices.shipped(proposal, "3.4.0") is None
    assert choices.shipped(fewer, "3.3.1") is None


def test_the_quick_tree_needs_no_cache_and_has_only_what_is_asked_for(machine, wheel, tmp_path):
    cold = machine.model_copy(update={"cache_dir": tmp_path})

    changed = header_tree(cold, wheel, ["at::sin", "irange", "at::nope"]).changed_since(wheel)

    assert {OpPaths("sin").header, f"{COMPAT}/c10/util/irange.h"} <= set(changed)
    assert OpPaths("cos").header not in changed
    assert [path.name for path in tmp_path.iterdir()] == ["quick-trees"]


@pytest.mark.long
def test_every_api_can_be_laid_on_develop(machine):
    tree = header_tree(machine, develop_tree(), [api.name for api in all_apis()])

    assert f"{COMPAT}/ATen/Dispatch.h" in tree and find_api("ATen/Dispatch.h")
