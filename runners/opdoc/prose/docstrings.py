"""This module reads the Python functions that wrap an op, and their docstrings."""

import ast

from runners.opdoc.cutting import dotted
from runners.opdoc.host.cann import plain_name
from runners.opdoc.name_flow import Function, sets
from runners.opdoc.prose.comments import read_lines
from runners.opdoc.prose.document import Document
from runners.opdoc.registry import Op
from runners.opdoc.source import Source


def only_wraps(function: Function, op: Op) -> bool:
    """Tell whether a function is named after the op, or does nothing but call it."""
    first, *more = function.body[bool(ast.get_docstring(function)) :]
    direct = not more and function.name != "forward" and _called(first).endswith(f".{op.name}")
    return direct or plain_name(function.name).removesuffix("npu") == plain_name(op.name)


def docstring_of(start: Source, function: Function) -> Document:
    lines = [line.strip() for line in (ast.get_docstring(function, clean=False) or "").split("\n")]
    own = [argument.arg for argument in (*function.args.args, *function.args.kwonlyargs)]
    return read_lines(start.path, start.line, lines, own)


def wrapper_docstring(start: Source, function: Function, passed: dict[str, ast.expr]) -> Document:
    """Read a wrapper's docstring, with each parameter renamed to the argument that it becomes."""
    document = docstring_of(start, function)
    changed = {name for statement in function.body for name in sets(statement)}
    names = {dotted(value): name for name, value in passed.items() if dotted(value) not in changed}
    last = function.body[-1]
    returns = isinstance(last, ast.Return) and "ops." in _called(last)
    document.rows = [it for it in document.rows if (returns if it.is_output else it.name in names)]
    for row in document.rows:
        row.name = names.get(row.name, row.name)
    return document


def _called(statement: ast.stmt) -> str:
    value = statement.value if isinstance(statement, ast.Return | ast.Expr) else None
    return dotted(value.func) if isinstance(value, ast.Call) else ""
