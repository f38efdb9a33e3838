"""This module judges the rules' or the agent's code: what it has lost, and whether it passes."""

import re
from collections.abc import Mapping
from dataclasses import dataclass

from runners.ascend.checks.inventory import downgrades
from runners.ascend.checks.refusals import source_checks
from runners.ascend.checks.stages import MOST_FINDINGS, OpStages, Verdict
from runners.ascend.checks.toolchain import LOOPS, Toolchain
from runners.ascend.emit import package
from runners.ascend.emit.bindings import bindings
from runners.ascend.emit.layout import Layout
from runners.ascend.rules import Rules
from runners.ascend.source.operators import Operator
from runners.ascend.translate.translation import Translation
from runners.cpp.code import Code
from runners.host.cache import digest
from runners.protocol.port import Downgrade, DowngradeKind, Finding

_STRIDED_OUT = re.compile(r"\[non-contiguous out\]|\b(?:out|grad_input)=\w+\[[\d, ]*\] by \[")


def downgrade_of(
    kind: DowngradeKind, findings: list[Finding], sources: Mapping[str, Code]
) -> Downgrade:
    key = digest(*(code.text for code in sources.values()))[:8]
    return Downgrade(id=f"{kind}-{key}", kind=kind, findings=tuple(findings[:MOST_FINDINGS]))


@dataclass(frozen=True)
class Judge:
    toolchain: Toolchain
    rules: Rules
    operator: Operator
    translation: Translation

    @property
    def layout(self) -> Layout:
        return Layout(self.operator.name)

    def __call__(self, sources: Mapping[str, Code]) -> Verdict:
        verdict = self._judged(sources, dense_out=False)
        failure = verdict.emulation.failure if verdict.emulation else None
        own_kernels = LOOPS not in package.loops(sources) and sources == self.translation.sources
        strided = own_kernels and _STRIDED_OUT.search(failure or "")
        if not strided:
            return verdict
        fixed = self._judged(sources, dense_out=True)
        if not fixed.emulation or fixed.emulation.failure == failure:
            return verdict
        reason = "it fails on a strided `out`, so the binding gives it a dense one"
        file = next(iter(sources.values())).path
        fixed.repairs.append(Finding(rule="repair", file=file, line=0, reason=reason))
        return fixed

    def _downgrades(self, sources: Mapping[str, Code]) -> list[Downgrade]:
        translation = self.translation
        lost = downgrades(translation.originals, translation.sources, sources)
        if translation.blockers and sources != translation.sources:
            # The masks are gone from the text, so no check can tell if the edit makes up for them.
            lost.setdefault("sync", []).extend(translation.blockers)
        return [downgrade_of(kind, findings, sources) for kind, findings in lost.items()]

    def _judged(self, sources: Mapping[str, Code], *, dense_out: bool) -> Verdict:
        known = self.translation.blockers * (sources == self.translation.sources)
        layout = self.layout
        whole = {
            **sources,
            layout.bindings: bindings(self.operator, layout, self.rules, dense_out=dense_out),
        }
        verdict = Verdict(sources, package.code_files(self.operator, layout, whole))
        verdict.downgrades = self._downgrades(sources)
        checks = source_checks(self.translation)
        stages = OpStages(self.toolchain, self.rules, verdict, whole, True, self.operator, checks)
        return stages.run(known)
