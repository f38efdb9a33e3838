"""The shared headers that a patch brings."""

import re

import pytest

from runners.aten.ops import find_op
from runners.compat.abilities import lost_abilities
from runners.compat.author.code import Code, without_prose
from runners.compat.author.proposals import needs_of
from runners.compat.emit.harness import Source, run_gtests
from runners.compat.emit.support import HELPERS, all_shared_headers, helpers_called_by, with_support
from runners.compat.emit.tests import gtest_utils, helper_test
from runners.compat.gates.wheel import fitted
from runners.compat.survey import survey
from runners.compat.workspace import Workspace
from runners.protocol.paths import COMPAT, TEST_UTILS, TYPE_HEADERS
from tests.support.authoring import first_code, written
from tests.support.checkouts import wheel_tree
from tests.support.coverage import authored
from tests.support.develop import develop_tree

CAST = f"{COMPAT}/utils/op_cast.h"


def new_headers(base, tree):
    added = (path for path in tree.changed_since(base) if path not in base)
    return {path.removeprefix(f"{COMPAT}/") for path in added if "/ops/" not in path}


def test_every_helper_that_an_op_brings_is_called():
    uncalled = []
    for name in authored():
        text = first_code(name)[1].text
        helpers = without_prose(helpers_called_by(text))
        defined = re.findall(r"(?m)^(?:inline [^(]*?|class |struct )\b(_PD_\w+)\b(?!>)", helpers)
        named = re.findall(r"_PD_\w+", text + helpers)
        uncalled += [(name, each) for each in defined if named.count(each) <= defined.count(each)]
    assert uncalled == []


def test_a_helper_has_the_same_text_whichever_op_brings_it(wheel):
    one, other = written(wheel, "sin"), written(wheel, "gather", "add")
    assert one.files[CAST] == other.files[CAST]
    assert "utils/op_view.h" in new_headers(wheel, other) - new_headers(wheel, one)


def test_a_helper_that_the_base_has_is_taken_from_there_and_left_alone(wheel):
    theirs = {f"{COMPAT}/utils/casts.h": "inline int _PD_Cast(int as_a_reviewer_left_it);\n"}
    tree = written(wheel.with_texts(theirs), "sin")
    assert CAST not in tree and all(tree.text(path) == text for path, text in theirs.items())
    assert "#include <utils/casts.h>" in tree.text(f"{COMPAT}/utils/op_store.h")


def test_a_type_gets_a_header_only_where_the_base_lacks_it(wheel):
    ops = ("cat", "stack", "index", "rand", "div")
    types = set(TYPE_HEADERS.values()) - {TYPE_HEADERS["Reduction"]}
    assert types <= new_headers(wheel, written(wheel, *ops))
    assert not types & new_headers(wheel, written(wheel, "sin"))
    assert not types & new_headers(develop_tree(), written(develop_tree(), *ops))


@pytest.mark.parametrize("base", [develop_tree, pytest.param(wheel_tree, marks=pytest.mark.long)])
def test_every_helper_passes_its_own_test_case(toolchain, base):
    tree = with_support(base(), all_shared_headers(base()), 2031)
    headers = [f"utils/op_{file.name}" for file in sorted(HELPERS.glob("*.h"))]
    test = Source("helpers.cc", "Helpers", helper_test(find_op("sin"), headers, "Helpers", 2031))

    with Workspace(fitted(toolchain, base())) as workspace:
        ran = run_gtests(
            workspace, base(), tree.with_texts({TEST_UTILS: gtest_utils(2031)}), [test]
        )

    assert ran[test.path].faults == []


@pytest.mark.parametrize(
    ("name", "lost"),
    [
        ("empty", ["pinned memory", "sparse tensors"]),
        ("to", ["copies that do not block"]),
        ("slice", ["views that follow a `resize_`"]),
        ("permute", []),
    ],
)
def test_code_that_does_less_than_the_bases_is_noticed(name, lost):
    plain = Code("test", {}, "compat::_PD_Empty(size, options);")
    assert lost_abilities(find_op(name), develop_tree(), [plain]) == lost


def test_no_op_does_less_than_develops():
    base = develop_tree()
    present = [name for name in authored() if survey(find_op(name), base).found]

    def with_needs(name):
        op, code = first_code(name)
        return [code, *(each for need in needs_of(op, code) for each in with_needs(need.name))]

    assert len(present) > 50
    assert [n for n in present if lost_abilities(find_op(n), base, with_needs(n))] == []
