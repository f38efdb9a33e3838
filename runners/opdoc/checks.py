"""What the host code demands: its checking macros and its `throw`s, through its helpers."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from tree_sitter import Node

from runners.ascend.source.code import Code, Span
from runners.ascend.source.functions import Function, functions_of
from runners.opdoc.conditions import Comparison, Condition, Test, condition_of, joined
from runners.opdoc.project import Definition, Project
from runners.opdoc.scope import Scope

_MUST_HOLD = re.compile(
    r"TORCH_CHECK(?:_(?:VALUE|TYPE|INDEX|NOT_IMPLEMENTED))?|TORCH_INTERNAL_ASSERT|AT_ASSERTM?"
    r"|CHECK_RET|CHECK_COND|EP_HOST_ASSERT(?:_S)?"
)
_MUST_NOT_HOLD = re.compile(r"OPS?_(?:TILING_)?CHECK(?:_IF)?|OPS?_ERR_IF|OPS?_LOG_?E_IF")
"""CANN's take the condition of failure."""
_COMPARES = {"EQ": "==", "NE": "!=", "LT": "<", "LE": "<=", "GT": ">", "GE": ">="}
_NOT_HELPERS = re.compile(
    r"[A-Z0-9_]+|static_cast|reinterpret_cast|sizeof|if|for|while|switch|return"
)
_DEEPEST = 4


@dataclass(frozen=True)
class Check:
    condition: Condition
    guards: tuple[Condition, ...] = ()
    message: str = field(default="", compare=False)


@dataclass
class Reading:
    checks: list[Check] = field(default_factory=list)
    functions: list[Definition] = field(default_factory=list)
    aclnn: list[str] = field(default_factory=list)
    """The CANN operators that it calls."""


def read_checks(project: Project, scope: Scope, also: list[str]) -> Reading:
    """`also` are files in which to look for helpers, beside those that the code includes."""
    reading = Reading()
    _read(project, scope, (), reading, also, [])
    reading.checks = list(dict.fromkeys(reading.checks))
    return reading


def checks_in(code: Code, skipped: list[Function]) -> list[Check]:
    """Of every function in a file that CANN calls by itself, such as one for tiling."""
    functions = (f for f in functions_of(code) if f.body and f.name and f not in skipped)
    scopes = (Scope(code, function, []) for function in functions)
    return list(dict.fromkeys(check for scope in scopes for _, check in _own_checks(scope)))


def _read(
    project: Project,
    scope: Scope,
    guards: tuple[Condition, ...],
    reading: Reading,
    also: list[str],
    callers: list[Function],
) -> None:
    code, callers = scope.code, [*callers, scope.function]
    reading.functions.append((code, scope.function))
    own = dict(_own_checks(scope))
    for node in scope.inside("call_expression", "throw_statement"):
        if check := own.get(node.start_byte):
            reading.checks.append(Check(check.condition, (*guards, *check.guards), check.message))
        name, arguments = _call(code, node)
        if name.startswith("EXEC_NPU_CMD") and arguments:
            reading.aclnn.append(code.bare[slice(*arguments[0])])
        if not name or _NOT_HELPERS.fullmatch(name) or len(callers) > _DEEPEST:
            continue
        places = dict.fromkeys([*project.near(code.path), *also])
        found = [d for d in project.functions(name, places) if d[1].body and d[1] not in callers]
        fitting = [
            d
            for d in found
            if d[1].parameters and d[1].parameters.named_child_count >= len(arguments)
        ]
        for home, helper in sorted(fitting, key=lambda d: _spare(d[1], arguments))[:1]:
            inner = Scope(home, helper, [scope.words(span) for span in arguments])
            _read(project, inner, (*guards, *_guards(scope, node)), reading, also, callers)


def _spare(function: Function, arguments: list[Span]) -> int:
    return (function.parameters.named_child_count if function.parameters else 0) - len(arguments)


def _call(code: Code, node: Node) -> tuple[str, list[Span]]:
    """A free function's or a macro's name, and its arguments."""
    function, given = map(node.child_by_field_name, ("function", "arguments"))
    named = re.fullmatch(r"(?:::)?((?:\w+::)*)(\w+)(?:<.*>)?", code.spelling(function), re.DOTALL)
    if not (named and given) or named[1].startswith(("at::", "std::", "c10::", "torch::")):
        return "", []
    return named[2], code.arguments(given.start_byte)


def _own_checks(scope: Scope) -> Iterator[tuple[int, Check]]:
    code = scope.code
    for node in scope.inside("call_expression", "throw_statement"):
        name, arguments = _call(code, node)
        compares = _COMPARES.get(name.removeprefix("TORCH_CHECK_"))
        condition: Condition
        if node.type == "throw_statement" or name == "AT_ERROR":
            condition = Test("false")
        elif compares and len(arguments) == 2:
            condition = Comparison(scope.words(arguments[0]), compares, scope.words(arguments[1]))
        elif arguments and (_MUST_HOLD.fullmatch(name) or _MUST_NOT_HOLD.fullmatch(name)):
            condition = condition_of(scope.words(arguments[0]))
            condition = condition if _MUST_HOLD.fullmatch(name) else ~condition
        else:
            continue
        guards = _guards(scope, node)
        if condition in (Test("false"), Test("0"), Test("true", holds=False)):
            # It always fails, so what is demanded is not to get here.
            if not guards:
                continue
            condition, guards = joined("||", [~guard for guard in guards]), []
        after = arguments[0].end if arguments and name != "AT_ERROR" else node.start_byte
        literal = re.compile(r'" *"').search(code.bare, after, node.end_byte)
        message = code.text[literal.start() + 1 : literal.end() - 1] if literal else ""
        yield node.start_byte, Check(condition, tuple(guards), message.removesuffix("\\n").strip())


def _guards(scope: Scope, node: Node) -> list[Condition]:
    """What must be so for a node to run, outermost first."""
    guards: list[Condition] = []
    while (parent := node.parent) and node != scope.function.body:
        test = parent.child_by_field_name("condition")
        if parent.type in ("if_statement", "conditional_expression") and test and node != test:
            condition = condition_of(scope.words(test))
            guards.append(
                condition if node == parent.child_by_field_name("consequence") else ~condition
            )
        elif parent.type == "case_statement":
            guards += _case(scope, parent)
        elif parent.type == "compound_statement":
            earlier = (n for n in parent.named_children if n.end_byte <= node.start_byte)
            guards += reversed([~c for n in earlier if (c := _returns_if(scope, n))])
        elif parent.type == "catch_clause":
            return []
        node = parent
    return guards[::-1]


def _returns_if(scope: Scope, node: Node) -> Condition | None:
    """`if (x) return;` spares what follows. A return that reports a failure does not count."""
    test, branch = map(node.child_by_field_name, ("condition", "consequence"))
    if (
        node.type != "if_statement"
        or not (test and branch)
        or node.child_by_field_name("alternative")
    ):
        return None
    last = branch.named_children[-1:] if branch.type == "compound_statement" else [branch]
    text = scope.code.spelling(last[0]) if last else ""
    spared = re.match(r"(?:return|continue)\b", text) and not re.search(
        r"FAIL|ERR|false|nullptr|-1|\bret\b|tatus", text
    )
    return condition_of(scope.words(test)) if spared else None


def _case(scope: Scope, case: Node) -> list[Condition]:
    switch = case.parent and case.parent.parent
    if not (case.parent and switch and (subject := switch.child_by_field_name("condition"))):
        return []

    def labelled(node: Node) -> list[Condition]:
        value = node.child_by_field_name("value")
        return [condition_of(f"{scope.words(subject)} == {scope.words(value)}")] if value else []

    cases = [node for node in case.parent.named_children if node.type == "case_statement"]
    if not labelled(case):
        return [~condition for other in reversed(cases) for condition in labelled(other)]
    first = index = cases.index(case)
    while first and cases[first - 1].named_child_count == 1:
        first -= 1  # an empty case falls through
    return [joined("||", [c for other in cases[first : index + 1] for c in labelled(other)])]
