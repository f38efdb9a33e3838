"""One turn of the configured coding agent, in a sandbox."""

import subprocess
from collections.abc import Iterable
from pathlib import Path

from runners.machine import Machine
from runners.sandbox import confined

BRIEF = "BRIEF.md"


class Refused(Exception):
    """The round gave nothing to judge."""


def agent_name(machine: Machine) -> str:
    return f"agent ({Path(machine.agent_command[0]).name})"


def take_turn(machine: Machine, folder: Path, readable: Iterable[Path], seconds: float) -> int:
    """It works in `folder`, whose brief is also its input. Returns its exit code."""
    seen = [*machine.agent_files, *filter(None, [machine.pytorch_root]), *readable]
    command = confined(machine.agent_command, folder, seen, network=machine.agent_network)
    # Its output is not kept, as it may hold the agent's key.
    brief, quiet = (folder / BRIEF).read_bytes(), subprocess.DEVNULL
    try:
        done = subprocess.run(command, input=brief, stdout=quiet, stderr=quiet, timeout=seconds)
    except subprocess.TimeoutExpired:
        raise Refused(f"its {machine.agent_minutes:g} minutes ran out.") from None
    return done.returncode


def holds(path: Path, data: bytes) -> bool:
    """Whether the agent left this file as it was."""
    plain = path.is_file() and not path.is_symlink() and path.stat().st_size == len(data)
    return plain and path.read_bytes() == data
