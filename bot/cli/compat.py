"""`opferry compat`"""

import asyncio
import datetime
import uuid
from pathlib import Path
from typing import Annotated

import typer

from bot.cli.terminal import showing_progress
from bot.errors import BadInput, Problem
from bot.logs import configure_logging
from bot.runner.local import run_locally
from bot.settings import load_settings
from runners.protocol import MAX_OPS, BadName, CompatJob, api_name
from templates import render


def compat(
    ops: Annotated[list[str], typer.Argument(metavar="OP...", help="Such as at::abs, or abs.")],
    out: Annotated[
        Path, typer.Option(metavar="DIR", help="Where the headers, patches and reports go.")
    ],
    seed: Annotated[
        int | None,
        typer.Option(min=0, max=2**63 - 1, metavar="N", help="The seed of the fresh cases."),
    ] = None,
) -> None:
    """Write or repair ops, verify them against libtorch, and emit the patches."""
    job = CompatJob(id=uuid.uuid4().hex, ops=_names(ops), date=datetime.date.today(), seed=seed)
    settings = load_settings()
    configure_logging("error")
    out = out.absolute()
    try:
        out.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise BadInput(f"--out {out} cannot be used as a folder: {error.strerror}") from None

    with showing_progress() as show:

        async def on_progress(message: str) -> None:
            show(message)

        result = asyncio.run(run_locally(job, settings, on_progress, out))
    if result.error:
        raise Problem(result.error)
    print(render("cli/compat.txt.j2", reports=result.ops, out=out), end="")
    if any(report.suggestions is not None for report in result.ops):
        raise typer.Exit(2)
    raise typer.Exit(0 if result.succeeded else 1)


def _names(arguments: list[str]) -> tuple[str, ...]:
    typed = [part for argument in arguments for part in argument.split(",") if part.strip()]
    if not 1 <= len(typed) <= MAX_OPS:
        raise BadInput(f"Name between 1 and {MAX_OPS} ops")
    try:
        return tuple(dict.fromkeys(api_name(name) for name in typed))
    except BadName as error:
        raise BadInput(str(error)) from None
