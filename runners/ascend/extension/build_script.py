"""This module reads what a project's build tells the compiler on a machine with CUDA.

The scripts are not run, because many of them ask nvcc or a GPU before they say anything.
"""

import ast
import re
from collections.abc import Iterator
from dataclasses import dataclass, field

_FLAG = re.compile(r"(?<![\w-])-D(\w+)(?:=([\w.+-]+))?")
_FOR_CUDA = re.compile(r"(?i)^(?!.*\bnot\b).*(?:cuda|nvcc|gpu)", re.DOTALL)
_SWITCH = re.compile(r"(?:\w+_)?(?:WITH|USE|HAVE|ENABLE)_(?:CUDA|GPU)")


@dataclass
class Build:
    macros: dict[str, str] = field(default_factory=dict)
    modules: list[str] = field(default_factory=list)

    @property
    def module(self) -> str:
        """Return the value of `TORCH_EXTENSION_NAME`."""
        return self.modules[0] if len(set(self.modules)) == 1 else "_C"

    def read_setup(self, text: str) -> None:
        try:
            tree = ast.parse(text)
        except (SyntaxError, ValueError, RecursionError):
            return
        for node in _reached(tree):
            if isinstance(node, ast.Constant) and isinstance(node.value, str):
                flags = _FLAG.findall(node.value) if node.value.startswith("-") else ()
                self.macros |= {name: value or "1" for name, value in flags}
            elif isinstance(node, ast.Call) and ast.unparse(node.func).endswith("Extension"):
                self.modules += _module_name(node)
            if isinstance(node, ast.Assign | ast.AugAssign | ast.keyword | ast.Expr):
                self.macros |= dict(_pairs(node))

    def read_switches(self, text: str) -> None:
        """Take each macro such as `WITH_CUDA` that a source tests."""
        for condition in re.findall(r"(?m)^[ \t]*#[ \t]*(?:el)?if.*", text):
            for name in filter(_SWITCH.fullmatch, re.findall(r"\w+", condition)):
                self.macros.setdefault(name, "1")


def _reached(node: ast.AST) -> Iterator[ast.AST]:
    """Take the branch of a condition about CUDA, and the other branch of any other condition."""
    yield node
    children: list[ast.AST] = list(ast.iter_child_nodes(node))
    if isinstance(node, ast.If | ast.IfExp):
        test = ast.unparse(node.test)
        taken = node.body if _FOR_CUDA.match(test) or "__main__" in test else node.orelse
        children = [*taken] if isinstance(taken, list) else [taken]
    for child in children:
        yield from _reached(child)


def _module_name(call: ast.Call) -> list[str]:
    given = [*call.args[:1], *(each.value for each in call.keywords if each.arg == "name")]
    return [name for node in given for name in re.findall(r"(\w+)'$", ast.unparse(node))]


def _pairs(node: ast.AST) -> Iterator[tuple[str, str]]:
    """Yield the pairs that go into `define_macros`."""
    if not re.match(r"\w*(?:macros|defines)\b", ast.unparse(node)):
        return
    for pair in (inner for inner in _reached(node) if isinstance(inner, ast.Tuple)):
        values = [item.value for item in pair.elts if isinstance(item, ast.Constant)]
        if len(values) == 2 and re.fullmatch(r"\w+ [\w.+-]+", f"{values[0]!s} {values[1]!s}"):
            yield str(values[0]), "1" if values[1] is None else str(values[1])
