"""This module takes double and complex out of a file's dispatch, and records each removal."""

import re
from collections.abc import Iterator

from tree_sitter import Node

from runners.ascend.rules import Rules
from runners.cpp.code import Code, Edit, Name
from runners.cpp.spans import Span
from runners.cpp.syntax import field, operator_of
from runners.protocol.port import Finding

_FAMILY = re.compile(r"AT_DISPATCH_(CASE_)?(\w+?)(?:_AND(\d?))?")
_DTYPE = re.compile(r"(?:(?:::)?(?:at|c10)::)?(?:ScalarType::|k)([A-Z]\w*)")
_LIST = re.compile(r"(?:AT_EXPAND\(\s*)?AT_(\w+_TYPES\w*)\s*\)?")
_TEST = re.compile(
    r"quantized|(?:\w*::)*isComplexType\(.*\)|[\w.()]+\.is_(?:complex|quantized)\(\)"
    r"|[\w.()]+\s*==\s*(?:\w*::)*k?(?:Double|Complex(?:Half|Float|Double))",
    re.DOTALL,
)
_CUB_ALIAS = re.compile(r"(?m)^[ \t]*namespace cub = [^;]*;\n")
_DEVICE_WORK = re.compile(r"AT_DISPATCH|gpu_kernel|<<<|complex\s*<|<\s*double\b")


def is_excluded(dtype: str) -> bool:
    return dtype == "Double" or dtype.startswith("Complex")


def without_excluded(code: Code, rules: Rules) -> tuple[Code, list[Finding]]:
    code = _unwrapped(code)
    if "AT_DISPATCH" not in code.bare and not _DEVICE_WORK.search(code.bare):
        return code, []
    edits, dropped = list[Edit](), list[tuple[int, str, str]]()
    for branch in _branches(code):
        kind = "complex" if "omplex" in code.spelling(branch.parent)[:200] else "double"
        refusal = f'simt::exclude("{kind}")'
        if "quantized" in code.spelling(field(branch.parent, "condition")):
            # Such a tensor has a dispatch key of its own, which a port does not register.
            kind, refusal = "quantised", 'TORCH_CHECK(false, "quantised tensors are not ported")'
        edits.append(Edit(*branch.byte_range, f"{{ {refusal}; }}"))
        dropped.append((branch.start_byte, kind, f"the {kind} branch raises an error"))
    gone = [Span(edit.start, edit.end) for edit in edits]
    for name in code.names:
        if name.spelled == "AT_DISPATCH_SWITCH":
            edits.append(Edit(name.start, name.end, "SIMT_SWITCH"))
        elif name.spelled.startswith("AT_DISPATCH_") and not any(
            a < name.start < b for a, b in gone
        ):
            dtypes = _dispatch(code, name, rules, edits)
            for kind in ("double", "complex"):
                if some := [d for d in dtypes if is_excluded(d) and kind in d.lower()[: len(kind)]]:
                    dropped.append(
                        (name.start, kind, f"{', '.join(some)} left out of the dispatch")
                    )
    findings = [
        Finding(rule=kind, file=code.path, line=code.line_of(at), reason=reason)
        for at, kind, reason in dropped
    ]
    return code.edited(edits), findings


def _unwrapped(code: Code) -> Code:
    """Where code is both compiled and kept as a string for the JIT, keep only the code.

    Also drop the aliases of CUB's namespace, since the rules know its names as `cub::`.
    """
    edits = [Edit(*alias.span(), "") for alias in _CUB_ALIAS.finditer(code.bare)]
    for match in re.finditer(
        r"jiterator_also_stringify_as\s*(\()\s*jiterator_code\s*\(", code.bare
    ):
        edits.append(Edit(*match.span(), ""))
        edits.append(Edit(code.closing(match.end() - 1), code.closing(match.start(1)) + 1, ""))
    return code.edited(edits) if edits else code


def _branches(code: Code) -> Iterator[Node]:
    """Yield the branches with device work that only double, complex or quantised tensors enter."""
    for node in code.nodes("if_statement"):
        condition, branch = map(node.child_by_field_name, ("condition", "consequence"))
        if condition and branch and _DEVICE_WORK.search(code.spelling(branch)):
            yield from [branch] * _only_excluded(code, condition)


def _only_excluded(code: Code, node: Node) -> bool:
    parts = node.named_children
    if node.type in ("condition_clause", "parenthesized_expression") and parts:
        return _only_excluded(code, parts[-1])
    sign = operator_of(node)
    if sign in ("&&", "||"):
        return (any if sign == "&&" else all)(_only_excluded(code, part) for part in parts)
    return bool(_TEST.fullmatch(code.spelling(node)))


def _dispatch(code: Code, name: Name, rules: Rules, edits: list[Edit]) -> list[str]:
    """Rewrite one AT_DISPATCH macro's head, and return the dtypes that it had."""
    opening = code.opening_after(name.end)
    arguments = code.arguments(opening) if opening is not None else []
    family = _FAMILY.fullmatch(name.spelled)
    if opening is None or not family or len(arguments) < 1:
        return []
    end, is_case = code.closing(opening), bool(family[1])
    base: tuple[str, ...]
    if name.spelled == "AT_DISPATCH_V2":
        base, extra, rest = (), arguments[3:], arguments[:3]
    elif name.spelled == "AT_DISPATCH_CASE":
        base, extra, rest, is_case = (), arguments[:1], arguments[1:], True
    elif family[2] in rules.dtypes:
        count = 0 if family[3] is None else int(family[3] or 1)
        base, extra, rest = rules.dtypes[family[2]], arguments[:count], arguments[count:]
    else:
        return []
    listed = [_dtypes(code.bare[a:b], rules) for a, b in extra]
    if not all(listed) or len(rest) < (1 if is_case else 3):
        return []
    dtypes = [*base, *(dtype for some in listed for dtype in some)]
    kept = ", ".join(f"k{dtype}" for dtype in dtypes if not is_excluded(dtype))
    subject, title = ("", "") if is_case else (code.text[slice(*span)] for span in rest[:2])
    if not kept:
        edits.append(
            Edit(name.start, end + 1, "" if is_case else f"simt::refuse({title}, {subject})")
        )
    elif is_case:
        edits.append(Edit(name.start, rest[0].start, f"SIMT_CASES(({kept}), "))
    else:
        head = f"SIMT_DISPATCH({subject}, {title}, ({kept}),"
        edits.append(Edit(name.start, code.bare.index(",", rest[1].end) + 1, head))
        if name.spelled == "AT_DISPATCH_V2":
            edits.append(Edit(rest[2].end, end, ""))
            if wrap := re.compile(r"AT_WRAP\s*\(").match(code.bare, rest[2].start):
                edits += Edit(*wrap.span(), ""), Edit(rest[2].end - 1, rest[2].end, "")
    return dtypes


def _dtypes(text: str, rules: Rules) -> tuple[str, ...]:
    if one := _DTYPE.fullmatch(text):
        return (one[1],)
    return rules.dtypes.get(many[1], ()) if (many := _LIST.fullmatch(text)) else ()
