"""A port job traces, translates and checks each op, and then writes its package."""

import json
import os
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

from runners.ascend.agent import let_agent_try, with_edits
from runners.ascend.checks import board
from runners.ascend.checks.inventory import kernels_in
from runners.ascend.checks.judge import Judge, downgrade_of
from runners.ascend.checks.stages import MOST_FINDINGS, Verdict
from runners.ascend.checks.toolchain import Toolchain
from runners.ascend.emit import package
from runners.ascend.emit.documents import documents, question
from runners.ascend.emit.folder import write_port
from runners.ascend.emit.layout import Layout
from runners.ascend.extension.recheck import recheck_extension
from runners.ascend.recheck import recheck
from runners.ascend.rules import Rules, rules_for
from runners.ascend.source.public import behind
from runners.ascend.source.trace import Trace, trace
from runners.ascend.source.tree import Tree
from runners.ascend.translate.translation import Translation, translate
from runners.aten.native_functions import FILE_NAME
from runners.host.agent import agent_name
from runners.host.cache import Cache
from runners.host.hardware import cann_version
from runners.host.machine import Machine, MachineError
from runners.host.sandbox import require_sandbox
from runners.opdoc.port import port_page
from runners.protocol.port import PORTS, Downgrade, Finding, PortJob, PortReport, PortResult
from runners.protocol.port_folder import MANIFEST


def run_port(
    job: PortJob, machine: Machine, progress: Callable[[str], None], out: Path | None = None
) -> PortResult:
    """Port the job's ops. With `out`, the files go there and not into the result."""
    rules = rules_for(machine.cann_version or cann_version())
    toolchain = Toolchain(Cache(machine.cache_dir))
    if job.brings_code:
        require_sandbox("A pull request's code" if job.folder else "A coding agent's code")
    if job.folder:
        files, on_npu = job.folder.files, job.on_npu
        if MANIFEST in files:
            report = recheck_extension(files, toolchain.cache, rules, progress, on_npu=on_npu)
        else:
            report = recheck(job.ops[0], files, toolchain, rules, progress, on_npu=on_npu)
        used = versions(toolchain, rules)
        return PortResult(job_id=job.id, ops=(report,), commit=job.folder.commit, environment=used)
    if not machine.pytorch_root:
        raise MachineError("A port needs PyTorch's source: set PYTORCH_ROOT, or give --pytorch.")
    tree = Tree(machine.pytorch_root, rules)
    _ = tree.operators  # a tree that cannot be read fails the job, and not each op
    porter = Porter(job, machine, tree, toolchain, progress)
    return port_each(job, job.ops, porter.port, porter.environment, progress, out, machine)


def port_each(
    job: PortJob,
    ops: Iterable[str],
    port_one: Callable[[str], PortReport],
    environment: dict[str, str],
    progress: Callable[[str], None],
    out: Path | None,
    machine: Machine,
) -> PortResult:
    """Port the ops in parallel. With `out`, write their folders and the report there."""

    def port(op: str) -> PortReport:
        try:
            report = port_one(op)
        except (MachineError, OSError):
            raise
        except Exception as error:  # a failure on one op must not lose the other ops' results
            reason = f"opferry failed on its source with {type(error).__name__}: {error}"[:300]
            fault = Finding(rule="internal", file=op, line=0, reason=reason)
            report = PortReport(name=op, blockers=(fault,))
        progress(f"{op}: {report.status}")
        if not (out and report.files):
            return report
        folder = write_port(out / PORTS / report.name, report.files)
        return report.model_copy(update={"files": {}, "folder": f"{PORTS}/{folder.name}"})

    with ThreadPoolExecutor(machine.build_jobs or len(os.sched_getaffinity(0))) as pool:
        reports = tuple(pool.map(port, dict.fromkeys(ops)))
    result = PortResult(job_id=job.id, ops=reports, environment=environment)
    if out:
        shown = result.model_dump(include={"environment": True, "ops": True})
        text = json.dumps(shown, indent=2, ensure_ascii=False) + "\n"
        (out / "report.json").write_text(text, encoding="utf-8")
    return result


@dataclass
class Porter:
    job: PortJob
    machine: Machine
    tree: Tree
    toolchain: Toolchain
    progress: Callable[[str], None]

    @cached_property
    def environment(self) -> dict[str, str]:
        return {"PyTorch source": self.tree.version} | versions(self.toolchain, self.tree.rules)

    def port(self, op: str) -> PortReport:
        operators = self.tree.operators
        if not (operator := operators.find(op)):
            reason = f"the PyTorch tree and the installed torch have no op named {op} in common"
            unknown = Finding(rule="unknown", file=FILE_NAME, line=0, reason=reason)
            nearest = tuple(name for name in operators.nearest(op) if name != op)
            return PortReport(name=op, blockers=(unknown,), suggestions=nearest)
        self.progress(f"{op}: tracing and checking")
        found = trace(self.tree, operator)
        found = behind(self.tree, found) or found
        operator = found.operator
        report = PortReport(
            name=op,
            implemented_by=None if operator.name == op else operator.name,
            sources=tuple(found.sources),
            correction=found.correction(self.job.source) if self.job.source else None,
            blockers=tuple(found.blockers),
            exclusions=tuple(dict.fromkeys(found.exclusions)),
        )
        translation = None
        if not found.blockers:
            translation = translate(self.tree, found)
            report = self._checked(report, found, translation)
        if Layout(operator.name).test in report.files:
            page = _api_page(report, operator.entries)
            report = report.model_copy(update={"files": report.files | {"API.md": page}})
        pages = documents(report, found, translation, self.tree.rules, self.environment)
        return report.model_copy(
            update={"files": report.files | pages, "question": question(report)}
        )

    def _checked(self, report: PortReport, found: Trace, translation: Translation) -> PortReport:
        judge = Judge(self.toolchain, self.tree.rules, found.operator, translation)
        verdict, edits = self._verdict(judge, found, translation)
        downgrades = [
            downgrade.model_copy(update={"approved": self._approves(downgrade)})
            for downgrade in verdict.downgrades
        ]
        report = report.model_copy(
            update={
                "evidence": verdict.evidence,
                "kernels": kernels_in({**verdict.sources, **package.loops(verdict.sources)}),
                "blockers": tuple(verdict.blockers[:MOST_FINDINGS]),
                "repairs": (*translation.repairs, *verdict.repairs),
                "downgrades": tuple(downgrades),
                "emulation": verdict.emulation,
                "package_tests": verdict.package_tests,
                "notes": tuple(verdict.notes),
                "edits": edits,
                "author": report.author if not edits else self._agent,
            }
        )
        if report.pending:
            return report  # no downgraded code leaves the runner before it is approved
        files = verdict.files | self._build_files(judge, board.LEVELS[0])
        if verdict.passed and self.job.on_npu:
            report = board.with_board(report, judge.layout, files, self.progress)
        if report.board and report.board.optimisation:
            files |= self._build_files(judge, report.board.optimisation)
        return report.model_copy(update={"files": files})

    def _verdict(
        self, judge: Judge, found: Trace, translation: Translation
    ) -> tuple[Verdict, dict[str, str]]:
        if edits := {name: t for name, t in self.job.edits.items() if name in translation.sources}:
            return judge(with_edits(translation.sources, edits)), edits
        verdict = judge(translation.sources)
        if verdict.blockers and all(finding.rule == "double" for finding in verdict.blockers):
            narrowed = translate(self.tree, found, narrow=True)
            narrow = replace(judge, translation=narrowed)(narrowed.sources)
            if narrow.passed:
                narrow.downgrades.append(downgrade_of("double", verdict.blockers, narrow.sources))
                return narrow, {}
            verdict.notes.append(f"Computing in float does not help: {narrow.faults[0]}")
        hopeless = any(finding.rule == "no-cases" for finding in verdict.blockers)
        if verdict.passed or hopeless or not (self.job.agent and self.machine.agent_command):
            return verdict, {}
        return let_agent_try(self.machine, judge, verdict, self.progress)

    def _approves(self, downgrade: Downgrade) -> bool:
        return downgrade.id in self.job.approved

    @property
    def _agent(self) -> str:
        return agent_name(self.machine) if self.machine.agent_command else "agent"

    def _build_files(self, judge: Judge, level: str) -> dict[str, str]:
        return package.build_files(self.tree, judge.layout, self.toolchain.torch, level)


def versions(toolchain: Toolchain, rules: Rules) -> dict[str, str]:
    return {
        "torch": toolchain.torch,
        "clang": toolchain.version,
        "rules": f"CANN {rules.release}",
        "SDK headers": "installed" if toolchain.sdk else "opferry's own",
    }


def _api_page(report: PortReport, entries: list[str]) -> str:
    own = {name: text for name, text in report.files.items() if not name.endswith("_compat.h")}
    dtypes = report.emulation.dtypes if report.emulation else ()
    return port_page(
        own, entries, dtypes, f"{Layout(report.implemented_by or report.name).package}/API.md"
    )
