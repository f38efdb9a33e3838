"""This module is the command `opferry extension`."""

import datetime
import os
import shutil
import uuid
from pathlib import Path
from typing import Annotated

import typer

from bot.cli.compat import output_folder
from bot.cli.terminal import follow
from bot.kinds.compat.work import WORK as COMPAT_WORK
from bot.kinds.extension.text import report
from bot.kinds.extension.work import WORK
from bot.model.errors import BadInput, Problem
from bot.model.logs import configure_logging
from bot.model.settings import Settings, load_settings
from runners.protocol import CompatJob
from runners.protocol.extension import ExtensionJob, ExtensionResult
from templates import render


def extension(
    path: Annotated[Path, typer.Argument(metavar="PATH", help="The project's folder.")],
    out: Annotated[Path, typer.Option(metavar="DIR", help="Where the package and the report go.")],
    test: Annotated[
        str | None,
        typer.Option(metavar="COMMAND", help="Run this in the project as its tests."),
    ] = None,
    verify_patches: Annotated[
        bool,
        typer.Option("--verify-patches", help="Also verify each op and API that it needs."),
    ] = False,
) -> None:
    """Build an unmodified PyTorch extension on Paddle, and compare it with torch."""
    project = project_folder(path)
    if test is not None and not test.strip():
        raise BadInput("--test needs a command, such as --test 'python check.py'")
    out = Path(os.path.expanduser(out))  # noqa: PTH111
    if project.is_relative_to(out.resolve()) and not _lies_beside_the_output(project, out):
        raise BadInput(f"--out {out} would overwrite the project. Name another folder.")
    settings = load_settings()
    configure_logging("error")
    out = output_folder(out)
    job = ExtensionJob(id=uuid.uuid4().hex, test=test)
    result = follow(lambda show: WORK.run_here(job, settings, show, out_dir=out, extension=project))
    if result.error:
        if result.bad_input:
            raise BadInput(result.error)
        result = result.model_copy(update={"name": project.name, "reasons": (result.error,)})
    (out / "report.md").write_text(report(result), encoding="utf-8")
    (out / "report.json").write_text(result.model_dump_json(indent=2) + "\n", encoding="utf-8")
    if result.error:
        raise Problem(result.error)
    print(render("cli/extension.txt.j2", result=result, out=out), end="")
    patched = _verify_patches(result, settings, out) if verify_patches and result.needed else True
    raise typer.Exit(int(result.status != "verified" or not patched))


def project_folder(typed: Path) -> Path:
    path = Path(os.path.expanduser(typed)).resolve()  # noqa: PTH111
    if not path.exists():
        raise BadInput(f"{typed} does not exist")
    if not path.is_dir() and path.name not in ("setup.py", "pyproject.toml"):
        raise BadInput(f"{typed} is not a folder. If it is an archive, unpack it first.")
    return path if path.is_dir() else path.parent


def _lies_beside_the_output(project: Path, out: Path) -> bool:
    inner = project.relative_to(out.resolve()).parts
    return bool(inner) and inner[0] not in ("site", "include", "upstream")


def _verify_patches(result: ExtensionResult, settings: Settings, out: Path) -> bool:
    """Run the compat job for all that the project needs, and take its patches."""
    names, folder = tuple(need.name for need in result.needed), output_folder(out / "upstream")
    job = CompatJob(id=uuid.uuid4().hex, ops=names, date=datetime.date.today())
    done = follow(lambda show: COMPAT_WORK.run_here(job, settings, show, out_dir=folder))
    if done.error:
        raise Problem(done.error)
    for name in ("paddle.patch", "pcat.patch"):
        shutil.copyfile(folder / name, out / name)
    print(
        render("cli/compat.txt.j2", result=done, reports=done.ops, out=folder, brief=True), end=""
    )
    return done.succeeded
