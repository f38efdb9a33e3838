"""This module finds how a project's Python code calls an op, and makes an example of it."""

import ast
import re
import sys
import textwrap
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property
from itertools import chain, islice
from pathlib import PurePosixPath

from runners.opdoc.cutting import Cut, Module, Unresolved, dotted, module_of
from runners.opdoc.loading import explicit_loader
from runners.opdoc.merge import is_page
from runners.opdoc.name_flow import reads, sets
from runners.opdoc.origins import Seen, statements_before
from runners.opdoc.project import Project
from runners.opdoc.prose.docstrings import only_wraps, wrapper_docstring
from runners.opdoc.prose.document import Document
from runners.opdoc.references import Comparer, Reference
from runners.opdoc.registry import Op
from runners.opdoc.samples import dtype_of, shape_of
from runners.opdoc.schema import Schema
from runners.opdoc.source import Said, Source, code_span

MOST_LINES = 150
_MOST_CALLS = 6
_MOST_FILES = 3
_PREFERRED = ("run_simple_test", "test_basic")
_LOADS = re.compile(r"enable|load|register")
_IS_TEST = re.compile(r"(?i)test[^/]*$|(?:^|/)(?:tests?|examples?)/")
_FENCE = re.compile(r"(?ms)^ *```python\n(.*?)^ *```")
_IDLE = re.compile(r"meta(?!data)|fake|shape|interface")
"""A test of shapes alone may pass values that the op does not allow."""
_STANDS_IN = re.compile(r"(?i)dummy|warm_?up|fake")
_MOCKS = re.compile(r"\b(?:MagicMock|Mock|monkeypatch\.setattr|patch(?:\.object)?)\(")


@dataclass(frozen=True)
class Example:
    source: Source
    lines: list[str]
    """The lines have doctest's prompts."""
    wrapper: str = ""
    """This is set if the example calls a Python function of the project, and not the op."""


@dataclass
class Usage:
    """This is all that a project's Python code shows of an op."""

    tests: "Tests"
    op: Op
    example: Example | None = None
    call: Said | None = None
    """This is a call in the project's own code, for an op without an example."""
    docstrings: list[Document] = field(default_factory=list)
    reference: Reference | None = None
    samples: list[tuple[Source, dict[str, Seen]]] = field(default_factory=list)
    """These are the values that some calls pass. The example's come first."""
    seen: set[str] = field(default_factory=set)
    """These are the lines of all the examples that were considered."""

    def dtype(self, name: str) -> Said | None:
        return self._sample(name, dtype_of)

    def has_dtypes(self, names: list[str]) -> bool:
        return any(map(self.dtype, names))

    def shape(self, name: str) -> Said | None:
        return self._sample(name, shape_of)

    def _sample(self, name: str, read: Callable[[Seen], str | None]) -> Said | None:
        for source, values in self.samples:
            with suppress(RecursionError):
                text = read(values[name]) if name in values else None
                # An empty tensor only fills the place of an argument that is not used.
                if text and shape_of(values[name]) != "`(0,)`":
                    shown = self.example and source == self.example.source
                    return Said(
                        f"{'示例' if shown else '项目中的一处调用'}传入的是 {text}", (source,)
                    )
        return None

    def note(self, source: Source, call: ast.Call, earlier: list[ast.stmt]) -> None:
        values = _passed(call, self.op) or {}
        self.samples.append((source, {name: Seen(it, earlier) for name, it in values.items()}))

    def has_lines(self, lines: list[str]) -> bool:
        """Tell whether each line of an example is one that the tests have."""
        project = self.tests.project
        paths = project.mentioning(f"{self.op.namespace}.{self.op.name}", self.tests.tests)
        modules = filter(None, (module_of(project.text(path)) for path in paths))
        known = {line.strip() for it in modules for line in ast.unparse(it.tree).split("\n")}
        known |= {line[3:].strip() for line in self.seen}
        return bool(lines) and all(line[3:].strip() in known for line in lines)

    def add_documents(self, documents: list[Document]) -> None:
        """A document's example is used if the tests give none."""
        blocks = (it for document in documents for it in document.examples)
        for block in chain(blocks, () if self.example else self.tests.blocks_calling(self.op)):
            code = re.sub(r"(?m)^(?:>>>|\.\.\.) ?", "", block.text)
            if not self.example and self.op.name in code and (module := module_of(code)):
                self.tests.choose(self, [(block.sources[0], module)])


class Tests:
    def __init__(self, project: Project) -> None:
        self.project, self.python = project, project.ending(".py")
        self.tests = [path for path in self.python if _IS_TEST.search(path)]

    def usage(self, op: Op) -> Usage:
        project, usage = self.project, Usage(self, op)
        paths = project.mentioning(f".{op.name}", self._with_ops)
        tests = [path for path in paths if _IS_TEST.search(path)]
        direct = re.compile(rf"\.{op.name}\b")
        wrappers = dict.fromkeys({op.name, op.name.removeprefix("npu_")} - {""}, False)
        for path in (p for p in paths if p not in tests and direct.search(project.text(p))):
            wrappers |= dict.fromkeys(self._read_callers(usage, path), True)
        calling = re.compile(
            rf"(?:{re.escape(op.namespace)}|torch_npu|ops)\.{op.name}\b|= torch\.ops\.\w+$", re.M
        )
        real = (
            p for p in tests if direct.search(project.text(p)) and calling.search(project.text(p))
        )
        modules = list(
            islice((it for it in self._modules(real, op) if self._calls(it[1], op)), _MOST_FILES)
        )
        self.choose(usage, modules)
        for start, module in modules:
            calls = (it for it in self._calls(module, op) if not module.expects_error(it))
            passed = {call: _passed(call, op) or {} for call in islice(calls, _MOST_CALLS)}
            if not (usage.reference and usage.reference.shown):
                usage.reference = (
                    Comparer(project, start.path, module, op).reference(passed) or usage.reference
                )
        if not usage.example:
            named = project.mentioning(op.name.removeprefix("npu_"), self.tests)
            using = (
                p
                for name in sorted(wrappers)
                for p in project.mentioning(f"{name}(", named if name in op.name else self.tests)
                if re.search(rf"{name}\((?<!\w{name}\()", project.text(p))
            )
            real = (p for p in dict.fromkeys(using) if not _MOCKS.search(project.text(p)))
            found = (it for it in self._modules(real, op) if self._wrapped(it[1], wrappers, op))
            self.choose(usage, list(islice(found, _MOST_FILES)), wrappers)
        return usage

    def blocks_calling(self, op: Op) -> Iterator[Said]:
        """Yield the examples that call the op in any document, such as that of its consumer."""
        whole = f"torch.ops.{op.namespace}.{op.name}"
        for path in self.project.mentioning(whole, self._documents_with_ops):
            text = self.project.text(path)
            for block in _FENCE.finditer(text) if not is_page(text) else ():
                if whole in block[1]:
                    line = text.count("\n", 0, block.start(1)) + 1
                    yield Said(textwrap.dedent(block[1]), (Source(path, line),))

    def choose(
        self,
        usage: Usage,
        modules: list[tuple[Source, Module]],
        wrappers: dict[str, bool] | None = None,
    ) -> None:
        """Give `usage` the shortest example that these modules yield."""
        found, named = [], explicit_loader(self.project, usage.op) if modules else None
        loader = ast.parse("import {0}\n{0}.{1}()".format(*named)).body if named else []
        for start, module in modules:
            calls = (
                self._wrapped(module, wrappers, usage.op)
                if wrappers
                else self._calls(module, usage.op)
            )
            calls = [it for call in calls for it in module.forwarded(call)]
            calls = [call for call in calls if not module.expects_error(call)]
            calls.sort(key=lambda call: not _is_preferred(module, call))
            for call in calls[:_MOST_CALLS]:
                source = Source(start.path, start.line + call.lineno - 1)
                owner, statements = module.function_of(call), _cut(module, call)
                idle = bool(owner and _IDLE.search(owner.name))
                if not (wrappers or idle or _MOCKS.search(module.text)):
                    earlier = statements[:-1] if statements else statements_before(module, call)
                    usage.note(source, call, earlier)
                if statements:
                    loading = self._loading(start.path, module)
                    lines = _prompted(statements, loading + ([] if wrappers else loader))
                    preferred = _is_preferred(module, call)
                    example = Example(source, lines, dotted(call.func) if wrappers else "")
                    # The values that were chosen may not lead into the branch that has the call.
                    branch = idle or any(
                        isinstance(it, ast.If) and module.function_of(it)
                        for it in module.around(call)
                    )
                    found.append(((not preferred, branch, len(lines)), example, statements, call))
                    usage.seen |= set(lines)
        if usable := [it for it in found if len(it[1].lines) <= MOST_LINES]:
            _, usage.example, statements, call = min(usable, key=lambda it: it[0])
            if not wrappers:
                usage.note(usage.example.source, call, statements[:-1])
                usage.samples.insert(0, usage.samples.pop())

    def _modules(self, paths: Iterator[str], op: Op) -> Iterator[tuple[Source, Module]]:
        """Parse the files as they are needed, the op's own test first, and then the shortest."""
        own = f"/test_{op.name}.py"
        ordered = sorted(paths, key=lambda it: (not it.endswith(own), len(self.project.text(it))))
        found = ((Source(path, 1), module_of(self.project.text(path))) for path in ordered)
        return ((source, module) for source, module in found if module)

    def _calls(self, module: Module, op: Op) -> list[ast.Call]:
        """Return the calls of the op that fit one of its schemas."""
        whole = f"torch.ops.{op.namespace}.{op.name}"
        heads = {whole} | ({f"torch_npu.{op.name}"} if op.from_yaml or self._mounts else set())
        for alias, meant in module.aliases.items():
            if f"{whole}.".startswith(f"{meant}."):
                heads.add(alias + whole.removeprefix(meant))
        endings = {"", ".default", *(f".{s.overload}" for s in op.schemas.values() if s.overload)}
        names = sorted(head + ending for head in heads for ending in endings)
        lasts = dict.fromkeys(name.rpartition(".")[2] for name in names)
        calls = (c for last in lasts for c in module.called(last) if dotted(c.func) in names)
        return [call for call in calls if _passed(call, op) is not None]

    def _wrapped(self, module: Module, wrappers: dict[str, bool], op: Op) -> list[ast.Call]:
        """Return the calls of these functions, where they are imported from the project.

        Each value of `wrappers` says whether the function is known to call the op.
        """
        imported = {name for it in module.imports if self._is_own(it) for name in sets(it)}
        calls = (call for name in sorted(wrappers) for call in module.called(name))
        own = (call for call in calls if dotted(call.func).partition(".")[0] in imported)
        # A function that only has the op's name must also take the op's arguments.
        return [c for c in own if wrappers.get(dotted(c.func).rpartition(".")[2]) or _passed(c, op)]

    def _read_callers(self, usage: Usage, path: str) -> set[str]:
        """Note how the project itself calls the op, and return the functions that only wrap it."""
        op, text, wrappers = usage.op, self.project.text(path), set()
        for found in re.finditer(rf"(?:{re.escape(op.namespace)}|torch_npu)\.{op.name}[.(]", text):
            skipped, module = _function_around(text, found.start())
            for call in self._calls(module, op) if module else ():
                source = Source(path, skipped + call.lineno)
                if not usage.call and _passed(call, op):
                    usage.call = Said(code_span(ast.unparse(call)), (source,))
                owner = module.function_of(call) if module else None
                if module and not _STANDS_IN.search(ast.unparse(call)):
                    usage.note(source, call, statements_before(module, call))
                if owner and owner.name not in wrappers and only_wraps(owner, op):
                    wrappers.add(owner.name)
                    start = Source(path, skipped + owner.body[0].lineno)
                    usage.docstrings.append(
                        wrapper_docstring(start, owner, _passed(call, op) or {})
                    )
        return wrappers

    @cached_property
    def _with_ops(self) -> list[str]:
        """Only these files can call an op itself."""
        found = (self.project.mentioning(word, self.python) for word in ("torch.ops", "torch_npu."))
        return sorted({path for paths in found for path in paths})

    @cached_property
    def _documents_with_ops(self) -> list[str]:
        return self.project.mentioning("torch.ops.", self.project.ending(".md"))

    @cached_property
    def _mounts(self) -> bool:
        """Tell whether the project makes its ops attributes of `torch_npu`."""
        return bool(
            self.project.mentioning("setattr(torch_npu,", self.project.ending("__init__.py"))
        )

    @cached_property
    def _packages(self) -> set[str]:
        found = {PurePosixPath(path).parent.name for path in self.project.ending("/__init__.py")}
        others = {
            "tests",
            "test",
            "utils",
            "torch",
            "torch_npu",
            "triton",
            *sys.stdlib_module_names,
        }
        return (found | {"ascend_kernel"}) - others

    def _is_own(self, statement: ast.Import | ast.ImportFrom) -> bool:
        if isinstance(statement, ast.ImportFrom):
            return (statement.module or "").split(".")[0] in self._packages
        return any(alias.name.split(".")[0] in self._packages for alias in statement.names)

    def _loading(self, path: str, module: Module) -> list[ast.stmt]:
        """Find the code that loads the extension, in the test or in the nearest `conftest.py`."""
        around = (str(folder / "conftest.py") for folder in PurePosixPath(path).parents)
        others = (module_of(self.project.text(file)) for file in around if file in self.project)
        return self._own_imports(module) or next(
            filter(None, (self._own_imports(m) for m in others if m)), []
        )

    def _own_imports(self, module: Module) -> list[ast.stmt]:
        """Return the imports that load the extension, and calls such as `enable_custom_op()`."""
        calls = [
            it
            for it in module.statements
            if isinstance(it, ast.Expr) and isinstance(it.value, ast.Call) and not it.value.args
            if _LOADS.search(dotted(it.value.func)) or not module.function_of(it)
        ]
        found: list[ast.stmt] = []
        for statement in filter(self._is_own, module.imports):
            used = [call for call in calls if reads(call) and reads(call) <= sets(statement)]
            if isinstance(statement, ast.Import):
                own = (a for a in statement.names if a.name.split(".")[0] in self._packages)
                found += (*(ast.Import([alias]) for alias in own), *used)
            for call in used if isinstance(statement, ast.ImportFrom) else ():
                names = [a for a in statement.names if (a.asname or a.name) in reads(call)]
                found += ast.ImportFrom(getattr(statement, "module", None), names, 0), call
        return found


def _is_preferred(module: Module, call: ast.Call) -> bool:
    owner = module.function_of(call)
    return bool(owner and owner.name.startswith(_PREFERRED))


def _function_around(text: str, offset: int) -> tuple[int, Module | None]:
    """Parse only the function at an offset. Also return what to add to its lines' numbers."""
    start = text.rfind("\n", 0, text.rfind("def ", 0, offset) + 1) + 1
    indent = len(text[start:offset]) - len(text[start:offset].lstrip(" "))
    end = re.compile(rf"\n {{0,{indent}}}[^\s)#]").search(text, offset)
    part = text[start : end.start() if end else None]
    return text.count("\n", 0, start) - 1, module_of(f"if True:\n{part}" if indent else f"\n{part}")


def _cut(module: Module, call: ast.Call) -> list[ast.stmt] | None:
    for caller in range(3):
        cut = Cut(module, caller=caller)
        try:
            return cut.statements(call)
        except (Unresolved, RecursionError):
            if not cut.depth:
                break
    return None


def _passed(call: ast.Call, op: Op) -> dict[str, ast.expr] | None:
    """Pair a call's values with the arguments of the first schema that takes them all."""
    return next((it for s in op.schemas.values() if (it := _bound(call, s)) is not None), None)


def _bound(call: ast.Call, schema: Schema) -> dict[str, ast.expr] | None:
    if any(isinstance(value, ast.Starred) for value in call.args):
        return {}
    positional = [a.name for a in schema.arguments if not a.keyword_only]
    given = dict(zip(positional, call.args, strict=False))
    keywords = {keyword.arg: keyword.value for keyword in call.keywords if keyword.arg}
    free = {argument.name for argument in schema.arguments} - given.keys()
    needed = {a.name for a in schema.arguments if a.default is None} & free
    complete = needed <= keywords.keys() or len(keywords) < len(call.keywords)
    fits = len(call.args) <= len(positional) and keywords.keys() <= free and complete
    return given | keywords if fits else None


def _prompted(statements: list[ast.stmt], own: list[ast.stmt]) -> list[str]:
    imports = [s for s in statements if isinstance(s, ast.Import | ast.ImportFrom)]
    heads = dict.fromkeys(["import torch", "import torch_npu", *map(ast.unparse, (*imports, *own))])
    rest = (s for s in statements if s not in imports)
    lines = []
    for text in (*heads, *map(ast.unparse, rest)):
        first, *more = text.split("\n")
        lines += [f">>> {first}", *(f"... {line}".rstrip() for line in more), *["..."] * bool(more)]
    return lines
