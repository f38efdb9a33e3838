"""This module finds what is left of CUDA in a port, and faults that renaming cannot fix."""

import re
from collections.abc import Iterable, Iterator, Mapping, Set
from itertools import takewhile

from tree_sitter import Node

from runners.ascend.rules import Rules
from runners.ascend.translate.launches import CALL, GRID, SLICE
from runners.cpp.code import Code, Name
from runners.cpp.functions import Function, functions_of, launches_of
from runners.cpp.spans import Span
from runners.cpp.syntax import ancestors
from runners.protocol.port import Finding

_BARRIER = "asc_syncthreads"
_BY_THREAD = frozenset({"threadIdx", "laneid"})
_CONTROL = ("if_statement", "for_statement", "while_statement", "switch_statement", "do_statement")
_KEPT_DISPATCH = re.compile(r"AT_DISPATCH_(?:CASE_)?INDEX_TYPES")
_PREDEFINED = re.compile(r"__(?:[A-Z_]+__|func__|builtin_\w+|ubsan_\w+|restrict|align__)")


def lint(sources: Mapping[str, Code], rules: Rules) -> list[Finding]:
    """List the compiled files' findings first, since a header's fault follows from its use."""
    defined = {macro.name for code in sources.values() for macro in code.macros}
    waiting, by_thread = _using(sources, {_BARRIER}), _using(sources, _BY_THREAD)
    handed_on = any(CALL in code.bare for code in sources.values())
    findings: list[Finding] = []
    for path in sorted(sources, key=lambda path: not path.endswith(".asc")):
        code = sources[path]
        faults = [*_names(code, rules, defined), *_launches(code, handed_on)]
        for function in functions_of(code):
            faults += _early_returns(code, function, waiting, by_thread)
        findings += (
            Finding(rule=rule, file=code.path, line=code.line_of(at), reason=reason)
            for at, rule, reason in sorted(faults)
        )
    return list(dict.fromkeys(findings))


def _names(code: Code, rules: Rules, defined: Set[str]) -> Iterator[tuple[int, str, str]]:
    for name in code.names:
        if not name.member and (fault := _fault(name, rules, defined)):
            yield name.start, *fault


def _fault(name: Name, rules: Rules, defined: Set[str]) -> tuple[str, str] | None:
    spelled = name.spelled
    if blocker := rules.blocker_for(spelled):
        return blocker.rule, f"`{spelled}`: {blocker.reason}"
    if spelled in GRID:
        return "block-limit", f"`{spelled}` knows only one launch of the grid; ask the slice"
    if spelled in rules.library.inexact:
        return "sdk-math", f"the SDK's `{spelled}` is inexact; call `{rules.names[spelled]}`"
    if spelled in rules.names or spelled in rules.warp_calls or "cuda" in name.parts:
        return "cuda-name", f"`{spelled}` is CUDA's name"
    if spelled in defined or spelled in rules.library.intrinsics:
        return None
    if spelled.startswith("AT_DISPATCH_") and not _KEPT_DISPATCH.fullmatch(spelled):
        return "dispatch", f"the dtypes of this `{spelled}` are not known"
    if spelled.startswith("__") and not _PREDEFINED.fullmatch(spelled):
        return "intrinsic", f"`{spelled}` has no known counterpart"
    return None


def _launches(code: Code, handed_on: bool) -> Iterator[tuple[int, str, str]]:
    for function in functions_of(code):
        if function.name.startswith("operator") and SLICE in function.head and not handed_on:
            reason = (
                "a functor asks for its block, and no rule hands it the launch's place in the grid"
            )
            yield function.name_at, "block-limit", reason
    for launch in launches_of(code):
        if not re.match(r"<<<\s*\w+\.grid\s*,", code.bare[slice(*launch.configuration)]):
            reason = f"this launch of {launch.kernel} may pass 65,535 blocks; use simt::Launch"
            yield launch.start, "block-limit", reason


def _using(sources: Mapping[str, Code], names: Set[str]) -> Set[str]:
    """Return these names, and those of the functions and macros that lead to one of them."""
    bodies: list[tuple[str, Set[str]]] = []
    for code in sources.values():
        spans = [(macro.name, macro.body) for macro in code.macros]
        spans += ((f.name, f.span) for f in functions_of(code) if f.name and f.on_device)
        bodies += ((name, _words(code, span)) for name, span in spans)
    found = set(names)
    while more := {name for name, used in bodies if used & found} - found:
        found |= more
    return found


def _early_returns(
    code: Code, function: Function, waiting: Set[str], by_thread: Set[str]
) -> Iterator[tuple[int, str, str]]:
    """Find returns before a barrier. CUDA allows them, but on Ascend the barrier never opens."""
    body = function.body
    if not (body and function.on_device):
        return
    barriers = [name for name in code.names_in(*body) if name.parts[-1] in waiting]
    varying = _varying(code, function, body, by_thread) if barriers else set()
    for node in code.nodes_in(*body, "return_statement") if barriers else ():
        controls = list(_controls(node, body))
        loops = [it for it in controls if it.type not in ("if_statement", "switch_statement")]
        since = loops[-1].start_byte if loops else node.end_byte
        later = next((barrier for barrier in barriers if barrier.start >= since), None)
        # A loop that holds the barrier too is one that all threads go round together.
        own = (it for it in controls if not (later and it in loops and later.end < it.end_byte))
        if later and _deciding(code, own) & varying:
            line = code.line_of(later.start)
            reason = f"some threads return here, and never reach the barrier at line {line}"
            yield node.start_byte, "barrier", reason


def _varying(code: Code, function: Function, body: Span, by_thread: Set[str]) -> Set[str]:
    """Return the names whose value may differ between a block's threads."""
    flows, pointers = [], {p.name for p in function.parameters if p.type.endswith("*")}
    for node in code.nodes_in(*body, "init_declarator", "assignment_expression"):
        target, *values = node.named_children
        # In `a[i] = x`, only `a` changes.
        names = [name.parts[-1] for name in code.names_in(*target.byte_range)][:1]
        # Behind a pointer lies memory that the threads share, so each of them reads the same.
        if not (target.type == "subscript_expression" and pointers.issuperset(names)):
            flows += [(names, _sources(code, value)) for value in values]
    varying = set(by_thread)
    while more := {name for names, used in flows if used & varying for name in names} - varying:
        varying |= more
    return varying


def _sources(code: Code, value: Node) -> set[str]:
    """Return the names on which a value depends. For a lambda, that is the value of a call."""
    if value.type != "lambda_expression":
        return _words(code, Span(*value.byte_range))
    body, names = Span(*_governed(value).byte_range), set[str]()
    for node in code.nodes_in(*body, "return_statement"):
        names |= _words(code, Span(*node.byte_range)) | _deciding(code, _controls(node, body))
    return names


def _deciding(code: Code, controls: Iterable[Node]) -> set[str]:
    heads = (Span(it.start_byte, _governed(it).start_byte) for it in controls)
    return {word for head in heads for word in _words(code, head)}


def _controls(node: Node, body: Span) -> Iterator[Node]:
    """Yield the statements that decide whether `node` runs, innermost first.

    A node inside a lambda has none.
    """
    around = list(takewhile(lambda outer: outer.byte_range != body, ancestors(node)))
    if not any(outer.type == "lambda_expression" for outer in around):
        yield from (outer for outer in around if outer.type in _CONTROL)


def _governed(statement: Node) -> Node:
    field = "consequence" if statement.type == "if_statement" else "body"
    return statement.child_by_field_name(field) or statement


def _words(code: Code, span: Span) -> set[str]:
    return {name.parts[-1] for name in code.names_in(*span) if name.called or not name.member}
