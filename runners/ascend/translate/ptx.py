"""This module chooses the plain C++ that stands beside inline PTX, in an `#if`'s other branch."""

import re

from runners.cpp.code import Code, Directive, Edit

_PTX = re.compile(r"\b(?:asm|__asm__)\b")
_OTHER_VENDOR = re.compile(r"\b__(?:builtin_amdgcn|lane_id|hip)")


def with_plain_branches(code: Code) -> Code:
    """Decide each `#if` that has PTX on one side, and portable statements on the other."""
    edits, opened = list[Edit](), list[list[Directive]]()
    for directive in code.directives if _PTX.search(code.text) else ():
        if directive.word.startswith("if"):
            opened.append([directive])
        elif directive.word in ("elif", "else") and opened:
            opened[-1].append(directive)
        elif directive.word == "endif" and opened:
            first, *others = opened.pop()
            if [other.word for other in others] != ["else"]:
                continue
            sides = (
                code.bare[first.end : others[0].start],
                code.bare[others[0].end : directive.start],
            )
            plain = [not _PTX.search(side) for side in sides]
            # A branch that defines functions or macros may decide much more than the PTX.
            simple = not any(re.search(r"__device__|#", side) for side in sides)
            if sum(plain) == 1 and simple and not _OTHER_VENDOR.search(sides[plain[1]]):
                lines = "\n" * code.text.count("\n", first.start, first.end)
                edits.append(Edit(first.start, first.end, f"#if {int(plain[0])}{lines}"))
    return code.edited(edits) if edits else code
