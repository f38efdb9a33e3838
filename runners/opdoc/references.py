"""This module describes an op by the reference implementation with which a test compares it."""

import ast
import copy
import re
import textwrap
from collections.abc import Iterator
from dataclasses import dataclass, field, replace

from runners.opdoc.comparisons import (
    WHOLE,
    Compared,
    Site,
    calls_beside,
    comparisons_of,
    root_of,
    site_of,
    through_helper,
)
from runners.opdoc.cutting import Module, dotted, module_of
from runners.opdoc.host.cann import Role, plain_name
from runners.opdoc.name_flow import Function
from runners.opdoc.origins import Seen, given_to, parameters_of, statements_before
from runners.opdoc.project import Project, distance
from runners.opdoc.prose.docstrings import docstring_of
from runners.opdoc.prose.document import Document
from runners.opdoc.registry import Op
from runners.opdoc.source import Said, Source, code_span

REFERENCE = (
    "项目的测试中有它的参考实现，其参数名和张量的维度顺序可能与算子不同，"
    "也可能只覆盖测试用到的情形："
)
_MARKS = re.compile(
    r"(?i)(?<![a-z])(?:ref|reference|golden|cpu|native|naive|pytorch|torch)(?![a-z])"
)
_CHORES = re.compile(
    r"(?i)(?:^|_)(?:gen\w*|make|create|clone|init|prepare|compare|assert|check|verify|test)(?:_|$)"
)
_OF_TORCH = re.compile(r"(?:F|torch|torch\.nn\.functional)\.\w+")
_OPEN_LINES = 40
_MOST_LINES = 130
_MOST_HELPER_CALLS = 3


@dataclass
class Reference:
    shown: list[Said]
    """These blocks describe the op. There are none if the code is too long to show."""
    meanings: dict[Role, Said] = field(default_factory=dict)
    """These say what the test compares with each result or written argument of the op."""
    document: Document = field(default_factory=Document)
    """This is what its docstring says of the values that the op is also given."""
    named: bool = False
    """This is true if it has the op's name."""


@dataclass
class Comparer:
    """This reads one test file for what it compares the op with."""

    project: Project
    path: str
    module: Module
    op: Op

    def reference(self, calls: dict[ast.Call, dict[str, ast.expr]]) -> Reference | None:
        """`calls` has each call of the op, with its values by the arguments' names."""
        sites = [site_of(self.module, *it) for it in calls.items()]
        outer = [it for site in sites for it in through_helper(self.module, site)]
        found = (it for site in sites + outer[:_MOST_HELPER_CALLS] for it in self._beside(site))
        return max(found, key=lambda it: (bool(it.shown), it.named, len(it.meanings)), default=None)

    def _beside(self, site: Site) -> Iterator[Reference]:
        """Yield each reference that is called in the same function as the op."""
        module, schema = self.module, next(iter(self.op.schemas.values()))
        pairs: dict[ast.Call, dict[Role, tuple[int, int]]] = {}
        for compared in comparisons_of(module, schema, site):
            root = root_of(compared.expected, roughly=True)
            value = getattr(root.statement, "value", None) if root else None
            if (
                root
                and root.statement
                and isinstance(value, ast.Call)
                and isinstance(root.place, int)
            ):
                module.parents[value] = root.statement
                pairs.setdefault(value, {}).setdefault(compared.role, (root.place, compared.line))
            if len(schema.results) == 1 and (formula := self._of_formula(site, compared)):
                yield formula
        for call in dict.fromkeys([*pairs, *calls_beside(module, site.call, _MARKS)]):
            name = dotted(call.func)
            if _OF_TORCH.fullmatch(name) and name.endswith(f".{self.op.name}"):
                yield self._of_torch(site, call, pairs.get(call, {}))
            elif made := self._of_function(site, call, pairs.get(call, {})):
                yield made

    def _of_formula(self, site: Site, compared: Compared) -> Reference | None:
        """The test may spell the result out, as in `x + y`."""
        value, earlier = compared.expected
        if root := root_of(compared.expected):
            if not (isinstance(root.statement, ast.Assign) and root.place == WHOLE):
                return None
            value, earlier = root.statement.value, earlier[: earlier.index(root.statement)]
        formula, used = copy.deepcopy(value), False
        for node in ast.walk(formula):
            if isinstance(node, ast.Name) and node.id != "torch":
                if not (name := site.argument_from(root_of(Seen(node, earlier)))):
                    return None
                node.id, used = name, True
        if not used or compared.role != 0:
            return None
        text, source = code_span(ast.unparse(formula)), (Source(self.path, compared.line),)
        shown = Said(f"项目的测试要求它的结果与 {text} 一致。", source)
        return Reference([shown], {0: Said(f"测试要求它与 {text} 一致", source)})

    def _of_torch(
        self, site: Site, call: ast.Call, pairs: dict[Role, tuple[int, int]]
    ) -> Reference:
        """PyTorch's function of the same name has its own documentation."""
        name = code_span(re.sub(r"^F\.", "torch.nn.functional.", dotted(call.func)))
        source, earlier = (Source(self.path, call.lineno),), statements_before(self.module, call)
        meanings = {
            role: Said(f"对应 {name} 的结果，测试会比较两者", (Source(self.path, line),))
            for role, (_, line) in pairs.items()
        }
        own = {it.name for schema in self.op.schemas.values() for it in schema.arguments}
        for keyword in own.intersection(it.arg or "" for it in call.keywords):
            meanings[keyword] = Said(f"对应 {name} 的同名参数", source)
        for place, value in enumerate(call.args, 1):
            if argument := site.argument_from(root_of(Seen(value, earlier))):
                meanings[argument] = Said(f"对应 {name} 的第 {place} 个参数", source)
        text = f"项目的测试把它与 PyTorch 的同名函数 {name} 比较，其功能见 PyTorch 的文档。"
        return Reference([Said(text, source)], meanings, named=True)

    def _of_function(
        self, site: Site, call: ast.Call, pairs: dict[Role, tuple[int, int]]
    ) -> Reference | None:
        name = dotted(call.func).removeprefix("self.")
        if _CHORES.search(name) or not (defined := self._definition(name)):
            return None
        path, home, function = defined
        code, earlier = (
            textwrap.dedent(home.source_of(function)),
            statements_before(self.module, call),
        )
        given = given_to(function, call).items()
        shared = {n: a for n, it in given if (a := site.argument_from(root_of(Seen(it, earlier))))}
        named = plain_name(_MARKS.sub("", name).lstrip("_")) == plain_name(self.op.name)
        owner = self.module.function_of(call)
        ops = re.findall(r"torch\.ops\.\w+\.(\w+)", self.module.source_of(owner) if owner else "")
        # Without a comparison, it could be the reference of another op that the test calls.
        alike = len(shared) > 1 and set(ops) <= {self.op.name} and site.passes_all
        marked = _MARKS.search(name) and (named or pairs or alike)
        if f".{self.op.name}(" in code or not (marked or (pairs and shared)):
            return None
        rows = docstring_of(Source(path, function.body[0].lineno), function).rows
        rows = [
            replace(it, name=shared[it.name])
            for it in rows
            if it.name in shared and not it.is_output
        ]
        made = Reference([], {}, Document(path, rows=rows, of_reference=True), named)
        if code.count("\n") < _MOST_LINES and "```" not in code and parameters_of(function):
            made.shown = [Said(REFERENCE, (Source(path, function.lineno),)), *_folded(code)]
            made.meanings = dict(self._meanings(function, pairs))
        return made

    def _meanings(
        self, function: Function, pairs: dict[Role, tuple[int, int]]
    ) -> Iterator[tuple[Role, Said]]:
        last = function.body[-1]
        whole = last.value if isinstance(last, ast.Return) else None
        parts = dict(enumerate(whole.elts if isinstance(whole, ast.Tuple) else ())) | {WHOLE: whole}
        for role, (place, line) in pairs.items():
            if (value := parts.get(place)) and len(text := ast.unparse(value)) < 80:
                words = (
                    "调用之后的值" * isinstance(role, str) + f"对应参考实现返回的 {code_span(text)}"
                )
                yield role, Said(f"{words}，测试会比较两者", (Source(self.path, line),))

    def _definition(self, name: str) -> tuple[str, Module, Function] | None:
        """Find a function in the test, or in the project's module from which it is imported."""
        if name in self.module.functions:
            return self.path, self.module, self.module.functions[name]
        for statement in (it for it in self.module.imports if isinstance(it, ast.ImportFrom)):
            for alias in (it for it in statement.names if (it.asname or it.name) == name):
                ending = f"/{(statement.module or '').replace('.', '/')}.py"
                files = [it for it in self.project.ending(".py") if f"/{it}".endswith(ending)]
                for file in sorted(files, key=lambda it: distance(it, self.path))[:1]:
                    home = module_of(self.project.text(file))
                    if home and alias.name in home.functions:
                        return file, home, home.functions[alias.name]
        return None


def _folded(code: str) -> list[Said]:
    block = Said(f"```python\n{code}\n```")
    long = code.count("\n") >= _OPEN_LINES
    return (
        [Said("<details><summary>展开</summary>"), block, Said("</details>")] if long else [block]
    )
