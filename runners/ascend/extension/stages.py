"""This module checks a ported op of an extension, on cases whose answers are stored."""

import json
from dataclasses import dataclass, field
from pathlib import Path

from runners.ascend.checks.emulation import HARNESS, PROBES, run_harness
from runners.ascend.checks.stages import Stages
from runners.ascend.emit.layout import Layout
from runners.protocol.port import Emulation
from templates import render

CASES = "test/cases.json"


@dataclass
class ExtensionStages(Stages):
    op: str
    cases: Path
    example: list[str] = field(default_factory=list)
    """These lines of Python show one of the cases that matched."""

    @property
    def layout(self) -> Layout:
        return Layout(self.op)

    def _cases(self) -> Path | str:
        return self.cases

    def _compare(self, folder: Path, cases: Path) -> tuple[Emulation, dict[str, str]]:
        layout = self.layout
        arguments: list[str | Path] = ["extension", cases, layout.package, self.op]
        arguments.append(folder / layout.package / PROBES)
        answer = run_harness(self.toolchain, folder, arguments, {}, cases)
        self.example = [*map(str, answer.get("example", ()))]
        if not answer.get("chosen"):
            return Emulation.model_validate(answer), {}
        given = enumerate(json.loads(cases.read_bytes()))
        chosen = (json.dumps(case) for number, case in given if number in answer["chosen"])
        stored = (HARNESS / "stored.py").read_text(encoding="utf-8").partition('"""\n\n')[2]
        return Emulation.model_validate(answer), {
            layout.test: render("ascend/extension/test_op.py.j2", layout=layout, stored=stored),
            CASES: "[\n" + ",\n".join(chosen) + "\n]\n",
        }
