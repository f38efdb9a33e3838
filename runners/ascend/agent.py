"""This module asks the coding agent to port what the rules could not."""

from collections.abc import Callable, Mapping

from runners.ascend.checks.judge import Judge
from runners.ascend.checks.stages import Verdict
from runners.ascend.emit import package
from runners.ascend.source.tree import wheel_include
from runners.cpp.code import Code
from runners.host.agent import BRIEF, Refused, Round, rounds
from runners.host.machine import Machine
from templates import render


def with_edits(sources: Mapping[str, Code], edits: Mapping[str, str]) -> dict[str, Code]:
    """A changed file's findings name that file, since its lines are no longer the original's."""
    return {name: Code(name, edits[name]) if name in edits else c for name, c in sources.items()}


def let_agent_try(
    machine: Machine, judge: Judge, verdict: Verdict, progress: Callable[[str], None]
) -> tuple[Verdict, dict[str, str]]:
    """Return the verdict on the agent's first code that passes, and the files that it changed.

    If no round passes, return the given verdict with a note on each round, and no files.
    """
    latest, edits = verdict, dict[str, str]()
    for current in rounds(machine, judge.operator.name, progress):
        try:
            edits |= _edits(current, judge.operator.name, latest)
        except Refused as refusal:
            verdict.notes.append(f"{current} was refused: {refusal}")
            continue
        latest = judge(with_edits(verdict.sources, edits))
        if latest.passed:
            return latest, edits
        verdict.notes.append(f"{current} failed: {latest.faults[0]}")
    return verdict, {}


def _edits(current: Round, op: str, verdict: Verdict) -> dict[str, str]:
    own = {name: code.text for name, code in verdict.sources.items()}
    texts = own | {name: code.text for name, code in package.support(verdict.sources).items()}
    texts[BRIEF] = render("ascend/brief.md.j2", op=op, files=own, verdict=verdict)
    given = {name: text.encode() for name, text in texts.items()}
    written = current.run(given, list(own), [wheel_include()])
    if not (changed := {name: text for name, text in written.items() if text != own[name]}):
        raise Refused("it changed nothing.")
    return changed
