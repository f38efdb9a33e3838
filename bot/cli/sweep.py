"""This module is the command `opferry sweep`."""

import json
import os
from collections import Counter
from pathlib import Path
from typing import Annotated

import typer

from bot.cli.compat import build as build_ops
from bot.cli.compat import output_folder
from bot.cli.options import OUT, Seed
from bot.cli.terminal import follow
from bot.kinds.sweep.passing import passing_ops
from bot.kinds.sweep.ranking import PaddleRow, Ranking
from bot.kinds.sweep.survey import survey
from bot.model.errors import BadInput, Problem
from bot.model.logs import configure_logging
from bot.model.settings import load_settings
from runners.protocol import MAX_OPS, Extension, OpUse
from runners.sweep.sources import TooManyFiles, source_files
from templates import render


def sweep(
    as_json: Annotated[bool, typer.Option("--json", help="Print JSON.")] = False,
    sources: Annotated[
        Path | None,
        typer.Option("--for", metavar="PATH", help="List only what this C++ extension lacks."),
    ] = None,
    build: Annotated[
        bool, typer.Option("--build", help="Write and verify every op and API that has an author.")
    ] = False,
    out: Annotated[Path | None, OUT] = None,
    seed: Seed = None,
    demand: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Rank by this table of op, repos and uses.")
    ] = None,
    judge: Annotated[
        bool, typer.Option(help="Verify the ops that Paddle has, to find the wrong ones.")
    ] = True,
) -> None:
    """List the ops and APIs that Paddle and Ascend lack, the most wanted first."""
    if build and out is None:
        raise BadInput("--build needs --out DIR")
    if not build and (out is not None or seed is not None):
        raise BadInput("--out and --seed go with --build")
    settings = load_settings()
    configure_logging("error")
    if demand:
        settings = settings.model_copy(update={"demand_file": _typed(demand)})
    sources = _sources(sources) if sources else None
    out = output_folder(out) if out else None
    # A build judges what Paddle has before it writes anything, so once is enough.
    judge = judge and not build
    ranking, extension = follow(lambda show: survey(settings, show, judge=judge, sources=sources))
    if out:
        # An extension needs each of its ops. The whole sweep also tries some that never passed.
        expected = None if extension else passing_ops()
        ops = _buildable(ranking, extension)
        build_ops(ops, settings, out, seed, as_json=as_json, expected=expected)
    elif as_json:
        print(json.dumps(_json(ranking, extension), indent=2))
    elif extension:
        used = _used(ranking, extension)
        print(render("cli/sweep_for.txt.j2", extension=extension, used=used), end="")
    else:
        print(render("cli/sweep.txt.j2", ranking=ranking), end="")


def _typed(path: Path) -> Path:
    # A shell leaves the tilde of --for=~/x alone.
    return Path(os.path.expanduser(path)).absolute()  # noqa: PTH111


def _sources(typed: Path) -> Path:
    path = _typed(typed)
    if not path.exists():
        raise BadInput(f"--for {path} does not exist")
    try:
        if not source_files(path):
            raise BadInput(f"--for {path} has no C++ or CUDA sources")
    except TooManyFiles as error:
        raise BadInput(str(error)) from None
    return path


def _used(ranking: Ranking, extension: Extension) -> list[tuple[PaddleRow, OpUse]]:
    rows = {row.name: row for row in ranking.ops}
    return [(rows[use.name], use) for use in extension.ops if use.name in rows]


def _buildable(ranking: Ranking, extension: Extension | None) -> list[str]:
    rows = [row for row, _ in _used(ranking, extension)] if extension else ranking.rows
    ops = [row.name for row in rows if row.author not in (None, "agent")]
    if not 1 <= len(ops) <= MAX_OPS:
        raise Problem(f"{len(ops)} ops have a built-in author, and a job takes 1 to {MAX_OPS}")
    return ops


def _json(ranking: Ranking, extension: Extension | None) -> dict[str, object]:
    basis = ranking.model_dump(include={"environment", "paddle_commit"})
    if extension:
        used = [
            (row, row.model_dump(exclude={"repos", "uses"}) | use.model_dump())
            for row, use in _used(ranking, extension)
        ]
        return {
            **basis,
            **extension.model_dump(),
            "ops": [fields for row, fields in used if row.lacking],
            "present": [fields for row, fields in used if not row.lacking],
        }
    return {
        **basis,
        "counts": Counter(row.state for row in ranking.ops),
        "api_counts": Counter(row.state for row in ranking.apis),
        "ops": [row.model_dump() for row in ranking.lacking],
        "present": [row.model_dump() for row in ranking.rows if not row.lacking],
        "ascend": {
            **ranking.model_dump(include={"from_checkout", "ported"}),
            "ops": [row.model_dump() for row in ranking.ascend],
        },
    }
