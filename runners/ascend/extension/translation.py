"""This module translates one op of a project, and gives each of its files its includes."""

import re
from collections.abc import Iterator, Mapping
from functools import partial

from runners.ascend.extension.project import Project
from runners.ascend.extension.trace import Op
from runners.ascend.source.tree import include_name, is_shared, wheel_include
from runners.ascend.translate.translation import NARROWING, Translation, translate
from runners.cpp.code import Code, Edit
from runners.cpp.functions import functions_of
from templates import render

_STANDARD = re.compile(
    r"[a-z_]+|(?:assert|ctype|float|inttypes|limits|math|std[a-z]+|string|time|unistd)\.h"
)
_OF_EVERY_PORT = re.compile(r"ATen/(?:ATen|Operators|\w*Functions)\.h|ATen/ops/.*|.*(?i:cuda).*")
_OF_TORCH = re.compile(r"(?:torch/(?:csrc|headeronly)|pybind11)/(?!.*cuda)")
_WHOLE_API = re.compile(r"\btorch::(?:nn|fft|special|nested|optim|jit)\b")


def translated(project: Project, op: Op, *, narrow: bool = False) -> Translation:
    return translate(project, op, narrow=narrow, with_head=partial(_with_head, project, op))


def _with_head(
    project: Project, op: Op, code: Code, names: Mapping[str, str], narrow: bool
) -> Code:
    visible, own = project.visible_from(code.path), project.is_own(code.path)
    is_header = names[code.path].endswith(".h")
    migrated = [NARROWING] * narrow + [names[p] for p in visible if p in names and p != code.path]
    reused = [include_name(code.path)] * is_shared(code.path)
    for path in (path for path in visible if path == code.path or path not in names):
        reused += _reused(project, path) if path == code.path or project.is_own(path) else ()
    reused += ["torch/all.h"] * bool(_WHOLE_API.search(code.bare))
    reused += ["torch/csrc/Exceptions.h"] * ("wrap_pybind_function" in code.bare)
    text = project.text(code.path)
    namespaces = re.findall(r"\busing namespace (\w+);", code.bare)
    head = render(
        "ascend/extension/head.j2",
        origin=code.path,
        project=project.name if own else None,
        notice=text[: len(text) - len(Code("", text).uncommented.lstrip())].strip() * own,
        is_header=is_header,
        macros={n: v for n, v in project.build.macros.items() if re.search(rf"\b{n}\b", code.bare)},
        reused=[
            name for name in dict.fromkeys(reused) if name not in project.rules.headers.dropped
        ],
        migrated=[name.removeprefix("ascend/" * is_header) for name in migrated],
        # The op may need nothing of a namespace that the file opens.
        namespaces=[
            name
            for name in dict.fromkeys(namespaces)
            if any(re.search(rf"(?m)^namespace {name}\s*\{{", project.text(p)) for p in visible)
            and name not in ("at", "c10", "std", "torch")
        ],
    )
    edits = [Edit(0, 0, head), *_refusals(code, op)]
    if code.path == op.file and op.first.namespace is not None:
        edits.append(Edit(len(code.text), len(code.text), render("ascend/extension/module.j2")))
    return code.edited(edits)


def _reused(project: Project, path: str) -> Iterator[str]:
    for name in project.includes(path):
        place = project.find(name, path)
        of_torch = place and is_shared(place) and not _OF_EVERY_PORT.fullmatch(name)
        of_torch = of_torch or (_OF_TORCH.match(name) and (wheel_include() / name).is_file())
        if of_torch or (not place and _STANDARD.fullmatch(name)):
            yield name


def _refusals(code: Code, op: Op) -> Iterator[Edit]:
    """Define the functions of the CPU's path where they are declared."""
    for function in functions_of(code):
        if (function.scope, function.name) in op.on_cpu and not function.has_body:
            start, end = function.span
            yield Edit(start, start, "static ")
            yield Edit(end - 1, end, f' {{\n  simt::refuse_cpu("{function.name}");\n}}')
