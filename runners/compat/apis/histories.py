"""The first statement of each op, which records the call for autograd.

A tree gets these once it has `utils/history.h`. Without them, a gradient would stop at an op, and
nothing would say so.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache

from runners.aten.native_functions import installed_model
from runners.compat.emit.edits import with_include
from runners.compat.tree import Tree
from runners.cpp.code import Code, Edit
from runners.cpp.formatting import formatted_all
from runners.protocol.paths import COMPAT
from templates import render

HISTORY = "utils/history.h"
_DEFINITION = re.compile(
    r"(?m)^inline ([^;{}()]*\bTensor\b[^;{}()]*?)"
    r"\s(Tensor::)?([a-z]\w*)\(([^;]*?)\)(?: const)? (\{) *$"
)
_PARAMETER = re.compile(r"\s*((?:<.*?>|[^,=<])*?)(\w+)\s*(?:=(?:\{.*?\}|[^,])*)?(?:,|$)", re.DOTALL)
_TENSORS = re.compile(r"\b(Tensor|TensorList|ITensorListRef)\b")
_IGNORES_VALUES = re.compile(r"new_\w+|\w+_like(_out)?|detach_")
_OWN_WORK = re.compile(
    r"_PD_(?!Refuse|Wrap|Check)|paddle::|phi::|data_ptr|accessor|\bitem\b|_out\("
)
"""An op with none of these only calls other ops."""


@dataclass(frozen=True)
class _Function:
    name: str
    method: bool
    parameters: dict[str, str]
    """These are the types, by name."""
    body: str

    @property
    def tensors(self) -> list[str]:
        found = [name for name, type_ in self.parameters.items() if _TENSORS.search(type_)]
        return ["*this"] * self.method + found

    @property
    def options(self) -> str | None:
        found = (name for name, type_ in self.parameters.items() if "TensorOptions" in type_)
        return next(found, None)

    @property
    def delegates(self) -> bool:
        """Tell whether the ops that it calls give it the gradient that it has in PyTorch."""
        if self.name.endswith("_outf"):
            return True
        calls_itself = re.search(rf"\breturn (at::|self\.)?{self.name}\(", self.body)
        own_formula = self.name in _with_own_kernels()
        return not _OWN_WORK.search(self.body) and bool(calls_itself or not own_formula)

    @property
    def kind(self) -> str | None:
        if not self.tensors or _IGNORES_VALUES.fullmatch(self.name):
            return "factory" if self.options else None
        if self.delegates:
            return None
        if self.name.endswith("_out"):
            return "out"
        return "detach" if self.name in ("detach", "detach_copy") else "recorded"


def with_histories(tree: Tree, before: Tree) -> Tree:
    """If `before` has them already, only the headers that differ from it are read."""
    if f"{COMPAT}/{HISTORY}" not in tree:
        return tree
    done = before.files if f"{COMPAT}/{HISTORY}" in before else {}
    changed = {}
    for path in tree.under(f"{COMPAT}/ATen/ops"):
        if done.get(path) == tree.files[path]:
            continue
        code = Code(path, tree.text(path))
        if edits := list(_edits(code)):
            changed[path] = with_include(code.edited(edits).text, f"<{HISTORY}>")
    return tree.with_texts(dict(zip(changed, formatted_all([*changed.values()]), strict=True)))


def _edits(code: Code) -> Iterator[Edit]:
    for found in _DEFINITION.finditer(code.bare):
        body = code.bare[found.end() : code.closing(found.start(5))]
        parameters = {name: type_ for type_, name in _PARAMETER.findall(found[4])}
        function = _Function(found[3], bool(found[2]), parameters, body)
        has_one = re.match(r"\s*if \((compat::_PD_Re(cords|quiresGrad)|\w+\.requires_grad)\(", body)
        if function.kind and not has_one:
            yield Edit(found.end(), found.end(), render("compat/paddle/history.j2", f=function))


@cache
def _with_own_kernels() -> frozenset[str]:
    """Return the functions that PyTorch does not differentiate through the ops that they call."""
    functions = installed_model().native_functions
    return frozenset(
        str(each.func.name.name)
        for each in functions
        if not each.has_composite_implicit_autograd_kernel
    )
