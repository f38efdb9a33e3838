"""`opferry doctor`"""

import json
from typing import Annotated

import typer

from bot.settings import load_settings
from runners.doctor import examine
from templates import render


def doctor(
    as_json: Annotated[bool, typer.Option("--json", help="Print the findings as JSON.")] = False,
) -> None:
    """Say what this machine can run, and the cure for each lack."""
    settings = load_settings()
    findings = examine(settings.machine)
    ok = all(finding.ok for finding in findings)
    if as_json:
        rows = [f.model_dump() | {"cure": None if f.ok else f.cure} for f in findings]
        print(json.dumps({"ok": ok, "dry_run": not settings.live, "findings": rows}, indent=2))
    else:
        print(render("cli/doctor.txt.j2", findings=findings, live=settings.live), end="")
    raise typer.Exit(0 if ok else 1)
