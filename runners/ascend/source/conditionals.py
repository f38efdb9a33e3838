"""Settling a file's `#if` lines as nvcc would, without JIT and without ROCm."""

import operator
import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cache

from tree_sitter import Node

from runners.ascend.source.code import Code, Edit

_OPERATORS: dict[str, Callable[[int, int], object]] = {
    "&&": lambda a, b: bool(a and b),
    "||": lambda a, b: bool(a or b),
    "==": operator.eq,
    "!=": operator.ne,
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
}
_JIT = "AT_USE_JITERATOR"


@dataclass
class _Level:
    live: bool
    taken: bool


def settled(code: Code, defines: Mapping[str, int]) -> tuple[Code, list[int]]:
    """The live code alone, and the lines where a JIT branch was left out."""
    known, levels, edits, jit, since = dict(defines), list[_Level](), [], [], 0
    for start, end, word, rest in code.directives:
        condition, live = code.bare[slice(*rest)].replace("\\\n", " "), _all_live(levels)
        if word in ("define", "undef") and live and (words := re.findall(r"\w+", condition)):
            known.pop(words[0], None)
            known |= (
                {words[0]: _value(condition.split(None, 1)[1:], known)} if word == "define" else {}
            )
        if word in ("if", "ifdef", "ifndef"):
            levels.append(_Level(False, False))
        elif word not in ("elif", "else", "endif") or not levels:
            continue
        edits.append(Edit(start if live else since, end, ""))
        since = end
        if word == "endif":
            levels.pop()
            continue
        test = {"ifdef": f"defined {condition}", "ifndef": f"!defined {condition}", "else": "1"}
        holds = not levels[-1].taken and bool(_value([test.get(word, condition)], known))
        levels[-1] = _Level(holds, holds or levels[-1].taken)
        if _JIT in condition and live and not holds:
            jit.append(code.line_of(start))
    return code.edited(edits), jit


def _all_live(levels: list[_Level]) -> bool:
    return all(level.live for level in levels)


def _value(expression: list[str], known: Mapping[str, int]) -> int:
    text = re.sub(
        r"defined\s*(?:\(\s*(\w+)\s*\)|(\w+))",
        lambda match: str(int((match[1] or match[2]) in known)),
        "".join(expression),
    )
    text = re.sub(r"\b([A-Za-z_]\w*)(\s*\(\s*\))?", lambda m: str(known.get(m[1], 0)), text)
    return _arithmetic(text.strip() or "1")


@cache
def _arithmetic(text: str) -> int:
    code = Code("", f"int x = ({text});")
    found = code.nodes("parenthesized_expression")
    return _evaluated(code, found[0]) if found else 0


def _evaluated(code: Code, node: Node) -> int:
    values = [_evaluated(code, child) for child in node.named_children]
    sign = code.spelling(node.child_by_field_name("operator"))
    if node.type == "binary_expression" and sign in _OPERATORS:
        return int(_OPERATORS[sign](*values[:2]))  # type: ignore[call-overload,no-any-return]
    if node.type == "unary_expression":
        return {"!": int(not values[0]), "-": -values[0]}.get(sign, values[0])
    digits = re.match(r"\d{1,18}", code.spelling(node))
    return int(digits[0]) if digits and not values else next(iter(values), 0)
