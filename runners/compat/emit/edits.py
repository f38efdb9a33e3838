"""Small changes to files that other people wrote."""

import re
from collections.abc import Iterable

from runners.compat.cpp import Function

_INCLUDE = re.compile(r"#include <(\S+\.h)>")
_CPU_SECTION = "# ATen core tests (CPU compatible)"


def with_include(text: str, header: str) -> str:
    """Add `#include <header>` at its sorted place among the first such lines."""
    lines = text.splitlines(keepends=True)
    found = {i: match[1] for i, line in enumerate(lines) if (match := _INCLUDE.match(line))}
    if header in found.values():
        return text
    if not found:
        return text.replace("#pragma once\n", f"#pragma once\n\n#include <{header}>\n", 1)
    position = min(found)
    while position in found and found[position] < header:
        position += 1
    return "".join([*lines[:position], f"#include <{header}>\n", *lines[position:]])


def without(text: str, functions: Iterable[Function]) -> str:
    """Remove these functions, and what would be left as a double blank line or empty namespace."""
    lines = text.splitlines(keepends=True)
    dropped = {number for function in functions for number in function.lines}
    kept: list[str] = []
    for number, line in enumerate(lines):
        doubled = number - 1 in dropped and not line.strip() and kept and not kept[-1].strip()
        if number not in dropped and not doubled:
            kept.append(line)
    return re.sub(r"(?m)^namespace [\w:]+ \{\s*^\}.*\n\n?", "", "".join(kept)) if dropped else text


def with_test(text: str, name: str, registration: str) -> str:
    """Register a test in `CMakeLists.txt`: sorted into develop's CPU section, else at the end."""
    if re.search(rf"\(\s*{name}\b", text):
        return text
    if _CPU_SECTION not in text:
        text = f"{text.rstrip()}\n\n{_CPU_SECTION}\n".lstrip()
    head, title, rest = text.partition(_CPU_SECTION)
    section = re.match(r".*\n(?:(?:cc_test\(| +\S).*\n)*", rest + "\n" * (rest[-1:] != "\n"))
    assert section
    tests = re.finditer(r"(?m)^cc_test\(\s*(\w+)", section[0])
    position = next((t.start() for t in tests if t[1].lower() > name.lower()), section.end())
    return head + title + section[0][:position] + registration + rest[position:]
