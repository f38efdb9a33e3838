"""This module rewrites Ascend C SIMT as plain C++ for the emulator."""

import re
from collections.abc import Iterator
from functools import lru_cache

from runners.cpp.code import Code, Edit
from runners.cpp.functions import Function, functions_of, launches_of

NOT_POD = "is not plain old data, as a kernel's argument must be; pass it in simt::Pod"
_SHARED = re.compile(
    r"(extern\s+)?(?:static\s+)?__ubuf__\b((?:[^;(){]*\{[^{}]*\})?[^;()]*(?:\([^;]*)?);"
)


@lru_cache(maxsize=64)
def for_emulator(text: str) -> str:
    """Turn launches into calls, and register kernels and shared memory. No line moves."""
    if not re.search(r"<<<|__global__|__ubuf__", text):
        return text
    code = Code("", text)
    edits = (
        Edit(start, end, re.sub(r"\\?\n", " ", new) + " \\\n" * text.count("\n", start, end))
        for start, end, new in _emulator_edits(code)
    )
    return code.edited(edits).text


def _emulator_edits(code: Code) -> Iterator[Edit]:
    for launch in launches_of(code):
        start, end = launch.configuration
        grid = f"emu::configure({code.bare[start + 3 : end - 3]})"
        call = f"[&](const auto&... given) {{ {code.bare[launch.start : start]}(given...); }}"
        yield Edit(launch.start, end, f"(emu::Call{{{grid}, {call}}})")
    for function in functions_of(code):
        if function.kernel and function.body:
            yield Edit(function.body.start + 1, function.body.start + 1, _entry(code, function))
    for match in _SHARED.finditer(code.bare):
        declared = re.sub(r"__align__\s*\((?:[^()]|\([^()]*\))*\)", "", match[2])
        if match[1] and (array := re.fullmatch(r"(?s)(.*?)(\w+)\s*\[\s*\]\s*", declared)):
            pointer = f"static_cast<{array[1]}*>(emu::dynamic_shared())"
            yield Edit(*match.span(), f"auto* {array[2]} = {pointer};")
            continue
        bare = re.sub(r"\{[^{}]*\}|\[[^\]]*\]|<[^;]*>", "", declared)
        names = [re.findall(r"\w+", part)[-1] for part in bare.split(",")]
        fenced = f"emu_{names[0]}"
        text = (
            "alignas(32) static struct { char emu_before[emu::kSharedFence]; "
            f"{declared}; char emu_after[emu::kSharedFence]; }} {fenced};"
        )
        for name in names:
            text += f" static auto& {name} = {fenced}.{name};"
            text += f" emu::shared((const void*)&{name}, sizeof {name});"
        yield Edit(*match.span(), text)


def _entry(code: Code, kernel: Function) -> str:
    bound = re.search(r"__launch_bounds__\s*\(", kernel.head)
    opening = kernel.span.start + bound.end() - 1 if bound else None
    limit = "" if opening is None else f", {code.bare[opening : code.closing(opening) + 1]}"
    plain = []
    for name in filter(None, (parameter.name for parameter in kernel.parameters)):
        fold = " && ..." * bool(re.search(rf"\.\.\.\s*{name}\b", kernel.head))
        plain.append(f' static_assert((__is_pod(decltype({name})){fold}), "`{name}` {NOT_POD}");')
    return f'emu::enter("{kernel.name}"{limit});{"".join(plain)}'
