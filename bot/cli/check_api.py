"""This module is the command `opferry check-api`."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from bot.model.errors import BadInput, Problem
from bot.model.settings import load_settings
from runners.host.machine import MachineError
from runners.protocol.apis import ApiFacts, BadApi, all_apis, find_api, nearest_apis


def check_api(
    names: Annotated[
        list[str] | None,
        typer.Argument(metavar="API...", help="Such as c10::irange. With none, it checks all."),
    ] = None,
    out: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Write the headers to DIR/include.")
    ] = None,
    whole: Annotated[
        bool, typer.Option("--whole", help="Use the tree with every op and API.")
    ] = False,
    only: Annotated[
        str, typer.Option(metavar="TEXT", help="Run only the programs with this in their path.")
    ] = "",
    no_run: Annotated[bool, typer.Option("--no-run", help="Only write the headers.")] = False,
    base: Annotated[bool, typer.Option("--base", help="Run the programs on the base.")] = False,
) -> None:
    """Run the programs of APIs that are not ops on libtorch and on Paddle, and compare."""
    machine = load_settings().machine
    try:
        from runners.compat.apis.check import Check

        apis = list(dict.fromkeys(map(_api, names))) if names else all_apis()
        check = Check(machine, apis, whole, base, only, out)
        found = check.run(lambda line: print(line, file=sys.stderr), programs=not no_run)
    except BadApi as error:
        raise BadInput(str(error)) from None
    except MachineError as error:
        raise Problem(str(error)) from None
    if found and not any(cases for cases, _ in found.values()):
        raise BadInput(f"No program has {only!r} in its path.")
    for name, (cases, mismatches) in found.items():
        print(f"{name}: {cases - len(mismatches)} of {cases} cases match")
        for each in mismatches:
            print(f"  {'(refused) ' * each.refusal}{each}")
    raise typer.Exit(any(not each.refusal for _, some in found.values() for each in some))


def _api(name: str) -> ApiFacts:
    if api := find_api(name):
        return api
    near = nearest_apis(name)
    raise BadInput(
        f"No API answers to {name}." + f" Did you mean {' or '.join(near)}?" * bool(near)
    )
