"""How a job is handed to a process of its own, and how that process answers."""

import sys
from pathlib import Path

from pydantic import BaseModel

from runners.host.machine import Machine
from runners.protocol.apis import ApiFacts
from runners.protocol.kinds import AnyJob


class Assignment(BaseModel):
    """The JSON that the job's process reads from its standard input."""

    job: AnyJob
    machine: Machine
    result_file: Path
    """Where the process writes its result."""
    out_dir: Path | None = None
    """Where a compat job or a port also writes its files and reports."""
    extension: Path | None = None
    """The C++ sources that a sweep also reads."""


class ApiCheck(BaseModel):
    """This is what `opferry check-api` asks of `runners.compat.apis`. Its options say the rest."""

    machine: Machine
    apis: tuple[ApiFacts, ...]
    whole: bool
    on_base: bool
    only: str
    out: Path | None
    tests: bool
    run: bool


COMMAND = (sys.executable, "-P", "-m", "runners")
"""Runs one `Assignment`, printing a `Progress` in JSON on each line of standard output."""
OBJECTS_PER_COLLECTION = 100_000
"""A job keeps millions of objects. At Python's own 700, collecting takes a tenth of its time."""
