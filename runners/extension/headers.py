"""This module gives the compat headers with opferry's ops and APIs, from the cache if it can."""

import datetime
from collections.abc import Iterable
from functools import cache
from pathlib import Path

from runners.compat.public import Tree, header_tree
from runners.extension.project import folder_digest
from runners.host.cache import Cache, digest
from runners.host.machine import Machine
from runners.protocol.apis import all_apis
from templates import ROOT

_RUNNERS = Path(__file__).parents[1]
_WRITERS = (ROOT / "compat", _RUNNERS / "compat", _RUNNERS / "cpp", _RUNNERS / "aten")


def with_all_apis(machine: Machine, base: Tree, ops: Iterable[str] = ()) -> Tree:
    """A project's use of an API cannot always be seen in its sources, so it is given them all."""
    return with_only(machine, base, [*ops, *(api.name for api in all_apis())])


def with_only(machine: Machine, base: Tree, names: Iterable[str]) -> Tree:
    names, store = list(names), Cache(machine.cache_dir)
    writers = map(_digest_of, (*_WRITERS, *filter(None, [machine.recipes_dir])))
    key = digest(base.digest, str(datetime.date.today().year), *writers, *names)
    if (files := store.recall("extension-header-texts", key)) is None:
        files = dict(header_tree(machine, base, names).files)
        store.remember("extension-header-texts", key, files)
    return Tree(files, base.commit)


@cache
def _digest_of(folder: Path) -> str:
    return folder_digest(folder, lambda path: path.name == "__pycache__")
