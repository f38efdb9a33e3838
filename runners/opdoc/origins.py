"""This module follows a name in a test back to the expressions that may give its value."""

import ast
from collections.abc import Iterator
from typing import NamedTuple

from runners.opdoc.cutting import Module, defaults_of, dotted
from runners.opdoc.name_flow import Function, sets

_UNKNOWN = ast.Constant(...)
_MOST_STEPS = 12
_MOST_OPTIONS = 4


class Seen(NamedTuple):
    """This is an expression, with the statements that run before it."""

    value: ast.expr
    earlier: list[ast.stmt]


def statements_before(module: Module, node: ast.AST) -> list[ast.stmt]:
    """List what runs before a node. Parameters and loop variables get unknown values."""
    found: list[ast.stmt] = []
    for outer in module.around(node):
        blocks = (getattr(outer, part, ()) for part in ("body", "orelse", "finalbody"))
        block = next((it for it in blocks if isinstance(it, list) and node in it), [])
        whole = isinstance(outer, ast.Module) and isinstance(node, Function | ast.ClassDef)
        found = [*(block if whole or not block else block[: block.index(node)]), *found]
        if isinstance(outer, Function):
            found.insert(0, _binding(dict.fromkeys(parameters_of(outer), _UNKNOWN)))
        elif isinstance(outer, ast.For):
            found.insert(0, ast.Assign([outer.target], _UNKNOWN, lineno=0))
        node = outer
    return found


def parameters_of(function: Function) -> list[str]:
    names = (it.arg for it in (*function.args.args, *function.args.kwonlyargs))
    return [name for name in names if name not in ("self", "cls")]


def given_to(function: Function, call: ast.Call) -> dict[str, ast.expr]:
    """Pair a function's parameters with the values that a call spells out."""
    spread = any(isinstance(it, ast.Starred) for it in call.args)
    given = {} if spread else dict(zip(parameters_of(function), call.args, strict=False))
    return given | {keyword.arg: keyword.value for keyword in call.keywords if keyword.arg}


def last_setting(name: str, earlier: list[ast.stmt]) -> int | None:
    return next((at for at in reversed(range(len(earlier))) if name in sets(earlier[at])), None)


def options_of(seen: Seen, steps: int = 0) -> list[Seen]:
    """Follow names, branches and the test's own helpers. `None` is not counted as a value."""
    if isinstance(seen.value, ast.Constant) and seen.value.value is None:
        return []
    nearer = list(_nearer(seen, steps)) if steps < _MOST_STEPS else []
    found = [it for each in nearer for it in options_of(each, steps + 1)]
    return found if nearer and len(found) <= _MOST_OPTIONS else [seen]


def _nearer(seen: Seen, steps: int) -> Iterator[Seen]:
    value, earlier = seen
    match value:
        case ast.IfExp():
            yield from (Seen(value.body, earlier), Seen(value.orelse, earlier))
        case ast.Name(name) if (at := last_setting(name, earlier)) is not None:
            yield from _set_by(value, earlier[at], earlier[:at])
        case ast.Subscript(owner, ast.Constant(index)):
            owners = options_of(Seen(owner, earlier), steps + 1)
            yield from (Seen(_item(it.value, index), it.earlier) for it in owners)
        case ast.Call(ast.Name("next"), [ast.Call(ast.Name("iter"), [cases])]):
            for listed, before in options_of(Seen(cases, earlier), steps + 1):
                firsts = listed.elts[:1] if isinstance(listed, ast.List | ast.Tuple) else []
                yield Seen(firsts[0] if firsts else _UNKNOWN, before)
        case ast.Call(ast.Name(name)) if (at := last_setting(name, earlier)) is not None:
            if isinstance(helper := earlier[at], Function):
                yield from _returned(helper, value, earlier)


def _set_by(name: ast.Name, statement: ast.stmt, earlier: list[ast.stmt]) -> Iterator[Seen]:
    match statement:
        case ast.If():
            yield from (Seen(name, [*earlier, *it]) for it in (statement.body, statement.orelse))
        case ast.Assign([ast.Name()], value):
            yield Seen(value, earlier)
        case ast.Assign([ast.Tuple(targets)], value) if "?" not in (
            names := list(map(dotted, targets))
        ):
            yield Seen(ast.Subscript(value, ast.Constant(names.index(name.id))), earlier)


def _item(owner: ast.expr, index: object) -> ast.expr:
    items: dict[object, ast.expr] = {}
    if isinstance(owner, ast.Tuple) and not any(isinstance(it, ast.Starred) for it in owner.elts):
        items |= enumerate(owner.elts)
    elif isinstance(owner, ast.Dict) and all(owner.keys):
        pairs = zip(owner.keys, owner.values, strict=True)
        items |= ((key.value, it) for key, it in pairs if isinstance(key, ast.Constant))
    return items.get(index, _UNKNOWN)


def _returned(helper: Function, call: ast.Call, earlier: list[ast.stmt]) -> Iterator[Seen]:
    *body, last = helper.body
    early = any(isinstance(it, ast.Return) for each in body for it in _branches(each))
    spread = any(isinstance(it, ast.Starred) for it in call.args) or not all(
        keyword.arg for keyword in call.keywords
    )
    if isinstance(last, ast.Return) and last.value and not early and not spread:
        values: dict[str, ast.expr] = dict.fromkeys(parameters_of(helper), _UNKNOWN)
        values |= defaults_of(helper) | given_to(helper, call)
        yield Seen(last.value, [*earlier, _binding(values), *body])


def _branches(statement: ast.stmt) -> Iterator[ast.stmt]:
    yield statement
    for part in ("body", "orelse") if not isinstance(statement, Function) else ():
        for inner in getattr(statement, part, ()):
            yield from _branches(inner)


def _binding(values: dict[str, ast.expr]) -> ast.stmt:
    names = ast.Tuple([ast.Name(name, ast.Store()) for name in values], ast.Store())
    return ast.Assign([names], ast.Tuple(list(values.values()), ast.Load()), lineno=0)
