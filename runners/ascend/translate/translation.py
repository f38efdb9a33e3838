"""This module runs the passes in order, from a traced op to its Ascend C sources."""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import partial
from pathlib import PurePosixPath

from runners.ascend.rules import Repair
from runners.ascend.source.items import Item
from runners.ascend.source.trace import Closure
from runners.ascend.source.tree import Tree, include_name, is_shared, wheel_include
from runners.ascend.translate.doubles import narrowed, with_exact_comparisons
from runners.ascend.translate.launches import with_slices
from runners.ascend.translate.masks import partial_masks
from runners.ascend.translate.names import Context, device_regions, renamed
from runners.ascend.translate.pods import with_pods
from runners.cpp.code import Code, Edit
from runners.cpp.functions import functions_of
from runners.cpp.spans import within
from runners.protocol.port import Finding
from templates import render

NARROWING = "ascend/narrow_doubles.h"
_EMPTY_NAMESPACE = re.compile(r"namespace\b[\w: ]*\{\s*\}[ \t]*;?[ \t]*\n?")
_SYSTEM_HEADER = re.compile(r"[a-z_]+|(?:assert|float|limits|math|stddef|stdint|stdio)\.h")


@dataclass(frozen=True)
class Translation:
    sources: dict[str, Code]
    """The keys are paths within `csrc`."""
    originals: dict[str, Code]
    """These are the same declarations, still in CUDA."""
    replacements: tuple[tuple[str, str], ...]
    blockers: tuple[Finding, ...]
    repairs: tuple[Finding, ...]
    host: tuple[Item, ...]
    """This code of the op is not ported, because libtorch has it."""


def translate(
    tree: Tree,
    found: Closure,
    *,
    narrow: bool = False,
    with_head: Callable[[Code, Mapping[str, str], bool], Code] | None = None,
) -> Translation:
    """`with_head` gives a file its includes, if the tree is not PyTorch's."""
    with_head = with_head or partial(_with_head, tree)
    names = _file_names(found)
    originals = {names[path]: _sliced(tree, found, path) for path in found.files}
    context = _context(found)
    codes, repaired, repairs = {}, {}, []
    for name, code in originals.items():
        for repair in tree.rules.repairs:
            if re.fullmatch(repair.file, code.path) and (edits := _repairing(code, repair)):
                line = code.line_of(edits[0].start)
                repairs.append(
                    Finding(rule="repair", file=code.path, line=line, reason=repair.reason)
                )
                code = code.edited(edits)
        repaired[name] = code
        code = with_exact_comparisons(code, device_regions(code, context.device_macros))
        code = narrowed(code, device_regions(code, context.device_macros)) if narrow else code
        codes[name] = code
    codes = {name: renamed(code, tree.rules, context) for name, code in with_slices(codes).items()}
    codes = with_pods(codes)
    return Translation(
        sources={name: with_head(code, names, narrow) for name, code in codes.items()},
        originals=originals,
        replacements=tuple(context.used),
        blockers=tuple(partial_masks(repaired, tree.rules)),
        repairs=tuple(repairs),
        host=tuple(found.host),
    )


def _repairing(code: Code, repair: Repair) -> list[Edit]:
    if repair.unless and repair.unless in code.text:
        return []
    changes = {repair.text: repair.insert + repair.text * (not repair.replace)} | repair.also
    if not all(text in code.text for text in changes):
        return []
    return [
        Edit(*at.span(), new)
        for old, new in changes.items()
        for at in re.finditer(re.escape(old), code.text)
    ]


def _file_names(found: Closure) -> dict[str, str]:
    names: dict[str, str] = {}
    for path in found.files:
        file = PurePosixPath(path)
        folder, suffix = ("simt", ".asc") if path in found.units else ("ascend", ".h")
        stems = (file.stem, f"{file.parent.name}_{file.stem}", re.sub(r"\W", "_", path))
        choices = (f"{folder}/{stem}{suffix}" for stem in stems)
        names[path] = next(name for name in choices if name not in names.values())
    return names


def _sliced(tree: Tree, found: Closure, path: str) -> Code:
    """Keep only what this op needs, and mark the constexpr functions that device code calls.

    nvcc lets device code call any constexpr function, so the source does not mark them.
    """
    file, edits = tree.file(path), []
    needed = {name for item in found.kept for name in item.defines | item.uses}
    for item in file.items:
        text = item.bare.strip()
        asserts = text.startswith("static_assert") and item.uses - {"static_assert"} <= needed
        if item not in found.kept and not asserts and not text.startswith("using namespace"):
            edits.append(
                Edit(
                    *item.span,
                    "\n"
                    * (
                        not file.code.text[: item.span.start].endswith("\n") and item.span.start > 0
                    ),
                )
            )
    used = [
        item.span for item, on_device in found.kept.items() if on_device and item.code.path == path
    ]
    for function in functions_of(file.code):
        unmarked = function.name and not function.on_device and "constexpr" in function.head
        if unmarked and within(function.name_at, used):
            edits.append(Edit(function.span.start, function.span.start, "C10_HOST_DEVICE "))
    code = file.code.edited(edits)
    while empty := [Edit(*match.span(), "") for match in _EMPTY_NAMESPACE.finditer(code.bare)]:
        code = code.edited(empty)
    return code.edited(
        Edit(*gap.span(1), "") for gap in re.finditer(r"(?:\A|\n\n)(\s*\n)", code.text)
    )


def _context(found: Closure) -> Context:
    shared = [item for item in found.kept if is_shared(item.code.path)]
    own = [item for item in found.kept if item not in shared and item.kind == "function"]
    macros = (item for item, on_device in found.kept.items() if on_device and item.kind == "macro")
    return Context(
        device_macros={name for item in macros for name in item.defines},
        migrated={name for item in shared if item.kind != "type" for name in item.defines},
        migrated_types={name for item in shared if item.kind == "type" for name in item.defines},
        declared={name for item in own for name in item.defines},
    )


def _with_head(tree: Tree, code: Code, names: Mapping[str, str], narrow: bool) -> Code:
    """Add the file's head, with the includes of the CUDA headers that the port leaves out."""
    visible = tree.visible_from(code.path)
    reused = [include_name(code.path)] * is_shared(code.path)
    # Its own come first and in their order, on which some of them depend.
    gone = (path for path in reversed(visible) if path not in names and not is_shared(path))
    for path in (code.path, *gone) if not is_shared(code.path) else ():
        for name in tree.includes(path):
            place = tree.find(name, path)
            if place and is_shared(place) and (path in names or _light(name)):
                reused.append(include_name(place))
            elif (
                not place and path in names and (_SYSTEM_HEADER.fullmatch(name) or _in_wheel(name))
            ):
                reused.append(name)
    reused += (header for name, header in tree.rules.headers.needed.items() if name in code.bare)
    migrated = [NARROWING] * narrow
    migrated += [names[path] for path in visible if path in names and path != code.path]
    is_header = names[code.path].endswith(".h")
    head = render(
        "ascend/head.j2",
        origin=code.path,
        is_header=is_header,
        reused=[name for name in dict.fromkeys(reused) if name not in tree.rules.headers.dropped],
        migrated=[name.removeprefix("ascend/" * is_header) for name in migrated],
    )
    return code.edited([Edit(0, 0, head)])


def _light(name: str) -> bool:
    return name.startswith("ATen/native/") or name in ("ATen/ceil_div.h", "ATen/NumericUtils.h")


def _in_wheel(name: str) -> bool:
    """Tell whether the wheel has this generated header. simt.h has each op's public one."""
    public = "/ops/" in name and not name.endswith(("_native.h", "_meta.h"))
    return not public and "cuda" not in name.lower() and (wheel_include() / name).is_file()
