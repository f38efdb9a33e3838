"""What `run` and `serve` share."""

import shutil
from typing import Annotated

import typer

from bot.errors import Problem

DryRun = Annotated[
    bool, typer.Option("--dry-run", help="Write nothing to GitHub, even with credentials.")
]


def require_git() -> None:
    """GitPython cannot even be imported without it."""
    if not shutil.which("git"):
        raise Problem("This machine lacks git: apt-get install git")
