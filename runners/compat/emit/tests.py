"""The text of the two tests, before clang-format: Paddle's gtest and PCAT's comparison."""

import itertools
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import PurePosixPath

from runners.aten.ops import Op
from runners.compat.emit.examples import Example, shows_values
from runners.compat.emit.spelling import Spelled, spell
from runners.compat.verify.tolerances import TOLERANCES
from runners.protocol import OpPaths
from runners.protocol.paths import TEST_UTILS
from templates import ROOT, render

MARK = "Written by opferry"
"""In the first comment of each test. A later job replaces only a test that has it."""
_INLINE = 45
"""An expected tensor that takes more characters than this gets a line of its own."""


def gtest_suite(op: Op) -> str:
    return f"ATen{OpPaths(op.name).camel}Test"


def gtest(op: Op, examples: Sequence[Example], year: int) -> str:
    """Examples of one name share a test case, and its variables."""
    spelled = (spell(op, example, "Make") for example in examples)
    compare = "Close" if shows_values(op) else "Alike"
    cases = {
        name: list(_statements(list(group), compare))
        for name, group in itertools.groupby(spelled, key=lambda example: example.name)
    }
    return render(
        "compat/paddle/gtest.cc.j2",
        mark=MARK,
        op=op.name,
        cases=cases,
        values=shows_values(op),
        year=year,
        suite=gtest_suite(op),
        utils=TEST_UTILS,
    )


def gtest_utils(year: int) -> str:
    """The header that all our gtests share."""
    tolerances = {dtype.cpp: pair for dtype, pair in TOLERANCES.items()}
    return render("compat/paddle/test_utils.h.j2", year=year, tolerances=tolerances)


def helper_test(op: Op, headers: Sequence[str], suite: str, year: int) -> str:
    """The gtest of shared helpers that go ahead of the op that calls them."""
    written = (ROOT / "compat/helper_tests.cc").read_text(encoding="utf-8")
    bodies = dict(re.findall(r"(?ms)^TEST\(Helpers, (\w+)\) \{\n(.*?)^\}", written))
    names = (OpPaths(PurePosixPath(header).stem.removeprefix("op_")).camel for header in headers)
    return render(
        "compat/paddle/helper_test.cc.j2",
        mark=MARK,
        api=op.api,
        headers=headers,
        cases={name: bodies[name] for name in names},
        year=year,
        suite=suite,
        utils=TEST_UTILS,
    )


def pcat_test(op: Op, examples: Sequence[Example], fixture: str) -> str:
    return render(
        "compat/pcat/test.cpp.j2",
        mark=MARK,
        op=op.name,
        examples=[spell(op, example, "from_values") for example in examples],
        values=shows_values(op),
        fixture=fixture,
    )


def _statements(examples: Sequence[Spelled], compare: str) -> Iterator[str]:
    """A variable is set again only where its value must change."""
    held: dict[str, str | None] = {}
    uses = Counter(result.expected for example in examples for result in example.results)

    def assign(type_: str, name: str, value: str) -> Iterator[str]:
        if held.get(name) != value:
            yield f"{'' if name in held else type_} {name} = {value};"
        held[name] = value

    for example in examples:
        for variable in example.variables:
            yield from assign(variable.type, variable.name, variable.value)
        held |= {variable.name: None for variable in example.variables if variable.written}
        call, results = example.call, example.results
        if example.returns == "throws":
            yield f"EXPECT_ANY_THROW({call});"
        elif example.returns == "number" and example.number == "NAN":
            yield f"EXPECT_TRUE(std::isnan({call}));"
        elif example.returns == "number":
            yield f"EXPECT_EQ({call}, {example.number});"
        elif example.returns == "reference":
            yield f"EXPECT_EQ(&{call}, &{results[0].expression});"
        elif example.returns == "written":
            yield f"{call};"
        elif example.returns != "tensor" or results[0].strides:
            name = "result" if example.returns == "tensor" else "results"
            yield from assign("auto", name, call)
            held[name] = None
        if example.returns == "list":
            yield f"ASSERT_EQ(results.size(), {len(results)}u);"
        for result in results:
            actual = call if example.returns == "tensor" and not result.strides else None
            expected = f"Make({result.expected})"
            if len(results) == 1 and (uses[result.expected] > 1 or len(expected) > _INLINE):
                yield from assign("at::Tensor", "expected", expected)
                expected = "expected"
            yield f"EXPECT_TRUE({compare}({actual or result.expression}, {expected}));"
            if result.strides:
                strides = f"(std::vector<int64_t>{result.strides})"
                yield f"EXPECT_EQ({result.expression}.strides().vec(), {strides});"
