"""This module replaces CUDA's names, and the standard library's names in device code."""

import re
from collections.abc import Iterator, Set
from dataclasses import dataclass, field

from runners.ascend.rules import Rules
from runners.cpp.code import Code, Edit, Name
from runners.cpp.functions import device_spans, functions_of
from runners.cpp.spans import Span, within

_TORCH = {"", "at", "c10", "native", "cuda", "detail", "compat", "torch"}
_DIRECTIVE = re.compile(r"#\s*(?:define|undef)\s+$")
_MASK = re.compile(r"<\s*bool\s*,\s*\d")
MIGRATED_SUFFIX = "_simt"


@dataclass(frozen=True)
class Context:
    """This holds what the other files of a port say about one file's names."""

    device_macros: Set[str] = frozenset()
    migrated: Set[str] = frozenset()
    """These functions and macros are copied from headers that the installed torch has too."""
    migrated_types: Set[str] = frozenset()
    declared: Set[str] = frozenset()
    """These are the port's own functions, which may have names such as `min` or `exp`."""
    used: dict[tuple[str, str], None] = field(default_factory=dict)
    """This records each replacement that was made, for the plan."""


def device_regions(code: Code, macros: Set[str]) -> list[Span]:
    return [*device_spans(code), *(macro.whole for macro in code.macros if macro.name in macros)]


def renamed(code: Code, rules: Rules, context: Context) -> Code:
    regions = device_regions(code, context.device_macros)
    declarators = {function.name_at for function in functions_of(code)}
    edits = []
    for name in code.names:
        on_device = within(name.start, regions)
        if name.parts in (("min",), ("max",)) and code.opening_after(name.end) is None:
            continue  # in `max < x` it is a variable
        if (
            name.parts[-2:] == ("std", "array")
            and not on_device
            and _MASK.match(code.bare, name.end)
        ):
            continue  # a schema's `bool[N]`, which the dispatcher knows only as std's
        text = _replacement(name, rules, context, on_device, name.start in declarators)
        if on_device and name.parts[0] == "std" and _is_macro_parameter(code, name):
            text = f"simt::stl::{name.parts[-1]}"
        if text is not None and text != name.spelled:
            doubled = code.bare[name.end : name.end + 1] == " " and code.bare[name.start - 1] == " "
            edits.append(Edit(name.start, name.end + (doubled and not text), text))
            context.used[name.spelled, text] = None
    return code.edited([*edits, *_call_edits(code, rules)])


def _is_macro_parameter(code: Code, name: Name) -> bool:
    """A macro that makes a functor for each of std's functions spells them `std::NAME`."""
    around = (macro for macro in code.macros if within(name.start, [macro.body]))
    return any(name.parts[-1] in (macro.parameters or ()) for macro in around)


def _replacement(
    name: Name, rules: Rules, context: Context, on_device: bool, declares: bool
) -> str | None:
    parts = name.parts
    if name.member:
        return rules.methods.get(name.spelled)
    if (library := _from_library(name, rules, context, on_device, declares)) is not None:
        return library
    at = next((i for i, part in enumerate(parts) if part not in _TORCH), len(parts) - 1)
    for first, last in ((at, at + 2), (at - 1, at + 1), (at, at + 1)):
        key = "::".join(parts[max(first, 0) : last])
        found = rules.names.get(
            key, (rules.calls | rules.warp_calls).get(key) if name.called else None
        )
        if found is not None:
            return "::".join((found, *parts[last:]))
    copied = context.migrated_types | (context.migrated if on_device else frozenset())
    if "std" in parts:
        return None
    return "::".join(
        "ascend" if part == "cuda" else part + MIGRATED_SUFFIX * (part in copied) for part in parts
    )


def _from_library(
    name: Name, rules: Rules, context: Context, on_device: bool, declares: bool
) -> str | None:
    library, parts = rules.library, name.parts[name.parts[0] == "" :]
    if len(parts) > 1 and parts[0] in ("std", "thrust"):
        here = on_device and parts[1] in library.math | library.on_device
        if here or "::".join(parts[:2]) in library.anywhere:
            return "::".join(("simt", "stl", *parts[1:]))
    last = parts[-1]
    if last in library.math and parts[-2:-1] == ("compat",):
        return f"simt::{last}"
    if last not in library.math or not name.called or declares:
        return None
    # CUDA has `min` and `max` on the host too.
    wanted = len(parts) == 1 and (on_device or last in ("min", "max"))
    ours = len(name.parts) == 1 and last in context.declared
    return f"simt::{last}" if wanted and not ours else None


def _call_edits(code: Code, rules: Rules) -> Iterator[Edit]:
    """Yield the edits that a call needs apart from its new name."""
    for name in code.names:
        opening = code.opening_after(name.end) if name.called else None
        if opening is None:
            continue
        if name.spelled in ("C10_LAUNCH_BOUNDS_2", "__launch_bounds__"):
            yield Edit(code.arguments(opening)[0].end, code.closing(opening), "")
        elif name.spelled in rules.warp_calls and len(arguments := code.arguments(opening)) > 1:
            yield Edit(arguments[0].start, arguments[1].start, "")
    for call in code.nodes("field_expression"):
        method, tensor = map(call.child_by_field_name, ("field", "argument"))
        called = re.match(r"(?:template\s+)?(\w+)", code.spelling(method))
        if not (method and tensor and called and called[1] in rules.library.accessors):
            continue
        if (opening := code.opening_after(method.start_byte + called.end())) is not None:
            pointer = "->" in code.bare[tensor.end_byte : method.start_byte]
            yield Edit(call.start_byte, method.start_byte + called.start(1), "simt::")
            yield Edit(opening + 1, opening + 1, "*" * pointer + code.spelling(tensor))
