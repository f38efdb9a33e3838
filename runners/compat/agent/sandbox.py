"""Running the agent where it can write nothing but its own folder."""

import os
import shutil
import subprocess
import sys
from collections.abc import Iterable, Sequence
from pathlib import Path

from runners.machine import MachineError

_SYSTEM = ("/usr", "/bin", "/sbin", "/lib", "/lib32", "/lib64", "/etc", "/run/systemd/resolve")
_HOME = "/tmp/home"


def confined(
    command: Sequence[str], folder: Path, readable: Iterable[Path], *, network: bool
) -> list[str]:
    """The verifier, its cache, the bot's files and the user's home are not there at all."""
    program = shutil.which("bwrap")
    if not program:
        raise MachineError("A coding agent runs only in a sandbox. Install bubblewrap.")
    line = [program, "--unshare-all", "--die-with-parent", "--new-session", "--cap-drop", "ALL"]
    line += ["--share-net"] * network
    line += ["--proc", "/proc", "--dev", "/dev", "--tmpfs", "/tmp", "--dir", _HOME]
    for path in (*_SYSTEM, sys.base_prefix, *map(str, readable)):
        line += ["--ro-bind-try", path, path]
    line += ["--bind", str(folder), str(folder), "--chdir", str(folder), "--clearenv"]
    variables = {"HOME": _HOME, "PATH": os.environ.get("PATH", os.defpath), "LANG": "C.UTF-8"}
    for name, value in variables.items():
        line += ["--setenv", name, value]
    return [*line, "--", *command]


def require_sandbox(folder: Path) -> None:
    done = subprocess.run(
        confined(["true"], folder, (), network=False), capture_output=True, text=True
    )
    if done.returncode:
        cause = done.stderr.strip()[-200:]
        raise MachineError(
            f"A coding agent runs only in a sandbox, and bubblewrap fails here: {cause}"
        )
