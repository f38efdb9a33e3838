"""This is the `opferry` command. It exits 0 on success, 1 on a failure and 2 on bad input."""

import importlib
import io
import sys
from collections.abc import Sequence
from typing import Annotated

import typer

from bot.model.errors import BadInput, Problem

COMMANDS = (
    "run",
    "serve",
    "runner",
    "runners",
    "setup",
    "compat",
    "check-api",
    "extension",
    "port",
    "check-port",
    "opdoc",
    "sweep",
    "triage",
    "doctor",
    "lint-schemas",
)
"""Each is the function of that name in the module of that name, with `_` for a dash."""


def _print_version(wanted: bool) -> None:
    if wanted:
        from importlib.metadata import version

        print(f"opferry {version('opferry')}")
        raise typer.Exit


def _options(
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, help="Print the version.")
    ] = False,
) -> None:
    """Carry PyTorch operators to Paddle's C++ compat layer and to Ascend, with proof."""


def _app(arguments: Sequence[str]) -> typer.Typer:
    """Only a command that is asked for is imported: the others would double its start-up."""
    app = typer.Typer(add_completion=False, no_args_is_help=True, pretty_exceptions_enable=False)
    app.callback()(_options)
    for name in [word for word in arguments[:1] if word in COMMANDS] or COMMANDS:
        module = name.replace("-", "_")
        app.command(name)(getattr(importlib.import_module(f"bot.cli.{module}"), module))
    return app


def main() -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8")  # pages are Chinese in every locale
    try:
        _app(sys.argv[1:])()
    except (Problem, OSError) as problem:
        from bot.cli.terminal import complain

        complain(str(problem))
        sys.exit(2 if isinstance(problem, BadInput) else 1)
