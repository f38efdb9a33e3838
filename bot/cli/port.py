"""This module is the command `opferry port`."""

import json
import os
import re
import subprocess
import sys
import uuid
from functools import partial
from pathlib import Path
from typing import Annotated

import typer

from bot.cli.compat import MAX_VERDICTS_IN_FULL, op_names, output_folder
from bot.cli.extension import project_folder
from bot.cli.terminal import follow
from bot.kinds.port.work import WORK
from bot.model.errors import BadInput, Problem
from bot.model.files import MIB, read_text
from bot.model.logs import configure_logging
from bot.model.settings import load_settings
from runners.host.doctor import examine_for_ports, require
from runners.host.machine import MachineError
from runners.protocol import op_of
from runners.protocol.models import MAX_OPS
from runners.protocol.port import Extension, PortJob, PortReport, PortResult
from templates import render

SCHEMAS = "aten/src/ATen/native/native_functions.yaml"


def port(
    ops: Annotated[list[str] | None, typer.Argument(metavar="OP...", help="Such as cat.")] = None,
    out: Annotated[
        Path, typer.Option(metavar="DIR", help="Where ported-ops/ and report.json go.")
    ] = Path(),
    pytorch: Annotated[
        Path | None, typer.Option(metavar="DIR", help="PyTorch's source; else PYTORCH_ROOT.")
    ] = None,
    source: Annotated[
        str | None, typer.Option(metavar="FILE", help="The file that you take the op to be in.")
    ] = None,
    approve: Annotated[
        list[str] | None, typer.Option(metavar="ID", help="Accept a downgrade that a run named.")
    ] = None,
    aclnn: Annotated[
        str | None,
        typer.Option(metavar="NAME", help="Write an op-plugin adapter for this aclnn op."),
    ] = None,
    extension: Annotated[
        Path | None, typer.Option(metavar="PATH", help="Port this project's own CUDA ops.")
    ] = None,
    reference: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="The extension's ops in Python, and cases()."),
    ] = None,
) -> None:
    """Port CUDA kernels of PyTorch or of an extension to Ascend C SIMT, and check them."""
    approved = tuple(word.strip().lower() for word in approve or ())
    if extension:
        if pytorch or source or aclnn is not None:
            raise BadInput("--extension does not go with --pytorch, --source or --aclnn")
        return _extension(extension, _asked(ops or [], reference), approved, out)
    if reference:
        raise BadInput("--reference needs --extension PATH")
    if not ops:
        raise BadInput("Name an op, such as cat, or give --extension PATH")
    names = op_names(ops, op_of)
    settings = load_settings()
    configure_logging("error")
    root = pytorch.absolute() if pytorch else settings.pytorch_root
    if aclnn is not None:
        folders = (output_folder(out), settings.machine.cache_dir, *filter(None, [root]))
        return _adapter(names, aclnn.strip(), folders)
    if not root or not (root / SCHEMAS).is_file():
        lack = f"{root} has no {SCHEMAS}" if root else "A port needs PyTorch's source"
        raise BadInput(f"{lack}. Name its folder with --pytorch, or in PYTORCH_ROOT.")
    if source and len(source) > 300:
        raise BadInput("--source takes a path of at most 300 characters")
    settings, out = settings.model_copy(update={"pytorch_root": root}), output_folder(out)
    job = PortJob(
        id=uuid.uuid4().hex,
        ops=names,
        source=source and source.strip(),
        approved=approved,
        edits=_earlier_edits(out, names, approved),
    )
    return _show(follow(lambda show: WORK.run_here(job, settings, show, out_dir=out)), out)


def _asked(typed: list[str], reference: Path | None) -> Extension:
    """An extension's names keep their letter case. A namespace before them is dropped."""
    words = (word for text in typed for word in text.replace(",", " ").split())
    names = tuple(dict.fromkeys(re.split(r"::|\.", word)[-1] for word in words))
    if len(names) > MAX_OPS:
        raise BadInput(f"Name at most {MAX_OPS} ops")
    for name in names:
        if not re.fullmatch(r"\w{1,100}", name, re.ASCII):
            raise BadInput(f"{name[:100]!r} is not the name of an op")
    if not reference:
        return Extension(ops=names)
    reference = Path(os.path.expanduser(reference)).absolute()  # noqa: PTH111
    read_text(reference, 16 * MIB)
    return Extension(ops=names, reference=str(reference))


def _extension(path: Path, asked: Extension, approved: tuple[str, ...], out: Path) -> None:
    project = project_folder(path.parent if path.suffix == ".cu" and path.is_file() else path)
    settings = load_settings()
    configure_logging("error")
    out = output_folder(out)
    job = PortJob(id=uuid.uuid4().hex, ops=(), extension=asked, approved=approved)
    work = partial(WORK.run_here, job, settings, out_dir=out, extension=project)
    _show(follow(work), out)


def _show(result: PortResult, out: Path) -> None:
    if result.error:
        raise (BadInput if result.bad_input else Problem)(result.error)
    brief = len(result.ops) > MAX_VERDICTS_IN_FULL
    print(render("cli/port.txt.j2", reports=result.ops, out=out, brief=brief), end="")
    unknown = any(report.suggestions is not None for report in result.ops)
    raise typer.Exit(2 if unknown else 0 if result.succeeded else 1)


def _earlier_edits(out: Path, ops: tuple[str, ...], approved: tuple[str, ...]) -> dict[str, str]:
    """An approval covers the coding agent's code as the last run left it, and no new attempt."""
    if not (approved and len(ops) == 1 and (out / "report.json").is_file()):
        return {}
    try:
        entries = json.loads(read_text(out / "report.json", 64 * MIB))["ops"]
        reports = [PortReport.model_validate(entry) for entry in entries]
    except (ValueError, LookupError, TypeError, RecursionError):
        raise BadInput(f"{out / 'report.json'} is not the report of a port") from None
    return next((report.edits for report in reports if report.name == ops[0]), {})


def _adapter(ops: tuple[str, ...], aclnn: str, folders: tuple[Path, ...]) -> None:
    if len(ops) != 1:
        raise BadInput("--aclnn takes one op")
    try:
        require(examine_for_ports())
    except MachineError as error:
        raise Problem(str(error)) from None
    command = [
        sys.executable,
        "-P",
        "-m",
        "runners.ascend.aclnn",
        ops[0],
        aclnn,
        *map(str, folders),
    ]
    done = subprocess.run(command, capture_output=True, errors="replace")
    if done.returncode:
        raise Problem(f"The adapter could not be written:\n{done.stderr[-2000:]}")
    answer = json.loads(done.stdout)
    if "error" in answer:
        raise BadInput(answer["error"])
    print(render("cli/aclnn.txt.j2", out=folders[0], **answer), end="")
    raise typer.Exit(1 if "failed" in answer["evidence"].values() else 0)
