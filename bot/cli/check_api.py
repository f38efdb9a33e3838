"""This module is the command `opferry check-api`."""

import subprocess
import sys
from pathlib import Path
from typing import Annotated

import typer

from bot.model.errors import BadInput
from bot.model.settings import load_settings
from runners.host.process import ApiCheck
from runners.protocol.apis import ApiFacts, BadApi, all_apis, find_api, nearest_apis


def check_api(
    names: Annotated[
        list[str] | None,
        typer.Argument(metavar="API...", help="Such as c10::irange. With none, it checks all."),
    ] = None,
    out: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Write the headers and the tests there.")
    ] = None,
    whole: Annotated[
        bool, typer.Option("--whole", help="Use the tree with every op and API.")
    ] = False,
    only: Annotated[
        str, typer.Option(metavar="TEXT", help="Run only the programs with this in their path.")
    ] = "",
    tests: Annotated[
        bool, typer.Option("--tests", help="Run the gtests and the PCAT tests that it writes too.")
    ] = False,
    no_run: Annotated[bool, typer.Option("--no-run", help="Only write the headers.")] = False,
    base: Annotated[bool, typer.Option("--base", help="Run the programs on the base.")] = False,
) -> None:
    """Run the programs of APIs that are not ops on libtorch and on Paddle, and compare."""
    try:
        apis = tuple(dict.fromkeys(map(_api, names))) if names else all_apis()
    except BadApi as error:
        raise BadInput(str(error)) from None
    asked = ApiCheck(
        machine=load_settings().machine,
        apis=apis,
        whole=whole,
        on_base=base,
        only=only,
        out=out,
        tests=tests,
        run=not no_run,
    )
    # The service's process imports neither torch nor paddle.
    command = [sys.executable, "-P", "-m", "runners.compat.apis"]
    raise typer.Exit(subprocess.run(command, input=asked.model_dump_json().encode()).returncode)


def _api(name: str) -> ApiFacts:
    if api := find_api(name):
        return api
    near = nearest_apis(name)
    raise BadInput(
        f"No API answers to {name}." + f" Did you mean {' or '.join(near)}?" * bool(near)
    )
