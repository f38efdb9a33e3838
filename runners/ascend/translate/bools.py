"""This module gives bools to operators as ints, since Ascend C SIMT has no arithmetic on bool."""

import re
from collections.abc import Collection, Iterator

from tree_sitter import Node

from runners.cpp.code import Code, Edit
from runners.cpp.functions import device_spans
from runners.cpp.spans import Span, within
from runners.cpp.syntax import field, operator_of

_LOGICAL = ("&&", "||", "!")
_ARITHMETIC = ("+", "-", "*", "/", "%", "&", "|", "^", "~", "<<", ">>")
_OPERATIONS = ("binary_expression", "unary_expression")


def with_numbers(code: Code, places: Collection[tuple[int, int]]) -> Code:
    """Pass the operands at these rows and columns through `simt::number`.

    clang gives one place to all the code in a macro's call, so there every operator is changed.
    """
    rows = [0, *(match.end() for match in re.finditer("\n", code.text))]
    spans = [_extent(code, rows[row - 1] + column - 1) for row, column in places]
    on_device = device_spans(code)
    edits: list[Edit] = []
    for node in code.nodes(*_OPERATIONS, "assignment_expression"):
        sign = field(node, "operator")
        if sign and within(sign.start_byte, spans) and within(sign.start_byte, on_device):
            edits += _edits(code, node)
    return code.edited(edits)


def _extent(code: Code, offset: int) -> Span:
    macro = re.compile(r"\w+\s*\(").match(code.bare, offset)
    return Span(offset, code.closing(macro.end() - 1) if macro else offset + 1)


def _edits(code: Code, node: Node) -> Iterator[Edit]:
    sign, operands = operator_of(node), node.named_children
    if node.type == "assignment_expression":
        # For these three the two forms agree in every type, and a name has no side effect.
        if sign not in ("&=", "|=", "^=") or operands[0].type != "identifier":
            return
        target = code.spelling(operands[0])
        long_form = f" = simt::number({target}) {sign[0]} simt::number("
        yield Edit(operands[0].end_byte, operands[1].start_byte, long_form)
        yield Edit(node.end_byte, node.end_byte, ")")
    elif sign not in _LOGICAL:
        for operand in operands:
            if not _is_number(operand):
                yield Edit(operand.start_byte, operand.start_byte, "simt::number(")
                yield Edit(operand.end_byte, operand.end_byte, ")")


def _is_number(node: Node) -> bool:
    if node.type == "parenthesized_expression":
        return all(map(_is_number, node.named_children))
    arithmetic = node.type in _OPERATIONS and operator_of(node) in _ARITHMETIC
    return arithmetic or node.type == "number_literal"
