"""This module is the command `opferry compat`."""

import datetime
import uuid
from collections.abc import Callable, Container, Sequence
from pathlib import Path
from typing import Annotated, NoReturn

import typer

from bot.cli.options import OUT, Seed
from bot.cli.terminal import follow
from bot.kinds.compat.work import WORK
from bot.model.errors import BadInput, Problem
from bot.model.logs import configure_logging
from bot.model.settings import Settings, load_settings
from runners.protocol import MAX_OPS, BadName, CompatJob, api_name
from runners.protocol.models import WITHOUT_DIFFS
from templates import render

MAX_VERDICTS_IN_FULL = 20


def compat(
    ops: Annotated[
        list[str], typer.Argument(metavar="OP...", help="Such as at::abs or c10::Device.")
    ],
    out: Annotated[Path, OUT],
    seed: Seed = None,
    full: Annotated[
        bool, typer.Option("--full", help="Build Paddle and PCAT from source too.")
    ] = False,
) -> None:
    """Write or repair ops and other APIs, verify them against libtorch, and emit the patches."""
    names = op_names(ops)
    settings = load_settings()
    configure_logging("error")
    build(names, settings, output_folder(out), seed, full=full)


def output_folder(out: Path) -> Path:
    out = out.absolute()
    try:
        out.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise BadInput(f"--out {out} cannot be used as a folder: {error.strerror}") from None
    return out


def build(
    ops: Sequence[str],
    settings: Settings,
    out: Path,
    seed: int | None,
    *,
    as_json: bool = False,
    full: bool = False,
    expected: Container[str] | None = None,
) -> NoReturn:
    """Run one job, print its verdicts, and exit. If ops are `expected`, only those must pass."""
    job = CompatJob(
        id=uuid.uuid4().hex,
        ops=tuple(ops),
        date=datetime.date.today(),
        seed=seed,
        depth="full" if full else "overlay",
    )
    result = follow(lambda on_progress: WORK.run_here(job, settings, on_progress, out_dir=out))
    if as_json:
        print(result.model_dump_json(indent=2, exclude=WITHOUT_DIFFS))
    elif result.ops:
        brief = len(result.ops) > MAX_VERDICTS_IN_FULL
        print(
            render("cli/compat.txt.j2", result=result, reports=result.ops, out=out, brief=brief),
            end="",
        )
    if result.error:
        raise Problem(result.error)
    if any(report.suggestions is not None for report in result.ops):
        raise typer.Exit(2)
    failed = [report.name for report in result.ops if not report.succeeded]
    raise typer.Exit(int(any(expected is None or name in expected for name in failed)))


def op_names(arguments: list[str], spelled: Callable[[str], str] = api_name) -> tuple[str, ...]:
    typed = [part for argument in arguments for part in argument.split(",") if part.strip()]
    if not 1 <= len(typed) <= MAX_OPS:
        raise BadInput(f"Name between 1 and {MAX_OPS} ops")
    try:
        return tuple(dict.fromkeys(spelled(name) for name in typed))
    except BadName as error:
        raise BadInput(str(error)) from None
