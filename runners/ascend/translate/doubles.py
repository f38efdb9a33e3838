"""This module turns the doubles in device code into floats, without loss where it can."""

import re
import struct
from collections.abc import Iterator

from runners.cpp.code import Code, Edit
from runners.cpp.spans import Span, within
from runners.cpp.syntax import operator_of

_LITERAL = re.compile(r"(?<![\w.])(?:(?:\d+\.\d*|\.\d+)(?:[eE][-+]?\d+)?|\d+[eE][-+]?\d+)(?![\w.])")
_COMPARISONS = ("<", "<=", ">", ">=", "==", "!=")
_EXACT_BELOW = 2**24


def with_exact_comparisons(code: Code, regions: list[Span]) -> Code:
    """`x > 0.5` and `x > 0.5f` agree for every float and every integer."""
    edits = []
    for node in code.nodes("binary_expression"):
        sign = operator_of(node)
        for side in node.named_children if sign in _COMPARISONS else ():
            if fits_float(code.spelling(side)) and within(side.start_byte, regions):
                edits.append(Edit(side.end_byte, side.end_byte, "f"))
    return code.edited(edits)


def fits_float(text: str) -> bool:
    """Tell whether this is a double literal that a float holds exactly."""
    text = text.removeprefix("-")
    return bool(_LITERAL.fullmatch(text)) and _exact(float(text))


def narrowed(code: Code, regions: list[Span]) -> Code:
    """Turn every double in device code into a float. This changes results and needs approval."""
    return code.edited(edit for edit in narrowings(code) if within(edit.start, regions))


def narrowings(code: Code) -> Iterator[Edit]:
    for literal in _LITERAL.finditer(code.bare):
        yield Edit(literal.end(), literal.end(), "f")
    for name in code.names:
        if name.spelled == "double":
            yield Edit(name.start, name.end, "float")
        elif re.fullmatch(r"M_[A-Z0-9_]+", name.spelled):
            yield Edit(name.start, name.end, f"float({name.spelled})")


def _exact(value: float) -> bool:
    return value < _EXACT_BELOW and struct.unpack("f", struct.pack("f", value)) == (value,)
