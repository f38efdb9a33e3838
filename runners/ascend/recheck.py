"""This module checks a port as it stands, with whatever a person has changed in it."""

from collections.abc import Callable, Mapping

import yaml

from runners.ascend.checks import board
from runners.ascend.checks.inventory import kernels_in
from runners.ascend.checks.stages import MOST_FINDINGS, SCHEMAS, OpStages, Verdict, schema_findings
from runners.ascend.checks.toolchain import LOOPS, Toolchain
from runners.ascend.emit import package
from runners.ascend.emit.layout import Layout
from runners.ascend.rules import Rules
from runners.ascend.source.operators import Operator, installed_operator
from runners.cpp.code import Code
from runners.protocol.port import PORT_CHECKS, Finding, PortReport

_FRESH_TESTS = "test/fresh_from_opferry"
_CODE = (".asc", ".h", ".hpp", ".cuh", ".inc")


def recheck(
    op: str,
    content: Mapping[str, bytes],
    toolchain: Toolchain,
    rules: Rules,
    progress: Callable[[str], None],
    *,
    on_npu: bool,
) -> PortReport:
    layout = Layout(op)
    files = texts_of(content, layout)
    operator = _operator(files.get(SCHEMAS, ""))
    if not operator or Layout(operator.name).package != layout.package:
        reason = f"it does not list the overloads of torch's `{op}`"
        unknown = Finding(rule="schemas", file=SCHEMAS, line=0, reason=reason)
        return refused(op, next(iter(schema_findings(files.get(SCHEMAS, ""))), unknown))
    progress(f"{op}: checking")
    sources = changed_sources(files, layout, package.support)
    stages = OpStages(toolchain, rules, Verdict(sources, files), sources, False, operator)
    return report_of(op, stages.run(), progress, on_npu=on_npu)


def refused(op: str, finding: Finding) -> PortReport:
    evidence = dict.fromkeys(PORT_CHECKS, "not-run") | {"lint": "failed"}
    return PortReport(name=op, blockers=(finding,), evidence=evidence)


def changed_sources(
    files: Mapping[str, str],
    layout: Layout,
    support: Callable[[Mapping[str, Code]], Mapping[str, Code]],
) -> dict[str, Code]:
    """Return the code in `csrc`, apart from our counterparts if nobody has changed them."""
    in_csrc = {
        name.removeprefix(f"{layout.csrc}/"): Code(name, text)
        for name, text in sorted(files.items())
        if name.startswith(f"{layout.csrc}/") and name.endswith(_CODE)
    }
    ours = {name: code.text for name, code in support(in_csrc).items()}
    return {name: code for name, code in in_csrc.items() if code.text != ours.get(name)}


def report_of(
    op: str, verdict: Verdict, progress: Callable[[str], None], *, on_npu: bool
) -> PortReport:
    """Report the verdict, and add what the NPU shows."""
    own = {name: code for name, code in verdict.sources.items() if name != LOOPS}
    report = PortReport(
        name=op,
        evidence=verdict.evidence,
        kernels=kernels_in({**own, **package.loops(own)}),
        blockers=tuple(verdict.blockers[:MOST_FINDINGS]),
        emulation=verdict.emulation,
        package_tests=verdict.package_tests,
        notes=tuple(verdict.notes),
        author="as it stands",
    )
    if not (verdict.passed and on_npu):
        return report
    # The port's own tests may have been weakened, so new ones run beside them.
    fresh = {f"{_FRESH_TESTS}/{n.removeprefix('test/')}": t for n, t in verdict.tests.items()}
    fresh[f"{_FRESH_TESTS}/__init__.py"] = ""
    return board.with_board(report, Layout(op), verdict.files | fresh, progress)


def texts_of(content: Mapping[str, bytes], layout: Layout) -> dict[str, str]:
    return {name: _text(name, data, layout) for name, data in content.items()}


def _text(name: str, data: bytes, layout: Layout) -> str:
    """Decode what is parsed here. Any other file goes back to disk with the bytes that it had."""
    if name == SCHEMAS or name.startswith(f"{layout.csrc}/"):
        return data.decode("utf-8-sig", errors="replace").replace("\r\n", "\n")
    return data.decode("utf-8", errors="surrogateescape")


def _operator(text: str) -> Operator | None:
    try:
        overloads = [
            entry["func"].partition("(")[0].strip() for entry in yaml.safe_load(text)["custom"]
        ]
    except (yaml.YAMLError, LookupError, TypeError, AttributeError, RecursionError):
        return None
    return installed_operator(overloads)
