"""This module finds the checks with which PyTorch's source refuses a call.

OpInfo is as new as the installed torch, so it makes some calls that an older source refuses.
"""

import json
import re
from collections.abc import Iterable, Iterator, Mapping
from itertools import chain
from typing import NamedTuple

from pydantic import TypeAdapter

from runners.ascend.translate.translation import Translation
from runners.cpp.code import Code
from runners.cpp.spans import Span

RECORD = "test/source_checks.json"
"""A port lists here the checks that refused a case. `check-port` accepts no others."""
_MACRO = re.compile(r"TORCH_CHECK(?:_[A-Z_]+)?|AT_ERROR")
_LITERAL = re.compile(r'"((?:[^"\\]|\\.)*)"')
_ABOUT_DEVICE = re.compile(r"(?i)privateuse|device|backend")
"""The rules rewrite such a check, so its refusal may be their fault."""


class Check(NamedTuple):
    place: str
    pattern: str
    """It matches the whole message of the error."""
    text: str
    """This is the check's code. It is empty if libtorch has that code, where no edit reaches."""


def source_checks(translation: Translation) -> list[Check]:
    shared = (_checks(item.code, item.span, ported=False) for item in translation.host)
    return [*checks_in(translation.sources), *chain.from_iterable(shared)]


def checks_in(sources: Mapping[str, Code]) -> Iterator[Check]:
    for code in sources.values():
        yield from _checks(code, Span(0, len(code.text)), ported=True)


def unchanged(checks: Iterable[Check], sources: Mapping[str, Code]) -> list[Check]:
    present = {"", *(check.text for check in checks_in(sources))}
    return [check for check in checks if check.text in present]


def recorded(files: Mapping[str, str]) -> list[Check]:
    try:
        return _RECORD.validate_json(files.get(RECORD, "[]").removeprefix("\ufeff"))
    except ValueError:
        return []  # the cases that it would excuse then fail, with the check's own message


def record_of(checks: list[Check]) -> dict[str, str]:
    listed = [check._asdict() for check in checks]
    return {RECORD: json.dumps(listed, indent=2) + "\n"} if listed else {}


_RECORD = TypeAdapter(list[Check])


def _checks(code: Code, span: Span, *, ported: bool) -> Iterator[Check]:
    for name in code.names_in(*span):
        opening = code.opening_after(name.end) if _MACRO.fullmatch(name.spelled) else None
        if opening is None:
            continue
        text = " ".join(code.uncommented[name.start : code.closing(opening) + 1].split())
        message = code.arguments(opening)[name.spelled != "AT_ERROR" :]
        parts = [_literal(code, *argument) for argument in message]
        # In ported code, a check without a message may well be hit by a fault of the port.
        if not (message or ported):
            parts = [f"Expected {text.partition('(')[2][:-1].strip()} to be true", None]
        if any(parts) and not _ABOUT_DEVICE.search(text):
            pattern = "".join(".*" if part is None else re.escape(part) for part in parts)
            said = "".join("..." if part is None else part for part in parts)
            place = f"{code.path}:{code.line_of(name.start)}: {said[:200]}"
            yield Check(place, f"(?s){pattern}", text * ported)


def _literal(code: Code, start: int, end: int) -> str | None:
    """Return the text of an argument that has only string literals."""
    if code.bare[start:end].strip('" \t\n\\'):
        return None
    return re.sub(r"\\(.)", r"\1", "".join(_LITERAL.findall(code.uncommented[start:end])))
