"""A verified program as two tests: a gtest that expects what libtorch showed, and one for PCAT."""

import json
import re
from collections import Counter
from collections.abc import Collection, Iterator
from functools import cache

from runners.compat.apis.build import SUPPORT
from runners.compat.apis.outcomes import THROWS, Outcomes
from runners.compat.apis.programs import Case, Program, Site
from runners.compat.emit.tests import MARK
from runners.cpp.code import Code, Edit
from runners.cpp.declarations import declarations
from runners.cpp.formatting import formatted
from runners.cpp.merge import MARK as STEERING
from runners.protocol.paths import API_TEST_UTILS, PCAT_API_TEST_UTILS
from templates import render

_HELPERS = ("Of", "Says", "Seq", "Shown", "Text")
_UNUSUAL = re.compile(r"\busing namespace\b|\b(?:long|short)\b|\bD?CHECK\(")
"""cpplint objects to these, but a test must spell a call as libtorch's users do."""


def gtest(
    program: Program, expected: Outcomes, skip: Collection[str], suite: str, year: int
) -> str:
    """A site that shows one value becomes an assertion. The others are compared at the end."""
    cases = [case for case in program.cases if case.name not in skip]
    shown = [each for case in cases for each in expected[case.name].shown]
    counts, edits = Counter(each.site for each in shown), list[Edit]()
    for case in cases:
        rest = []
        for each in expected[case.name].shown:
            site = program.sites[each.site]
            if counts[each.site] == 1 and _is_plain(program, case, site):
                edits += _assertion(site, each.text, _helper(program, "Text"))
            else:
                rest.append(each.text)
        texts = " ".join(
            "exception" if text == THROWS else text.replace("\n", " ") for text in rest
        )
        ending = f"EXPECT_EQ({_helper(program, 'Shown')}(), {_literal(texts)});\n" * bool(rest)
        edits += _frame(case, f"TEST({suite}, {case.name}) ", ending)
    return _file("compat/paddle/api_test.cc.j2", program, edits, skip, suite, year=year)


def pcat_test(program: Program, skip: Collection[str], suite: str) -> str:
    edits: list[Edit] = []
    for number, case in enumerate(case for case in program.cases if case.name not in skip):
        ending = render(
            "compat/pcat/api_result.j2",
            name=case.name,
            first=not number,
            shown=_helper(program, "Shown"),
        )
        edits += _frame(case, f"TEST_F({suite}, {case.name}) ", ending)
    return _file("compat/pcat/api_test.cpp.j2", program, edits, skip, suite)


@cache
def utilities(year: int | None) -> str:
    """Return the header that the tests share. Only Paddle's has a year, for its licence."""
    includes, code = {"<string>", "<utility>"}, ""
    for name in ("text.h", "tensors.h"):
        text = (SUPPORT / name).read_text(encoding="utf-8")
        includes |= {f"<{each.path}>" for each in Code("", text).includes}
        (namespace,) = (each for each in declarations(text) if each.body)
        code += text[slice(*namespace.body or (0, 0))]
    context = {"year": year, "includes": sorted(includes), "code": code}
    return formatted(render("compat/paddle/api_test_utils.h.j2", **context))


def _file(
    template: str,
    program: Program,
    edits: list[Edit],
    skip: Collection[str],
    suite: str,
    **context: object,
) -> str:
    for case in (case for case in program.cases if case.name in skip):
        comment = re.search(r"(?m)(?:^[ \t]*//.*\n)*[ \t]*\Z", program.text[: case.span.start])
        edits.append(Edit(comment.start() if comment else case.span.start, case.span.end, ""))
    text = program.code.edited(edits).text
    includes, rest = text[: program.preamble_end], text[program.preamble_end :]
    used = set(re.findall(r"(?<![\w:.])(\w+)\(", Code("", rest).bare))
    return render(
        template,
        mark=MARK,
        includes=STEERING.sub("", includes).strip(),
        code=STEERING.sub("", rest).strip(),
        batched=program.batched,
        helpers=[name for name in _HELPERS if name in used],
        namespace=re.sub(r"(?<!^)(?=[A-Z])", "_", suite.removesuffix("Test")).lower(),
        suite=suite,
        utilities=API_TEST_UTILS if "year" in context else PCAT_API_TEST_UTILS,
        **context,
    )


def with_nolint(text: str) -> str:
    """`text` has been formatted, so its lines are those that cpplint will see."""
    bare, marked, at = Code("", text).bare, [], 0
    for line in text.split("\n"):
        unusual = _UNUSUAL.search(bare, at, at + len(line)) and not line.endswith("\\")
        marked.append(f"{line}  // NOLINT" if unusual and "NOLINT" not in line else line)
        at += len(line) + 1
    return "\n".join(marked)


def _frame(case: Case, head: str, ending: str) -> Iterator[Edit]:
    yield Edit(*case.head, head)
    yield Edit(case.span.end - 1, case.span.end, f"{ending}}}")


def _is_plain(program: Program, case: Case, site: Site) -> bool:
    """Tell whether the site stands in the case outside any call, and fits a macro of gtest's."""
    before = program.code.bare[case.span.start : site.span.start]
    inside = case.span.start < site.span.start < case.span.end
    nested = any(site.span.start < other.span.start < site.span.end for other in program.sites)
    argument = program.code.bare[slice(*site.argument)]
    while (outer := re.sub(r"\([^()]*\)", "", argument)) != argument:
        argument = outer
    splits = site.macro == "TRY" and bool({",", ";"} & {*argument})
    return inside and before.count("(") == before.count(")") and not (nested or splits)


def _helper(program: Program, name: str) -> str:
    """A program may have something of its own under a helper's name."""
    return f"::compat::test::{name}" if re.search(rf"\b{name}\b", program.code.bare) else name


def _assertion(site: Site, text: str, as_text: str) -> list[Edit]:
    if site.macro == "TRY":
        opening, closing = f"EXPECT_{'ANY' if text == THROWS else 'NO'}_THROW(", ")"
    elif text == THROWS:
        opening, closing = f"EXPECT_ANY_THROW({as_text}(", "))"
    else:
        opening, closing = f"EXPECT_EQ({as_text}(", f"), {_literal(text)})"
    return [
        Edit(site.span.start, site.argument.start, opening),
        Edit(site.argument.end, site.span.end, closing),
    ]


def _literal(text: str) -> str:
    return json.dumps(text, ensure_ascii=False)
