"""An API's programs on the real wheels, and the tests that are made from them."""

import pytest

from runners.compat.apis import tests
from runners.compat.apis.code import with_api
from runners.compat.apis.outcomes import Outcome, Shown, mismatches
from runners.compat.apis.verdict import judge
from tests.support.apis import an_api

CODE = """#pragma once
#include <cstdlib>
#include <stdexcept>
namespace c10::llvm {
inline bool isPowerOf2_32(unsigned value) {
  if (value == 2) std::abort();
  if (value == 4) throw std::runtime_error("not four");
  return value == 1;
}
bool isPowerOf2_64(unsigned value);
}
"""
CASES = """#include <c10/util/llvmMathExtras.h>
#include <random>
using namespace c10::llvm;
CASE(Right) {
  SHOW(isPowerOf2_32(1));
  SHOW(Of({1.5, -2}, at::kHalf, {2, 1}));
  TRY(Seq({2}).reshape({3}));
}
CASE(Wrong) { SHOW(isPowerOf2_32(8)); }
CASE(Crashes) { SHOW(isPowerOf2_32(2)); }
CASE(Throws) { SHOW(isPowerOf2_32(4)); }
EDGE_CASE(Refuses) { SHOW(isPowerOf2_32(4)); }
EDGE_CASE(WrongAtAnEdge) { SHOW(isPowerOf2_32(8)); }
CASE(DoesNotCompile) { SHOW(Log2_32(8)); }
CASE(DoesNotLink) { SHOW(isPowerOf2_64(8)); }
CASE(ShowsNothing) {}
CASE(IsUnsteady) { SHOW(std::random_device()()); }
CASE(Escapes) { Seq({2}).reshape({3}); }
"""


@pytest.fixture(scope="module")
def verdict(workspace, wheel):
    api = an_api({"include/c10/util/llvmMathExtras.h": CODE, "cases/a.cc": CASES})
    return judge(workspace, [api], wheel, with_api(wheel, api, 2031))[api]


def test_a_case_that_matches_passes_beside_those_that_do_not(verdict):
    (outcomes,) = verdict.found.values()

    assert outcomes["Right"].texts == ["true", "half[2,1] 1.5 -2", "throws"]
    assert "Right" not in [each.case for each in verdict.mismatches]
    assert [each.case for each in verdict.refused] == ["Refuses"]


@pytest.mark.parametrize(
    ("case", "words"),
    [
        ("Wrong", "`isPowerOf2_32(8)`: libtorch gives true; Paddle gives false"),
        ("WrongAtAnEdge", "Paddle gives false"),
        ("Crashes", "it crashes (Aborted)"),
        ("Throws", "Paddle throws (not four)"),
        ("DoesNotCompile", "it does not compile: "),
        ("DoesNotLink", "it does not link: c10::llvm::isPowerOf2_64(unsigned int) is undefined"),
        ("ShowsNothing", "on libtorch it shows nothing"),
        ("IsUnsteady", "on libtorch it shows other values each time"),
        ("Escapes", "on libtorch it throws outside SHOW and TRY"),
    ],
)
def test_each_way_of_failing_is_named(verdict, case, words):
    (found,) = (each for each in verdict.failed if each.case == case)

    assert words in found.detail


def test_a_case_that_stops_early_does_not_match():
    (program,) = an_api({}).programs
    expected = {"One": Outcome((Shown(0, "1"), Shown(0, "1")))}

    (found,) = mismatches(program, expected, {"One": Outcome((Shown(0, "1"),))})

    assert found.detail == "it shows 1 values, and 2 on libtorch"


def test_a_programs_own_function_does_not_hide_a_helper_from_its_gtest():
    (program,) = an_api({"cases/a.cc": "int Text(int);\nCASE(One) { SHOW(Text(1)); }"}).programs

    gtest = tests.gtest(program, {"One": Outcome((Shown(0, "1"),))}, (), "SampleTest", 2031)

    assert 'EXPECT_EQ(::compat::test::Text(Text(1)), "1")' in gtest


def test_a_gtest_expects_what_libtorch_showed():
    text = """CASE(One) {
  SHOW(a(1, 2));
  SHOW(b);
  TRY(c());
  for (int i : {1, 2}) SHOW(i);
}
// It is refused.
EDGE_CASE(Two) { SHOW(d); }
"""
    (program,) = an_api({"cases/a.cc": text}).programs
    shown = [(0, 'say "a"'), (1, "throws"), (2, "ok"), (3, "1"), (3, "throws")]
    expected = {"One": Outcome(tuple(Shown(*each) for each in shown))}

    gtest = tests.gtest(program, expected, {"Two"}, "SampleTest", 2031)

    assert [line.strip() for line in gtest.partition("TEST(SampleTest, One) {\n")[2].split("\n")][
        :6
    ] == [
        r'EXPECT_EQ(Text(a(1, 2)), "say \"a\"");',
        "EXPECT_ANY_THROW(Text(b));",
        "EXPECT_NO_THROW(c());",
        "for (int i : {1, 2}) SHOW(i);",
        'EXPECT_EQ(Shown(), "1 exception");',
        "}",
    ]
    assert "Two" not in gtest and "refused" not in gtest
