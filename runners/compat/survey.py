"""What the compat layer already has of an op, and whether the signatures are libtorch's."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from runners.compat.aten import Entry, Op, Parameter, short_type
from runners.compat.cpp import Function, functions
from runners.compat.tree import Tree
from runners.protocol.paths import COMPAT, FUNCTIONS, OpPaths

_METHOD_SCOPES = ("at::Tensor", "at::TensorBase")


@dataclass(frozen=True)
class Survey:
    found: tuple[tuple[str, Function], ...]
    """Every declaration and definition under one of the op's names, with its file."""
    callable: tuple[Entry, ...]
    """The entries that exist with libtorch's types."""
    faults: tuple[str, ...]
    """How the declarations fall short of libtorch's."""

    @property
    def headers(self) -> list[str]:
        """What to include to reach them."""
        return sorted({path.removeprefix(f"{COMPAT}/") for path, _ in self.found})


def belongs_to(op: Op, function: Function) -> bool:
    names = {entry.name for entry in op.entries}
    return function.name in names and function.scope in ("at", *_METHOD_SCOPES)


def is_exactly(entry: Entry, function: Function) -> bool:
    same_spelling = _spelling(function.parameters) == _spelling(entry.parameters)
    return same_spelling and _same_types(entry, function)


def survey(op: Op, tree: Tree) -> Survey:
    found = tuple(_declarations(op, tree))
    declared = [function for _, function in found if not function.out_of_line]
    matches = {entry: [f for f in declared if _same_types(entry, f)] for entry in op.entries}
    faults = [f"`{entry}` is missing" for entry, same in matches.items() if not same]
    faults += [
        f"`{entry}` has other parameter names or defaults than in libtorch"
        for entry, same in matches.items()
        if same and not any(is_exactly(entry, function) for function in same)
    ]
    header = OpPaths(op.name).header
    include = rf"^\s*#\s*include\s*[<\"]{re.escape(header.removeprefix(f'{COMPAT}/'))}[>\"]"
    if header in tree and not re.search(include, tree.text(FUNCTIONS), re.MULTILINE):
        faults.append(f"`ATen/Functions.h` does not include `{op.name}.h`")
    return Survey(found, tuple(entry for entry, same in matches.items() if same), tuple(faults))


def _declarations(op: Op, tree: Tree) -> Iterator[tuple[str, Function]]:
    mention = re.compile(rf"\b{op.name}(_|_outf?)?\s*\(".encode())
    for path in tree.under(f"{COMPAT}/ATen"):
        if path.endswith(".h") and mention.search(tree.files[path]):
            yield from ((path, f) for f in functions(tree.text(path)) if belongs_to(op, f))


def _same_types(entry: Entry, function: Function) -> bool:
    return (
        function.name == entry.name
        and (function.scope in _METHOD_SCOPES) == function.const == entry.method
        and short_type(function.returns) == short_type(entry.returns)
        and [short_type(p.type) for p in function.parameters]
        == [short_type(p.type) for p in entry.parameters]
    )


def _spelling(parameters: tuple[Parameter, ...]) -> list[tuple[str, str]]:
    return [(p.name, short_type(p.default or "")) for p in parameters]
