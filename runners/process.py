"""How a job is handed to a process of its own, and how that process answers."""

import sys
from pathlib import Path

from pydantic import BaseModel

from runners.machine import Machine
from runners.protocol import CompatJob


class Assignment(BaseModel):
    """The JSON that the job's process reads from its standard input."""

    job: CompatJob
    machine: Machine
    result_file: Path
    """Where the process writes its `CompatResult`."""
    out_dir: Path | None = None
    """Where it also writes the header tree, the patches and the reports."""


COMMAND = (sys.executable, "-P", "-m", "runners")
"""Runs one `Assignment`, printing a `Progress` in JSON on each line of standard output."""
