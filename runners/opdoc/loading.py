"""This module finds how a project's Python package brings an op to life."""

import ast
import re
from typing import NamedTuple

from runners.opdoc.cutting import dotted, module_of
from runners.opdoc.name_flow import Function
from runners.opdoc.project import Project, distance
from runners.opdoc.registry import Op
from runners.opdoc.source import Source


class Converter(NamedTuple):
    """This function turns the op into a node of torchair's graph."""

    source: Source
    unused: list[str]


def converter_of(project: Project, op: Op) -> Converter | None:
    called = f"register_fx_node_ge_converter(torch.ops.{op.namespace}.{op.name}."
    for path in project.mentioning(called, project.ending(".py")):
        module = module_of(project.text(path))
        for function in module.functions.values() if module else ():
            if any(ast.unparse(it).startswith(called) for it in function.decorator_list):
                used = {dotted(node) for it in function.body for node in ast.walk(it)}
                names = [it.arg for it in (*function.args.args, *function.args.kwonlyargs)]
                unused = [name for name in names if name not in used and "locals" not in used]
                return Converter(Source(path, function.lineno), unused)
    return None


def explicit_loader(project: Project, op: Op) -> tuple[str, str] | None:
    """Return the package and its function that loads the op, if an import alone does not."""
    packages = project.mentioning("torch.ops.load_library(", project.ending("/__init__.py"))
    # It is this op's package only if the op's sources lie in the folder that holds the package.
    own = [path for path in packages if distance(path, op.file) <= 1 - path.count("/")]
    for path in sorted(own, key=lambda path: distance(path, op.file))[:1]:
        text, module = project.text(path), module_of(project.text(path))
        for function in module.tree.body if module else ():
            if isinstance(function, Function) and not function.args.args:
                loads = "torch.ops.load_library(" in ast.unparse(function)
                if loads and not re.search(rf"(?m)^\s*(?:\w+ = )?{function.name}\(", text):
                    return path.split("/")[-2], function.name
    return None
