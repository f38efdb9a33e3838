"""The `opferry` command. Exit 0 is success, 1 a job that failed or findings, 2 bad input."""

import importlib.metadata
import sys
from typing import Annotated

import typer

from bot.cli.compat import compat
from bot.cli.doctor import doctor
from bot.cli.run import run
from bot.cli.serve import serve
from bot.cli.sweep import sweep
from bot.cli.terminal import complain
from bot.cli.triage import triage
from bot.errors import BadInput, Problem

app = typer.Typer(add_completion=False, no_args_is_help=True, pretty_exceptions_enable=False)
for command in (run, serve, compat, sweep, triage, doctor):
    app.command()(command)


def _print_version(wanted: bool) -> None:
    if wanted:
        print(f"opferry {importlib.metadata.version('opferry')}")
        raise typer.Exit


@app.callback()
def _options(
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, help="Print the version.")
    ] = False,
) -> None:
    """Carry PyTorch operators to Paddle's C++ compat layer, with proof."""


def main() -> None:
    try:
        app()
    except (Problem, OSError) as problem:
        complain(str(problem))
        sys.exit(2 if isinstance(problem, BadInput) else 1)
