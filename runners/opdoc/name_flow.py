"""This module finds the names that a Python statement reads, sets or changes."""

import ast
from functools import lru_cache

Function = ast.FunctionDef | ast.AsyncFunctionDef
_CLOSED = (Function, ast.Lambda, ast.ClassDef, ast.Name, ast.Constant)


@lru_cache(maxsize=4096)
def walk_here(node: ast.AST) -> list[ast.AST]:
    """Walk the nodes, but do not enter functions."""
    nodes = [node]
    for inner in nodes:
        if not isinstance(inner, _CLOSED):
            nodes += ast.iter_child_nodes(inner)
    return nodes


@lru_cache(maxsize=4096)
def sets(statement: ast.AST) -> set[str]:
    if isinstance(statement, Function | ast.ClassDef):
        return {statement.name}
    names = set()
    for node in walk_here(statement):
        if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store):
            names.add(node.id)
        elif isinstance(node, ast.alias):
            names.add(node.asname or node.name.split(".")[0])
        elif isinstance(node, Function | ast.ClassDef):
            names.add(node.name)
    loops = (n.target for n in walk_here(statement) if isinstance(n, ast.comprehension))
    return names - {n.id for target in loops for n in ast.walk(target) if isinstance(n, ast.Name)}


def surely_sets(statement: ast.stmt) -> set[str]:
    if isinstance(statement, ast.If):
        taken, other = (
            {n for s in b for n in surely_sets(s)} for b in (statement.body, statement.orelse)
        )
        return taken & other
    plain = ast.Assign | ast.AnnAssign | ast.Import | ast.ImportFrom | Function | ast.ClassDef
    return sets(statement) if isinstance(statement, plain) else set()


@lru_cache(maxsize=4096)
def changes(statement: ast.stmt) -> set[str]:
    """Recognise changes such as `x[0] = 1`, `x.fill_(1)` and `np.fill_diagonal(x, 1)`."""
    changed: list[ast.AST] = []
    for node in walk_here(statement):
        if isinstance(node, ast.Subscript | ast.Attribute) and isinstance(node.ctx, ast.Store):
            changed.append(node)
        elif isinstance(node, ast.Expr) and isinstance(call := node.value, ast.Call):
            method = call.func.attr if isinstance(call.func, ast.Attribute) else ""
            changed += [call.func] * (
                method.endswith("_") or method in ("append", "extend", "sort", "update")
            )
            changed += call.args[:1] * (method.startswith("fill") or method == "shuffle")
            # An operator whose result is dropped writes to its arguments.
            changed += call.args * (
                node is statement and ast.unparse(call).startswith("torch.ops.")
            )
    roots = {ast.unparse(node).replace("[", ".").split(".")[0] for node in changed}
    return roots - {"torch", "torch_npu", "os", "sys"}


@lru_cache(maxsize=4096)
def reads(node: ast.AST) -> set[str]:
    inner = list(ast.walk(node))
    loaded = {
        n.id
        for n in inner
        if isinstance(n, ast.Name) and not isinstance(getattr(n, "ctx", None), ast.Store)
    }
    loaded |= {
        n.target.id
        for n in inner
        if isinstance(n, ast.AugAssign) and isinstance(n.target, ast.Name)
    }
    bound = {n.arg for n in inner if isinstance(n, ast.arg)}
    scopes: list[ast.AST] = [n.target for n in inner if isinstance(n, ast.comprehension | ast.For)]
    scopes += [node] * isinstance(node, Function | ast.ClassDef)
    bound |= {n.name for n in inner[1:] if isinstance(n, Function)}
    bound |= {name for n in inner[1:] if isinstance(n, ast.alias) for name in sets(n)}
    stored = (n for scope in scopes for n in ast.walk(scope) if isinstance(n, ast.Name))
    return (
        loaded
        - bound
        - {n.id for n in stored if isinstance(n.ctx, ast.Store)}
        - {"torch", "torch_npu"}
    )
