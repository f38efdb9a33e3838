"""This module is the command `opferry port`."""

import json
import subprocess
import sys
import uuid
from pathlib import Path
from typing import Annotated

import typer

from bot.cli.compat import MAX_VERDICTS_IN_FULL, op_names, output_folder
from bot.cli.terminal import follow
from bot.kinds.port.work import WORK
from bot.model.errors import BadInput, Problem
from bot.model.files import MIB, read_text
from bot.model.logs import configure_logging
from bot.model.settings import load_settings
from runners.host.doctor import examine_for_ports, require
from runners.host.machine import MachineError
from runners.protocol import op_of
from runners.protocol.port import PortJob, PortReport
from templates import render

SCHEMAS = "aten/src/ATen/native/native_functions.yaml"


def port(
    ops: Annotated[list[str], typer.Argument(metavar="OP...", help="Such as cat.")],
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
) -> None:
    """Port PyTorch's CUDA kernels to Ascend C SIMT, and check them."""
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
    approved = tuple(word.strip().lower() for word in approve or ())
    job = PortJob(
        id=uuid.uuid4().hex,
        ops=names,
        source=source and source.strip(),
        approved=approved,
        edits=_earlier_edits(out, names, approved),
    )
    result = follow(lambda on_progress: WORK.run_here(job, settings, on_progress, out_dir=out))
    if result.error:
        raise Problem(result.error)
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
