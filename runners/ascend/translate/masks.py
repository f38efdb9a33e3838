"""This module finds warp calls whose mask may leave lanes out. Ascend's calls take no mask."""

import re
from collections.abc import Iterator, Mapping

from runners.ascend.rules import Rules
from runners.cpp.code import Code
from runners.cpp.functions import functions_of
from runners.cpp.spans import within
from runners.protocol.port import Finding

_FULL = re.compile(r"0[xX][fF]{8}[uU]?|-1|~0[uU]?|__activemask\(\)|(?:uint32_t|unsigned)\(-1\)")
_CONSTANT = re.compile(
    r"(?m)^[ \t]*#[ \t]*define[ \t]+(\w+)[ \t]+(.*)"
    r"|\bconst(?:expr)?\b[\w :]*?\b(k?[A-Z]\w+) *=([^;]*);"
)
"""A name in lower case may be a variable or a parameter elsewhere."""


def partial_masks(codes: Mapping[str, Code], rules: Rules) -> Iterator[Finding]:
    """Report each such mask. If a wrapper passes on a full default, check its callers too."""
    places = dict.fromkeys(rules.warp_calls, 0)
    judged: set[str] = set()
    full = _full_masks(codes)
    while names := places.keys() - judged:
        judged |= names
        for code in codes.values():
            for call in (name for name in code.names if name.parts[-1] in names and name.called):
                opening = code.opening_after(call.end)
                declared = any(f.name_at == call.start for f in functions_of(code))
                declared |= any(m.whole.start < call.start < m.body.start for m in code.macros)
                arguments = [] if opening is None or declared else code.arguments(opening)
                for span in arguments[places[call.parts[-1]] :][:1]:
                    mask = code.bare[slice(*span)]
                    if wrapper := _passed_on(code, call.start, mask, places):
                        places.setdefault(*wrapper)
                    elif not (_FULL.fullmatch(mask) or mask in full):
                        reason = f"the mask `{mask}` may leave lanes out, and Ascend takes none"
                        line = code.line_of(call.start)
                        yield Finding(rule="warp-mask", file=code.path, line=line, reason=reason)


def _full_masks(codes: Mapping[str, Code]) -> set[str]:
    """Return the macros and constants that are a full mask wherever they are defined."""
    found = (match for code in codes.values() for match in _CONSTANT.finditer(code.bare))
    values = [(match[1] or match[3], (match[2] or match[4] or "").strip()) for match in found]
    return {name for name, _ in values} - {n for n, value in values if not _FULL.fullmatch(value)}


def _passed_on(code: Code, at: int, mask: str, places: Mapping[str, int]) -> tuple[str, int] | None:
    for macro in code.macros:
        if within(at, [macro.body]) and macro.parameters and mask in macro.parameters:
            return macro.name, macro.parameters.index(mask)
    for function in functions_of(code):
        if within(at, [function.span]):
            for place, parameter in enumerate(function.parameters):
                # A specialisation has the default of its template.
                inherited = places.get(function.name) == place
                if parameter.name == mask and (
                    inherited or _FULL.fullmatch(parameter.default or "")
                ):
                    return function.name, place
    return None
