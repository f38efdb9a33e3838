"""This module writes a port's plan, its README and its question to a maintainer."""

from collections.abc import Iterable, Mapping

from runners.ascend.checks.inventory import dtypes_in
from runners.ascend.emit.layout import Layout
from runners.ascend.rules import Rules
from runners.ascend.source.trace import Closure, Trace
from runners.ascend.source.tree import is_shared
from runners.ascend.translate.translation import Translation
from runners.cpp.functions import functions_of
from runners.protocol.port import PortReport
from templates import render

DOCUMENTS = ("README.md", "plan.md")


def documents(
    report: PortReport,
    found: Trace,
    translation: Translation | None,
    rules: Rules,
    environment: Mapping[str, str],
) -> dict[str, str]:
    layout = Layout(found.operator.name)
    registered = found.operator.registered
    about = {
        "project": None,
        "schemas": [str(function.func) for function in registered],
        "composites": [str(f.func.name) for f in found.operator.functions if f not in registered],
        "untried": [
            str(function.func.name)
            for function in registered
            if report.emulation and str(function.func.name) not in report.emulation.overloads
        ],
        "basic": _basic_test(report.files.get(layout.test, "")),
    }
    return pages(report, layout, found, translation, rules, environment, about)


def pages(
    report: PortReport,
    layout: Layout,
    found: Closure,
    translation: Translation | None,
    rules: Rules,
    environment: Mapping[str, str],
    about: Mapping[str, object],
) -> dict[str, str]:
    """`about` has the facts that differ between PyTorch's ops and those of an extension."""
    originals = translation.originals if translation else {}
    code = "\n".join(original.bare for original in originals.values())
    facts = {
        **about,
        "report": report,
        "layout": layout,
        "cautions": [caution.text for caution in rules.cautions if caution.where.search(code)],
        "environment": environment,
        "chain": found.chain,
        "origins": {name: code.path for name, code in originals.items()},
        "shared": {code.path for code in originals.values() if is_shared(code.path)},
        "functions": [
            (function, code.path, code.line_of(function.name_at))
            for code in originals.values()
            for function in functions_of(code)
            if function.name and function.body
        ],
        "replacements": translation.replacements if translation else (),
        "dtypes": dtypes_in(originals),
        "uses_loops": any("gpu_kernel" in code.bare for code in originals.values()),
        "has_code": f"{layout.package}/__init__.py" in report.files,
        "tree": _tree([*report.files, *DOCUMENTS]),
    }
    return {name: render(f"ascend/package/{name}.j2", **facts) for name in DOCUMENTS}


def question(report: PortReport) -> str | None:
    as_is = {"text": lambda text, _room: text, "room": None}
    return render("ascend/question.md.j2", report=report, **as_is) if report.pending else None


def _basic_test(text: str) -> list[str]:
    """Return the lines of `test_basic` up to the call."""
    body = text.partition("def test_basic(self):\n")[2].partition("        expected =")[0]
    return [line.strip() for line in body.splitlines()]


def _tree(paths: Iterable[str], indent: str = "") -> list[str]:
    folders: dict[str, list[str]] = {}
    for path in sorted(paths):
        first, slash, rest = path.partition("/")
        folders.setdefault(first + slash, []).extend([rest] * bool(rest))
    lines = []
    for number, (name, inner) in enumerate(folders.items(), 1):
        last = number == len(folders)
        lines.append(f"{indent}{'└' if last else '├'}── {name}")
        lines += _tree(inner, indent + ("    " if last else "│   "))
    return lines
