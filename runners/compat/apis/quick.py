"""The header tree with any shipped ops and APIs, written without verifying anything."""

import datetime
import graphlib
from collections.abc import Iterable, Sequence
from functools import cache
from pathlib import Path

from runners.aten.ops import Op
from runners.compat.apis.code import with_api
from runners.compat.apis.definition import Api, named_op, shipped
from runners.compat.apis.histories import with_histories
from runners.compat.author.choices import CHOICES, chosen, chosen_ops
from runners.compat.author.proposals import Proposal, propose
from runners.compat.author.recipes import SHIPPED
from runners.compat.emit.headers import with_ops
from runners.compat.toolchain import package_dir
from runners.compat.tree import Tree
from runners.host.cache import Cache, digest
from runners.host.machine import Machine
from runners.protocol.apis import BadApi, all_apis, find_api
from templates import ROOT

_SOURCES = (
    *(Path(__file__).parents[1] / folder for folder in ("author", "emit")),
    *(
        ROOT / "compat" / folder
        for folder in ("families", "helpers", "paddle", "recipes", "support")
    ),
)
"""All that an op's code follows from, beside its line of the choices."""


def header_tree(
    machine: Machine, base: Tree, names: Iterable[str] | None = None, *, with_apis: bool = True
) -> Tree:
    """Return the base with these ops and APIs and all that they need, or with every one."""
    wanted = _in_order(every_name() if names is None else names, machine)
    year = datetime.date.today().year
    ops = sorted((each for each in wanted if isinstance(each, Op)), key=lambda op: op.name)
    tree = with_histories(_with_ops(machine, base, ops, year), base)
    for api in (each for each in wanted if isinstance(each, Api) and with_apis):
        tree = with_api(tree, api, year)
    return tree


def every_name() -> list[str]:
    """An op whose recipe is newer than the choices is among them."""
    ops = sorted({*chosen_ops(), *(path.stem for path in SHIPPED.glob("*.cc"))})
    return [*(f"at::{name}" for name in ops), *(api.name for api in all_apis())]


def in_order(names: Iterable[str], machine: Machine | None = None) -> list[str]:
    """Return those that opferry has code for, with what they need, each after what it needs."""
    wanted = _in_order(names, machine or Machine())
    return [each.api if isinstance(each, Op) else each.name for each in wanted]


def _in_order(names: Iterable[str], machine: Machine) -> list[Op | Api]:
    needs: dict[Op | Api, Sequence[Op | Api]] = {}
    waiting = [each for name in names if (each := _named(name))]
    for each in waiting:
        if each in needs:
            continue
        if isinstance(each, Api):
            needs[each] = (*each.needed_ops, *map(shipped, each.needed_apis))
        elif proposal := _proposal(each, machine.recipes_dir):
            needs[each] = proposal.needs
        waiting += needs.get(each, ())
    try:
        return [each for each in graphlib.TopologicalSorter(needs).static_order() if each in needs]
    except graphlib.CycleError as error:
        circle = " needs ".join(each.name for each in reversed(error.args[1]))
        raise BadApi(f"The needs go in a circle: {circle}.") from None


def _named(name: str) -> Op | Api | None:
    return named_op(name) or (shipped(facts) if (facts := find_api(name)) else None)


@cache
def _proposal(op: Op, recipes: Path | None) -> Proposal | None:
    found = propose(op, package_dir("paddle") / "include", recipes)
    return found if isinstance(found, Proposal) else None


def _with_ops(machine: Machine, base: Tree, ops: Sequence[Op], year: int) -> Tree:
    folders = (*_SOURCES, *filter(None, [machine.recipes_dir]))
    files = (path for folder in folders for path in sorted(folder.glob("*.*")) if path.is_file())
    inputs = (path.read_bytes() for path in (CHOICES, *files))
    key = digest(base.digest, str(year), *(op.name for op in ops), *inputs)
    cache_ = Cache(machine.cache_dir)
    if (known := cache_.recall("quick-trees", key)) is None:
        proposals = filter(None, (_proposal(op, machine.recipes_dir) for op in ops))
        known = dict(with_ops(base, {each.op: chosen(each) for each in proposals}, year).files)
        cache_.remember("quick-trees", key, known)
    return Tree(known, base.commit)
