"""This module is the command `opferry check-port`."""

import json
import uuid
from pathlib import Path
from typing import Annotated

import typer

from bot.cli.terminal import follow
from bot.kinds.port.work import WORK
from bot.model.errors import BadInput, Problem
from bot.model.logs import configure_logging
from bot.model.settings import load_settings
from runners.protocol import Sources
from runners.protocol.port import PortJob
from runners.protocol.port_folder import MANIFEST, MAX_BYTES, MAX_FILES, is_checked, op_in
from templates import render


def check_port(
    folder: Annotated[Path, typer.Argument(metavar="FOLDER", help="Such as ported-ops/cat.")],
    as_json: Annotated[bool, typer.Option("--json", help="Print the report as JSON.")] = False,
) -> None:
    """Run every check on a port as it stands, with your edits. It needs no NPU."""
    op, files = _read(folder)
    settings = load_settings()
    configure_logging("error")
    job = PortJob(id=uuid.uuid4().hex, ops=(op,), folder=Sources(commit="", files=files))
    result = follow(lambda on_progress: WORK.run_here(job, settings, on_progress))
    if result.error:
        raise Problem(result.error)
    if as_json:
        print(json.dumps(result.ops[0].model_dump(mode="json"), indent=2, ensure_ascii=False))
    else:
        print(render("cli/port.txt.j2", reports=result.ops, out=None, brief=False), end="")
    raise typer.Exit(0 if result.succeeded else 1)


def _read(folder: Path) -> tuple[str, dict[str, bytes]]:
    if not any((folder / name).is_file() for name in ("schemas.yaml", MANIFEST)):
        raise BadInput(
            f"{folder} is not a port: it has no schemas.yaml. Name one such as ported-ops/cat."
        )
    named = ((path.relative_to(folder).as_posix(), path) for path in folder.rglob("*"))
    paths = {name: path for name, path in named if is_checked(name) and path.is_file()}
    if len(paths) > MAX_FILES or sum(path.stat().st_size for path in paths.values()) > MAX_BYTES:
        raise BadInput(
            f"A port may have {MAX_FILES} files and {MAX_BYTES >> 20} MiB, and {folder} has more."
        )
    if not (op := op_in(paths)):
        raise BadInput(
            f"{folder} is not a port: it needs one package with sources, like cat_op/csrc."
        )
    try:
        sources = Sources(
            commit="", files={name: path.read_bytes() for name, path in paths.items()}
        )
    except ValueError:
        raise BadInput(f"{folder} has a file whose name opferry cannot use.") from None
    return op, sources.files
