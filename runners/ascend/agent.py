"""The coding agent's rounds on what the rules could not port."""

import tempfile
import time
from collections.abc import Callable, Mapping
from pathlib import Path

from runners.agent import BRIEF, Refused, holds, take_turn
from runners.ascend.checks.judge import Judge, Verdict
from runners.ascend.emit import package
from runners.ascend.source.code import Code
from runners.ascend.source.tree import wheel_include
from runners.machine import Machine
from runners.sandbox import require_sandbox
from templates import render

MAX_FILE_BYTES = 2**20


def with_edits(sources: Mapping[str, Code], edits: Mapping[str, str]) -> dict[str, Code]:
    """A changed file's findings name that file, since its lines are no longer the original's."""
    return {name: Code(name, edits[name]) if name in edits else c for name, c in sources.items()}


def let_agent_try(
    machine: Machine, judge: Judge, verdict: Verdict, progress: Callable[[str], None]
) -> tuple[Verdict, dict[str, str]]:
    """Its first code that passes, and the files that it changed. Otherwise the rules' verdict."""
    require_sandbox("A coding agent")
    latest, edits, seconds = verdict, dict[str, str](), machine.agent_minutes * 60
    for number in range(1, machine.agent_rounds + 1):
        progress(
            f"{judge.operator.name}: the coding agent's round {number} of {machine.agent_rounds}"
        )
        started = time.monotonic()
        try:
            edits |= _round(machine, judge, latest, seconds)
        except Refused as refusal:
            verdict.notes.append(f"The coding agent's round {number} was refused: {refusal}")
        else:
            seconds -= time.monotonic() - started
            latest, started = judge(with_edits(verdict.sources, edits)), time.monotonic()
            if latest.passed:
                return latest, edits
            verdict.notes.append(f"The coding agent's round {number} failed: {latest.faults[0]}")
        if (seconds := seconds - (time.monotonic() - started)) <= 0:
            break
    return verdict, {}


def _round(machine: Machine, judge: Judge, verdict: Verdict, seconds: float) -> dict[str, str]:
    ours = {name: code.text for name, code in verdict.sources.items()}
    given = {name: code.text for name, code in package.support(verdict.sources).items()}
    given[BRIEF] = render("ascend/brief.md.j2", op=judge.operator.name, files=ours, verdict=verdict)
    with tempfile.TemporaryDirectory(prefix="opferry-agent-") as scratch:
        folder = Path(scratch)
        package.write(folder, ours | given)
        if code := take_turn(machine, folder, [wheel_include()], seconds):
            raise Refused(f"its command ended with code {code}.")
        if touched := [name for name in given if not holds(folder / name, given[name].encode())]:
            raise Refused(f"it may change only the op's own files, and it changed {touched[0]}.")
        changed = [name for name in ours if not holds(folder / name, ours[name].encode())]
        if not changed:
            raise Refused("it changed nothing.")
        return {name: _read(folder, name) for name in changed}


def _read(folder: Path, name: str) -> str:
    path = folder / name
    inside = path.resolve() == folder.resolve() / name and path.is_file()
    if not inside or path.stat().st_size > MAX_FILE_BYTES:
        raise Refused(f"{name} is no longer a plain file of at most 1 MiB.")
    try:
        return path.read_text(encoding="utf-8-sig")
    except UnicodeDecodeError:
        raise Refused(f"{name} is not UTF-8.") from None
