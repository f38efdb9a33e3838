"""This job finds a project's CUDA ops, gets their cases, and ports and checks each op."""

import difflib
import re
import tempfile
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from runners.ascend.checks import board
from runners.ascend.checks.inventory import downgrades, kernels_in
from runners.ascend.checks.judge import downgrade_of
from runners.ascend.checks.stages import MOST_FINDINGS, Verdict
from runners.ascend.emit.documents import pages, question
from runners.ascend.emit.layout import Layout
from runners.ascend.extension import package
from runners.ascend.extension.cases import Cases, from_reference, from_tests
from runners.ascend.extension.project import Project, extension_rules
from runners.ascend.extension.stages import ExtensionStages
from runners.ascend.extension.toolchain import ExtensionToolchain
from runners.ascend.extension.trace import Op, ops_of
from runners.ascend.extension.translation import translated
from runners.ascend.job import port_each, versions
from runners.ascend.rules import rules_for
from runners.ascend.translate.translation import Translation
from runners.extension.project import BadProject, copy_project
from runners.host.cache import Cache
from runners.host.hardware import cann_version
from runners.host.kind import JobContext
from runners.host.sandbox import require_sandbox
from runners.protocol.port import PORTS, Extension, Finding, PortJob, PortReport, PortResult


def port_extension(job: PortJob, context: JobContext) -> PortResult:
    require_sandbox("An extension's code")
    with tempfile.TemporaryDirectory(prefix="opferry-") as scratch:
        try:
            return _run(job, job.extension or Extension(), context, Path(scratch))
        except BadProject as error:
            return PortResult(job_id=job.id, error=str(error), bad_input=True)


def _run(job: PortJob, asked: Extension, context: JobContext, scratch: Path) -> PortResult:
    machine, root, out = context.machine, context.extension, context.out_dir
    if not (root and out):
        raise BadProject("Only the command line ports an extension.")
    (copy := scratch / "copy").mkdir()
    ours = (out, out / PORTS, out / "report.json", machine.cache_dir, scratch)
    copy_project(root, copy, tuple(path.resolve() for path in ours))
    rules = extension_rules(rules_for(machine.cann_version or cann_version()))
    project = Project(copy, rules, re.sub(r"[^\w.+-]", "_", root.name))
    context.progress("Finding the ops")
    ops = {op.name: op for op in ops_of(project, asked.ops)}
    portable = [op for op in ops.values() if op.has_device_code]
    portable = [op for op in portable if op.name in (asked.ops or ops)]
    if not (portable or asked.ops):
        raise BadProject(
            f"{root} has no op that launches a CUDA kernel. opferry looks in .cu and .cpp files "
            "for TORCH_LIBRARY, torch::RegisterOperators and PYBIND11_MODULE."
        )
    cache, cases = Cache(machine.cache_dir), Cases("", "")
    if asked.reference:
        context.progress("Computing the reference's answers")
        cases = from_reference(Path(asked.reference), copy, scratch, cache)
    elif portable:
        cases = from_tests(portable, copy, scratch, machine, context.progress)
    toolchain = ExtensionToolchain(cache, remembers=True)
    environment = {"project": project.name, "reference": cases.origin} | versions(toolchain, rules)
    porter = _Porter(job, project, ops, cases, toolchain, environment, context.progress)
    names = asked.ops or (*(op.name for op in portable), *cases.files)
    return port_each(job, names, porter.port, environment, context.progress, out, machine)


@dataclass
class _Porter:
    job: PortJob
    project: Project
    ops: dict[str, Op]
    cases: Cases
    toolchain: ExtensionToolchain
    environment: dict[str, str]
    progress: Callable[[str], None]

    def port(self, name: str) -> PortReport:
        if not (op := self.ops.get(name)):
            known = {each.op for _, each in self.project.registrations} | self.ops.keys()
            nearest = tuple(difflib.get_close_matches(name, sorted(known - {name}), n=5))
            reason = f"it registers no op named {name}"
            unknown = Finding(rule="unknown", file=self.project.name, line=0, reason=reason)
            return PortReport(name=name, blockers=(unknown,), suggestions=nearest)
        report = PortReport(
            name=name,
            sources=tuple(op.units),
            blockers=(*op.blockers, *self._lacks(op)),
            exclusions=tuple(dict.fromkeys(op.exclusions)),
            notes=tuple(
                f"{count} recorded calls {why}, and are left out."
                for why, count in self.cases.left_out.get(name, {}).items()
            ),
        )
        if report.blockers:
            return report
        self.progress(f"{name}: translating and checking")
        translation, stages = self._best(op)
        report = self._reported(report, op, stages.verdict)
        facts = {
            "project": self.project.name,
            "op": op,
            "schemas": [each.schema for _, each in op.registrations if each.schema] or [name],
            "composites": [],
            "untried": [],
            "basic": stages.example,
        }
        rules = self.project.rules
        written = pages(report, Layout(name), op, translation, rules, self.environment, facts)
        update = {"files": report.files | written, "question": question(report)}
        return report.model_copy(update=update)

    def _lacks(self, op: Op) -> list[Finding]:
        if not op.has_device_code:
            rule, reason = "no-kernel", f"no CUDA kernel of the project is behind {op.name}"
        elif op.name not in self.cases.files:
            rule, reason = "no-cases", f"there is nothing to compare with: {self.cases.lack}"
        else:
            return []
        return [Finding(rule=rule, file=op.file, line=op.first.line, reason=reason)]

    def _best(self, op: Op) -> tuple[Translation, ExtensionStages]:
        """If only doubles stand in the way, try float, which is a downgrade."""
        translation, stages = self._checked(op, narrow=False)
        blockers = stages.verdict.blockers
        if not (blockers and all(finding.rule == "double" for finding in blockers)):
            return translation, stages
        narrowed, again = self._checked(op, narrow=True)
        if not again.verdict.passed:
            stages.verdict.notes.append(
                f"Computing in float does not help: {again.verdict.faults[0]}"
            )
            return translation, stages
        again.verdict.downgrades.append(downgrade_of("double", blockers, narrowed.sources))
        return narrowed, again

    def _checked(self, op: Op, *, narrow: bool) -> tuple[Translation, ExtensionStages]:
        translation = translated(self.project, op, narrow=narrow)
        # Ops that share their kernels then number the probes in them alike, and share the build.
        sources = dict(sorted(translation.sources.items(), key=lambda p: not kernels_in(dict([p]))))
        verdict = Verdict(sources, package.code_files(self.project, op, sources))
        lost = downgrades(translation.originals, sources, sources)
        verdict.downgrades = [downgrade_of(kind, found, sources) for kind, found in lost.items()]
        cases = self.cases.files[op.name]
        stages = ExtensionStages(
            self.toolchain, self.project.rules, verdict, sources, True, op.name, cases
        )
        stages.run(translation.blockers)
        return translation, stages

    def _reported(self, report: PortReport, op: Op, verdict: Verdict) -> PortReport:
        report = report.model_copy(
            update={
                "evidence": verdict.evidence,
                "kernels": kernels_in(verdict.sources),
                "blockers": tuple(verdict.blockers[:MOST_FINDINGS]),
                "downgrades": tuple(
                    each.model_copy(update={"approved": each.id in self.job.approved})
                    for each in verdict.downgrades
                ),
                "emulation": verdict.emulation,
                "package_tests": verdict.package_tests,
                "notes": (*report.notes, *verdict.notes),
            }
        )
        if report.pending:
            return report  # no downgraded code is written before it is approved
        torch = self.toolchain.torch
        files = verdict.files | package.build_files(self.project, op, torch, board.LEVELS[0])
        if verdict.passed and self.job.on_npu:
            report = board.with_board(report, Layout(op.name), files, self.progress)
        if report.board and report.board.optimisation:
            files |= package.build_files(self.project, op, torch, report.board.optimisation)
        return report.model_copy(update={"files": files})
