"""Whether a tree with APIs builds in each way that the base does, and which API is at fault."""

import re
from bisect import bisect_left
from collections.abc import Callable, Iterable, Sequence
from typing import TypeVar

from runners.aten.ops import Entry, Op
from runners.compat.gates.cmake import cpu_sources
from runners.compat.gates.includes import content_key
from runners.compat.toolchain import WHOLE_LAYER, BuildError, Framework
from runners.compat.tree import Tree
from runners.compat.verify.driver import build_plugin
from runners.compat.workspace import Workspace
from runners.host.cache import digest
from runners.protocol.paths import COMPAT

Item = TypeVar("Item")


def first_at_fault(
    items: Sequence[Item], fault_with: Callable[[Sequence[Item]], str | None]
) -> Item:
    """Return the item whose addition brings a fault that all have together, and none has not."""
    counts = range(1, len(items))
    return items[bisect_left(counts, True, key=lambda count: bool(fault_with(items[:count])))]


def check_driver(workspace: Workspace, paddle: Framework, ops: Iterable[Op]) -> None:
    """Raise unless the verifier can still pass each type that these ops take and give."""
    seen: set[str] = set()
    targets: list[tuple[str, Entry]] = []
    for entry in (entry for op in ops for entry in op.entries):
        if not (types := {entry.returns, *(each.type for each in entry.parameters)}) <= seen:
            seen |= types
            targets.append(("", entry))
    if targets:
        build_plugin(paddle, workspace.scratch(), ["ATen/ATen.h"], targets)


def check_inside_paddle(workspace: Workspace, base: Tree, tree: Tree) -> None:
    """Raise unless the headers, and the base's own sources, compile as Paddle's build has them."""
    if error := _error(workspace, tree, None):
        raise BuildError(f"without PADDLE_WITH_CUSTOM_KERNEL, {error}")
    for path in cpu_sources(base, COMPAT, "collect_srcs"):
        changed = content_key(base, path) != content_key(tree, path)
        if (
            changed
            and (error := _error(workspace, tree, path))
            and not _error(workspace, base, path)
        ):
            raise BuildError(error)


def _error(workspace: Workspace, tree: Tree, path: str | None) -> str:
    """Return the compiler's complaint about one source, or without a path about the headers."""
    plain = workspace.toolchain.paddle.inside_paddle()
    key = digest(plain.identity, content_key(tree, path) if path else tree.digest)
    if (error := plain.cache.recall("source-checks", key)) is None:
        folder, error = workspace.scratch(), ""
        source = folder / re.sub(".*/", "", path or "whole.cc")
        source.write_text(tree.text(path) if path else WHOLE_LAYER, encoding="utf-8")
        try:
            workspace.overlaid(tree).inside_paddle().compile(source, folder / "o", "-fsyntax-only")
        except BuildError as failure:
            if failure.of_machine:
                raise OSError(f"g++ failed: {failure}") from failure
            error = str(failure)
        plain.cache.remember("source-checks", key, error)
    return str(error)
