"""This module cuts a test down to the op's call and what that needs. Nothing is run."""

import ast
import builtins
import re
import warnings
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cache, lru_cache

from runners.opdoc.name_flow import Function, changes, reads, sets, surely_sets, walk_here

_NEGATIVE = re.compile(r"invalid|reject|raises|unsupported|wrong|should_fail|negative")
_OPENS = re.compile(r"(?:\.default)? ?\(")
_MOST_SOURCE_LINES = 250
_BLOCKS = ("body", "handlers", "orelse", "finalbody")
_SIMPLE = (ast.Assign, ast.AnnAssign, ast.Expr, ast.Return, ast.Assert)


class Unresolved(Exception):
    """The test gets this name from somewhere that a short example cannot show."""


def dotted(node: ast.AST) -> str:
    """Spell a name with its attributes. Anything else that it starts from is spelled `?`."""
    if isinstance(node, ast.Attribute):
        return f"{dotted(node.value)}.{node.attr}"
    return node.id if isinstance(node, ast.Name) else "?"


def _setup(test: ast.ClassDef) -> list[ast.stmt]:
    """Turn a test class's attributes into variables, and its methods into functions.

    Return its helpers and attributes, and the statements that set it up.
    """
    if "Test" not in test.name + "".join(map(dotted, test.bases)):
        return []
    methods = [it for it in test.body if isinstance(it, Function)]
    nodes = list(ast.walk(test))
    taken = {it.id for it in nodes if isinstance(it, ast.Name) and isinstance(it.ctx, ast.Store)}
    taken |= {it.arg for it in nodes if isinstance(it, ast.arg)}
    taken -= {name for it in test.body for name in sets(it)}

    class Plain(ast.NodeTransformer):
        def visit_Attribute(self, node: ast.Attribute) -> ast.AST:
            if dotted(node.value) not in ("self", "cls"):
                return self.generic_visit(node)
            name = f"self_{node.attr}" if node.attr in taken else node.attr
            return ast.copy_location(ast.Name(name, node.ctx), node)

    Plain().visit(test)
    for method in methods:
        method.args.args = [it for it in method.args.args if it.arg not in ("self", "cls")]
        method.decorator_list = [it for it in method.decorator_list if "method" not in dotted(it)]
    setups = [it for it in methods if re.match("(?i)set_?up|__init__", it.name)]
    return [*(it for it in test.body if it not in setups), *(s for it in setups for s in it.body)]


def _is_main(statement: ast.stmt) -> bool:
    test = statement.test if isinstance(statement, ast.If) else None
    return isinstance(test, ast.Compare) and dotted(test.left) == "__name__"


class Module:
    """Only statements are indexed at first, since most of a file has nothing to do with an op."""

    def __init__(self, text: str, tree: ast.Module) -> None:
        self.text, self.tree = text, tree
        self.parents: dict[ast.AST, ast.AST] = {}
        self.functions: dict[str, Function] = {}
        self.imports: list[ast.Import | ast.ImportFrom] = []
        self.aliases: dict[str, str] = {}
        """These names stand for `torch.ops` or a part of it."""
        self.statements: list[ast.AST] = []
        self.called, self.setup = cache(self._called), cache(_setup)
        waiting: list[ast.AST] = [tree]
        while waiting:
            self.statements.append(node := waiting.pop())
            children = [child for part in _BLOCKS for child in getattr(node, part, ())]
            self.parents |= dict.fromkeys(children, node)
            waiting += reversed(children)
            if isinstance(node, Function):
                self.functions[node.name] = node
            elif isinstance(node, ast.Import | ast.ImportFrom):
                self.imports.append(node)
            elif isinstance(node, ast.Assign) and dotted(node.value).startswith("torch.ops"):
                self.aliases[dotted(node.targets[0])] = dotted(node.value)

    def _called(self, name: str) -> list[ast.Call]:
        """Return the calls of anything whose last name is this one."""
        lines, at = [], self.text.find(name)
        while at >= 0:
            if _OPENS.match(self.text, at + len(name)):
                lines.append(self.text.count("\n", 0, at) + 1)
            at = self.text.find(name, at + 1)
        calls = []
        for statement in self.statements if lines else ():
            if isinstance(statement, _SIMPLE) and any(
                statement.lineno <= line <= (statement.end_lineno or 0) for line in lines
            ):
                found = (it for it in ast.walk(statement) if isinstance(it, ast.Call))
                own = [
                    it
                    for it in found
                    if f".{dotted(it.func)}".removesuffix(".default").endswith(f".{name}")
                ]
                self.parents |= dict.fromkeys(own, statement)
                calls += own
        return calls

    def calls(self, function: Function) -> list[ast.Call]:
        """Return the calls of one of the module's functions or methods from its other code."""
        method = isinstance(self.parents[function], ast.ClassDef)
        return [
            call
            for call in self.called(function.name)
            if (method or isinstance(call.func, ast.Name))
            and self.function_of(call) is not function
        ]

    def source_of(self, function: Function) -> str:
        return "\n".join(self.text.split("\n")[function.lineno - 1 : function.end_lineno])

    def forwarded(self, call: ast.Call) -> list[ast.Call]:
        """For `def run(**given): return op(**given)`, make a call of `op` for each of `run`."""
        helper, spread = self.function_of(call), [it.value for it in call.keywords if not it.arg]
        taken = helper and helper.args.kwarg and [helper.args.kwarg.arg] == [*map(dotted, spread)]
        if not (helper and taken) or helper.body[1:] or call.args or call.keywords[1:]:
            return [call]
        made = {
            ast.copy_location(ast.Call(call.func, [], outer.keywords), outer): self.parents[outer]
            for outer in self.calls(helper)
            if not outer.args
        }
        self.parents.update(made.items())
        return list(made) or [call]

    def around(self, node: ast.AST) -> Iterator[ast.AST]:
        while node in self.parents:
            yield (node := self.parents[node])

    def function_of(self, node: ast.AST) -> Function | None:
        return next((outer for outer in self.around(node) if isinstance(outer, Function)), None)

    def expects_error(self, node: ast.AST) -> bool:
        return any(map(_awaits_an_error, self.around(node)))


def _awaits_an_error(block: ast.AST) -> bool:
    if isinstance(block, ast.With):
        return any("aises" in ast.unparse(item) for item in block.items)
    if isinstance(block, ast.Try) and block.handlers:
        otherwise = "\n".join(map(ast.unparse, (*block.body, *block.orelse)))
        ignored = all(isinstance(h.body[0], ast.Pass | ast.Return) for h in block.handlers)
        return ignored or bool(re.search(r"assert False|raise AssertionError|\bfail\(", otherwise))
    return isinstance(block, Function) and bool(_NEGATIVE.search(block.name))


@dataclass
class Cut:
    """This walks back from a call, and keeps each statement that sets a name that is needed."""

    module: Module
    kept: list[ast.stmt] = field(default_factory=list)
    needed: set[str] = field(default_factory=set)
    depth: int = 0
    length: int = 0
    caller: int = 0
    """This chooses among the callers of a function, so that another can be tried."""

    def statements(self, call: ast.Call) -> list[ast.stmt]:
        parent = self.module.parents[call]
        self._prepare(call)
        assigned = (
            isinstance(parent, ast.Assign)
            and parent.value is call
            and not _attributes(parent.targets[0])
        )
        last = parent if assigned and isinstance(parent, ast.stmt) else ast.Expr(call)
        self._keep(last)
        self._back_from(call)
        # A name that a kept branch or loop sets is there when the test runs, and so here.
        maybe = {name for statement in self.kept[1:] for name in sets(statement)}
        if missing := self.needed - maybe - set(dir(builtins)):
            raise Unresolved(missing)
        top = [it for it in self.kept[1:] if self.module.parents.get(it) is self.module.tree]
        top.sort(key=lambda statement: statement.lineno)
        return [*top, *(it for it in reversed(self.kept) if it not in top)]

    def _prepare(self, node: ast.AST) -> None:
        for outer in self.module.around(node):
            if isinstance(outer, ast.ClassDef):
                self.module.setup(outer)

    def _keep(self, statement: ast.stmt) -> None:
        self.length += (getattr(statement, "end_lineno", 0) or 0) - getattr(statement, "lineno", 0)
        if self.length > _MOST_SOURCE_LINES:
            raise Unresolved
        if any(isinstance(node, ast.Return | ast.Yield) for node in walk_here(statement)):
            raise Unresolved
        self.needed -= surely_sets(statement)
        self.needed |= reads(statement)
        self.kept.append(statement)

    def _bind(self, target: ast.expr, value: ast.expr) -> None:
        if isinstance(target, ast.Tuple) and isinstance(value, ast.Tuple | ast.List):
            for inner, item in reversed(list(zip(target.elts, value.elts, strict=False))):
                self._bind(inner, item)
        elif ast.unparse(target) != ast.unparse(value):
            self._take([ast.Assign([target], value, lineno=0)])

    def _back_from(self, node: ast.AST) -> None:
        for outer in self.module.around(node):
            blocks = (getattr(outer, part, ()) for part in ("body", "orelse", "finalbody"))
            block = next((b for b in blocks if isinstance(b, list) and node in b), [])
            # A function sees all of its module, and not only what stands above it.
            whole = isinstance(outer, ast.Module) and isinstance(node, Function | ast.ClassDef)
            earlier = block if whole or node not in block else block[: block.index(node)]
            earlier = [it for it in earlier if not _is_main(it)]
            if isinstance(outer, ast.ClassDef):
                self._take(self.module.setup(outer) * 2)
            else:
                self._take([*earlier] * (2 if isinstance(outer, ast.Module) else 1))
            if isinstance(outer, ast.For) and node in outer.body:
                self._bind(outer.target, self._first(outer.iter))
            elif isinstance(outer, Function) and self._parameters(outer):
                return
            node = outer

    def _take(self, statements: list[ast.stmt]) -> None:
        for statement in reversed(statements):
            if isinstance(statement, ast.Try):
                self._take(statement.body)
            elif statement not in self.kept and (
                (sets(statement) | changes(statement)) & self.needed or _configures(statement)
            ):
                self._keep(statement)

    def _parameters(self, function: Function) -> bool:
        """Resolve the function's parameters, and tell whether the walk went on from a caller."""
        names = [a.arg for a in (*function.args.args, *function.args.kwonlyargs) if a.arg != "self"]
        for decorator in (d for d in function.decorator_list if isinstance(d, ast.Call)):
            if ast.unparse(decorator.func).endswith("parametrize") and len(decorator.args) > 1:
                self._bind(_targets(decorator.args[0]), self._first(decorator.args[1]))
        wanted = [name for name in names if name in self.needed]
        calls = [c for c in self.module.calls(function) if not self.module.expects_error(c)]
        calls = calls[self.caller :] or calls
        values = defaults_of(function) | {name: v for name in wanted if (v := self._fixture(name))}
        for call in calls[:1]:
            self._prepare(call)
            values |= dict(zip(names, _spread(call.args, function), strict=False))
            values |= {keyword.arg: keyword.value for keyword in call.keywords if keyword.arg}
        # All at once, since a caller's names may be the same as the parameters'.
        given = [name for name in wanted if name in values and ast.unparse(values[name]) != name]
        if set(wanted) - values.keys():
            raise Unresolved
        if any(reads(values[name]) & set(given) for name in given):
            targets = ast.Tuple([ast.Name(name, ast.Store()) for name in given], ast.Store())
            self._keep(ast.Assign([targets], ast.Tuple([values[name] for name in given]), lineno=0))
            given = []
        for name in reversed(given):
            self._bind(ast.Name(name, ast.Store()), values[name])
        self.depth += 1
        if not calls or not (wanted or not self.module.function_of(calls[0])) or self.depth > 3:
            return False
        self._back_from(calls[0])
        return True

    def _fixture(self, name: str) -> ast.expr | None:
        function = self.module.functions.get(name)
        marked = function and any("fixture" in ast.unparse(d) for d in function.decorator_list)
        last = function.body[-1] if function and marked else None
        return last.value if isinstance(last, ast.Return) else None

    def _first(self, values: ast.expr) -> ast.expr:
        if not (isinstance(values, ast.List | ast.Tuple) and values.elts):
            return ast.parse(f"next(iter({ast.unparse(values)}))", mode="eval").body
        first = values.elts[0]
        if isinstance(first, ast.Call) and ast.unparse(first.func) == "pytest.param":
            return first.args[0] if len(first.args) == 1 else ast.Tuple(first.args)
        return first


@lru_cache(maxsize=256)
def module_of(text: str) -> Module | None:
    try:
        with warnings.catch_warnings(action="ignore"):
            return Module(text, ast.parse(text))
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return None


def _configures(statement: ast.stmt) -> bool:
    target = statement.targets[0] if isinstance(statement, ast.Assign) else None
    return isinstance(target, ast.Attribute) and ".npu.config." in ast.unparse(target)


def _attributes(target: ast.expr) -> bool:
    return any(isinstance(node, ast.Attribute | ast.Subscript) for node in ast.walk(target))


def _targets(names: ast.expr) -> ast.expr:
    """Read the names that `parametrize` takes, as `"a, b"` or as `("a", "b")`."""
    constants = (str(node.value) for node in ast.walk(names) if isinstance(node, ast.Constant))
    words = ",".join(constants).replace(",", " ").split()
    targets: list[ast.expr] = [ast.Name(word, ast.Store()) for word in words]
    return targets[0] if len(targets) == 1 else ast.Tuple(targets, ast.Store())


def _spread(given: list[ast.expr], function: Function) -> list[ast.expr]:
    """Spell `f(*case)` as `f(case[0], case[1])`, for the parameters that have no default."""
    if len(given) != 1 or not isinstance(given[0], ast.Starred):
        return given
    count = sum(it.arg != "self" for it in function.args.args) - len(function.args.defaults)
    return [ast.Subscript(given[0].value, ast.Constant(at), ast.Load()) for at in range(count)]


def defaults_of(function: Function) -> dict[str, ast.expr]:
    given = function.args
    pairs = [
        *zip(given.args[::-1], given.defaults[::-1], strict=False),
        *zip(given.kwonlyargs, given.kw_defaults, strict=True),
    ]
    return {argument.arg: value for argument, value in pairs if value}
