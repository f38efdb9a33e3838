"""How APIs' programs fare on one header tree."""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

from runners.compat.apis.definition import Api
from runners.compat.apis.outcomes import Mismatch, Outcomes, mismatches
from runners.compat.apis.programs import Program
from runners.compat.apis.run import run_programs
from runners.compat.toolchain import Framework
from runners.compat.tree import Tree
from runners.compat.workspace import Workspace

MOST_FINDINGS = 12
_SOURCES = {"cases": "small", "programs": "whole", "modules": "python", "kept": "kept"}
"""A report counts the cases of each folder under this word."""


@dataclass(frozen=True)
class Verdict:
    expected: Mapping[Program, Outcomes]
    """These come from libtorch, or for a program in `kept/` from the base."""
    found: Mapping[Program, Outcomes]

    @cached_property
    def mismatches(self) -> list[Mismatch]:
        """What did not work on the base need not be kept."""
        return [
            each
            for program, found in self.found.items()
            for each in mismatches(program, self.expected[program], found)
            if not (program.kept and self.expected[program][each.case].fault)
        ]

    @property
    def failed(self) -> list[Mismatch]:
        return [each for each in self.mismatches if not each.refusal]

    @property
    def refused(self) -> list[Mismatch]:
        return [each for each in self.mismatches if each.refusal]

    @property
    def wrong(self) -> list[Mismatch]:
        """These cases fail although they build, so the tree has the API and has it wrong."""
        return [each for each in self.failed if each.ran]

    @property
    def cases(self) -> dict[str, int]:
        found = self.found
        return dict(Counter(_SOURCES[program.folder] for program in found for _ in program.cases))

    def findings(self) -> tuple[str, ...]:
        shown = sorted(self.mismatches, key=lambda each: (each.refusal, not each.ran))
        # One missing header fails many cases in the same words.
        first = {each.detail: each for each in reversed(shown)}
        order = [str(each) for each in shown if first[each.detail] is each][:MOST_FINDINGS]
        more = len(shown) - len(order)
        return (*order, *[f"and {more} more of the cases"] * (more > 0))

    def harms(self, before: "Verdict") -> list[str]:
        """Return the cases that it refuses, and that worked on the base."""
        worked = {(p.path, case.name) for p in before.found for case in p.cases}
        worked -= {(each.program, each.case) for each in before.mismatches}
        refused = (each for each in self.refused if (each.program, each.case) in worked)
        return [f"This worked on the base: {each}" for each in refused]


def judge(
    workspace: Workspace,
    apis: Sequence[Api],
    base: Tree,
    tree: Tree,
    paddle: Framework | None = None,
    wanted: Callable[[Program], bool] = lambda program: True,
) -> dict[Api, Verdict]:
    """`paddle` has the tree as its overlay."""
    chosen = {api: [*filter(wanted, api.programs)] for api in apis}
    every = [program for some in chosen.values() for program in some]
    expected = run_programs(workspace.toolchain.torch, [each for each in every if not each.kept])
    if kept := [each for each in every if each.kept]:
        expected |= run_programs(workspace.overlaid(base), kept, base.digest)
    found = run_programs(paddle or workspace.overlaid(tree), every, tree.digest)
    return {
        api: Verdict({p: expected[p] for p in some}, {p: found[p] for p in some})
        for api, some in chosen.items()
    }


def judge_base(workspace: Workspace, apis: Sequence[Api], base: Tree) -> dict[Api, Verdict]:
    """Each whole program costs a compile, so it is spared where the cases have already failed."""
    verdicts = judge(workspace, apis, base, base, wanted=lambda p: p.batched or p.may_refuse)
    passing = [api for api in apis if not verdicts[api].failed]
    return verdicts | judge(workspace, passing, base, base)
