"""This module takes a port's files through the checks that need no NPU."""

import tempfile
from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from runners.ascend import schemas
from runners.ascend.checks import compiled, emulation, refusals
from runners.ascend.checks.lint import lint
from runners.ascend.checks.toolchain import Toolchain, is_support
from runners.ascend.emit import package
from runners.ascend.emit.layout import Layout
from runners.ascend.rules import Rules
from runners.ascend.schema_file import NotOperators
from runners.ascend.source.operators import Operator
from runners.ascend.translate.bools import with_numbers
from runners.cpp.code import Code
from runners.protocol import CheckState
from runners.protocol.port import PORT_CHECKS, Downgrade, Emulation, Finding, PackageTests

MOST_FINDINGS = 50
SCHEMAS = "schemas.yaml"


def schema_findings(text: str) -> list[Finding]:
    try:
        return [
            Finding(rule=rule, file=SCHEMAS, line=line, reason=why)
            for line, rule, why in schemas.lint(text)
        ]
    except NotOperators as error:
        return [Finding(rule="schemas", file=SCHEMAS, line=0, reason=str(error))]


@dataclass
class Verdict:
    sources: Mapping[str, Code]
    files: dict[str, str]
    evidence: dict[str, CheckState] = field(
        default_factory=lambda: dict.fromkeys(PORT_CHECKS, "not-run")
    )
    blockers: list[Finding] = field(default_factory=list)
    downgrades: list[Downgrade] = field(default_factory=list)
    emulation: Emulation | None = None
    package_tests: PackageTests | None = None
    tests: dict[str, str] = field(default_factory=dict)
    """These are the test files that were made from the emulation's cases."""
    repairs: list[Finding] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)

    @property
    def passed(self) -> bool:
        return self.evidence["emulation"] == self.evidence["package_tests"] == "passed"

    @property
    def faults(self) -> list[str]:
        failures = [self.emulation.failure] if self.emulation else []
        failures += [self.package_tests.failure] if self.package_tests else []
        return [*map(str, self.blockers), *filter(None, failures)]

    def stops_at(self, check: str, findings: list[Finding]) -> bool:
        self.evidence[check] = "failed" if findings else "passed"
        self.blockers += findings
        return bool(findings)


@dataclass
class Stages(ABC):
    """A subclass says where the cases come from."""

    toolchain: Toolchain
    rules: Rules
    verdict: Verdict
    code: dict[str, Code]
    """These are the files in `csrc`, apart from our counterparts if nobody has changed them."""
    new: bool
    """A new port gets its tests and has its bools rewritten. Any other is left as it stands."""

    @property
    @abstractmethod
    def layout(self) -> Layout: ...

    @abstractmethod
    def _cases(self) -> Path | str:
        """Return the file of cases, or the reason why there is none."""

    @abstractmethod
    def _compare(self, folder: Path, cases: Path) -> tuple[Emulation, dict[str, str]]:
        """Run the cases on the built port. Return the result, and the tests to make of them."""

    def run(self, known: tuple[Finding, ...] = ()) -> Verdict:
        verdict, toolchain = self.verdict, self.toolchain
        own = {name: code for name, code in self.code.items() if not is_support(name)}
        if verdict.stops_at("lint", [*lint(own, self.rules), *known]):
            return verdict
        toolchain.warm()
        with tempfile.TemporaryDirectory(prefix="opferry-port-") as scratch:
            folder = Path(scratch)
            package.write(folder, verdict.files)
            csrc = folder / self.layout.csrc
            if verdict.stops_at("device_check", self._device_check(csrc)):
                return verdict
            if toolchain.torch_npu_error:
                verdict.notes.append(f"The host check did not run: {toolchain.torch_npu_error}.")
            elif verdict.stops_at("host_check", compiled.host_check(toolchain, csrc, self.code)):
                return verdict
            self._emulate(folder)
        return verdict

    def _device_check(self, csrc: Path) -> list[Finding]:
        found = compiled.device_check(self.toolchain, csrc, self.code, self.rules)
        if self.new and found.bools and not found.findings:
            found = self._without_bools(csrc, found)
        places = sorted({f"{self.layout.csrc}/{place.file}:{place.row}" for place in found.bools})
        if places and not found.findings:
            self.verdict.notes.append(
                "The SDK lists no operator for bool but `&&`, `||` and `!`. "
                f"Another one gets a bool at {', '.join(places[:10])}."
            )
        return found.findings

    def _without_bools(self, csrc: Path, found: compiled.DeviceCode) -> compiled.DeviceCode:
        """Only clang knows which operands are bools. Keep the change if the port still compiles."""
        changed = {
            name: with_numbers(code, [place[1:] for place in found.bools if place.file == name])
            for name, code in self.code.items()
        }
        package.write(csrc, {name: code.text for name, code in changed.items()})
        again = compiled.device_check(self.toolchain, csrc, changed, self.rules)
        self.code = self.code if again.findings else changed
        package.write(csrc, {name: code.text for name, code in self.code.items()})
        self.verdict.files |= {f"{self.layout.csrc}/{n}": c.text for n, c in self.code.items()}
        return found if again.findings else again

    def _emulate(self, folder: Path) -> None:
        verdict, layout, toolchain = self.verdict, self.layout, self.toolchain
        if isinstance(cases := self._cases(), str):
            file = next(iter(self.code.values())).path
            verdict.blockers.append(Finding(rule="no-cases", file=file, line=0, reason=cases))
            return
        if unbuilt := emulation.build(toolchain, folder / layout.csrc, self.code):
            verdict.stops_at("emulation", unbuilt)
            return
        summary, verdict.tests = self._compare(folder, cases)
        failure = summary.failure
        if not (failure or verdict.tests):
            failure = "no case is small enough for the port's own tests"
        verdict.evidence["emulation"] = "failed" if failure else "passed"
        if self.new:
            verdict.files |= verdict.tests
            package.write(folder, verdict.tests)
        if not (self.new and failure):
            verdict.package_tests = own = emulation.run_tests(toolchain, folder, layout)
            verdict.evidence["package_tests"] = "failed" if own.failure else "passed"
        sampled = tuple(sorted(verdict.package_tests.blocks if verdict.package_tests else ()))
        verdict.emulation = summary.model_copy(update={"failure": failure, "sampled": sampled})


@dataclass
class OpStages(Stages):
    """These check a port of one of PyTorch's ops, on OpInfo's cases."""

    operator: Operator
    source_checks: Sequence[refusals.Check] = ()
    """These checks are the source's own. Without the source, the port's record says which are."""

    @property
    def layout(self) -> Layout:
        return Layout(self.operator.name)

    def run(self, known: tuple[Finding, ...] = ()) -> Verdict:
        return super().run((*known, *schema_findings(self.verdict.files[SCHEMAS])))

    def _cases(self) -> Path | str:
        # It imports torch and OpInfo, which an op that is blocked earlier never needs.
        from runners.ascend.checks.cases import cases_file

        none = "no sample of OpInfo calls it on the CPU, so there is nothing to compare with"
        return cases_file(self.operator, self.toolchain.cache) or none

    def _compare(self, folder: Path, cases: Path) -> tuple[Emulation, dict[str, str]]:
        own = self.source_checks or refusals.recorded(self.verdict.files)
        checks = refusals.unchanged(own, self.code)
        result = emulation.run_cases(self.toolchain, folder, self.layout, cases, checks)
        if result.summary.failure or not (result.samples and result.example):
            return result.summary, {}
        record = refusals.record_of([c for c in checks if c.place in result.summary.newer])
        tests = package.test_files(self.layout, result.samples, result.example)
        return result.summary, tests | record
