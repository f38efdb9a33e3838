"""This module keeps launches within Ascend's limit on blocks, and initialises each `dim3`.

A grid is covered by as many launches as it takes. Each kernel gets its launch's place in the whole
grid as a first parameter, and hands it to the functions that use `blockIdx` or `gridDim`.
"""

from collections.abc import Iterator, Mapping, Set

from runners.cpp.code import Code, Edit
from runners.cpp.functions import Function, functions_of, launches_of

SLICE = "grid_slice"
GRID = {"blockIdx": f"{SLICE}.block()", "gridDim": f"{SLICE}.grid()"}
CALL = "simt::call_in"
_FUNCTOR = "operator()"
_LAUNCH = "simt_launch"
_CONFIGURATION = ", ".join(f"{_LAUNCH}.{part}" for part in ("grid", "block", "bytes", "stream"))


def with_slices(codes: Mapping[str, Code]) -> dict[str, Code]:
    grid_users, macros = _grid_users(codes)
    edited = {
        path: code.edited(_grid_edits(code, grid_users, macros)) for path, code in codes.items()
    }
    return {path: code.edited(_launch_edits(code)) for path, code in edited.items()}


def _grid_users(codes: Mapping[str, Code]) -> tuple[Set[str], Set[str]]:
    """Return the functions and the macros that use `blockIdx` or `gridDim`, also through calls."""
    bodies: list[tuple[str, set[str], bool]] = []
    for code in codes.values():
        spans = [(m.name, m.body, False) for m in code.macros]
        spans += (
            (f.name, f.span, True)
            for f in functions_of(code)
            if f.name and not f.kernel and f.on_device
        )
        for name, span, is_function in spans:
            used = (
                n
                for n in code.names_in(*span)
                if n.called or n.spelled.isupper() or n.spelled in GRID
            )
            bodies.append((name, {n.parts[-1] for n in used}, is_function))
    asking = set(GRID)
    while more := {name for name, used, _ in bodies if used & asking} - asking:
        asking |= more
    functions = {name for name, _, is_function in bodies if is_function and name in asking}
    return functions, asking - functions


def _grid_edits(code: Code, grid_users: Set[str], macros: Set[str]) -> Iterator[Edit]:
    declared = set()
    for function in functions_of(code):
        takes = function.kernel or function.name in grid_users
        if function.name == _FUNCTOR:  # all functors have this name, and only some of them ask
            used = {name.parts[-1] for name in code.names_in(*function.span)}
            takes = takes and bool(used & (grid_users | macros))
        if function.opening is not None and takes:
            declared.add(function.opening)
            yield _first(code, function.opening, f"simt::Slice {SLICE}")
        if function.kernel and _FUNCTOR in grid_users:
            yield from _functor_calls(code, function)
    for name in code.names:
        if name.spelled in GRID and not name.member:
            yield Edit(name.start, name.end, GRID[name.spelled])
        elif name.parts[-1] in grid_users and name.called:
            opening = code.opening_after(name.end)
            if opening is not None and opening not in declared:
                yield _first(code, opening, SLICE)
    for node in code.nodes("declaration", "field_declaration"):
        if code.spelling(node.child_by_field_name("type")) == "dim3":
            for declarator in node.children_by_field_name("declarator"):
                if declarator.type.endswith("identifier") and not node.child_by_field_name(
                    "default_value"
                ):
                    yield Edit(declarator.end_byte, declarator.end_byte, "{1}")


def _functor_calls(code: Code, kernel: Function) -> Iterator[Edit]:
    """Only the compiler knows which functor a kernel is given, so it decides who gets the slice."""
    given = {parameter.name for parameter in kernel.parameters}
    for name in code.names_in(*kernel.body) if kernel.body else ():
        if name.spelled in given and not name.member and code.bare[name.end] == "(":
            yield Edit(name.start, name.end, CALL)
            yield _first(code, name.end, f"{SLICE}, {name.spelled}")


def _launch_edits(code: Code) -> Iterator[Edit]:
    for launch in launches_of(code):
        start, end = launch.configuration
        given = code.text[start + 3 : end - 3]
        if "//" not in given:
            given = " ".join(given.replace("\\\n", " ").split())
        line = code.text[code.text.rfind("\n", 0, launch.start) + 1 : launch.start]
        in_macro = any(macro.body.start <= start < macro.body.end for macro in code.macros)
        indent = " \\" * in_macro + "\n" + " " * (len(line) - len(line.lstrip()) + 2)
        loop = f"for (auto {_LAUNCH} = simt::Launch({given}); {_LAUNCH}.next();){indent}"
        yield Edit(launch.start, launch.start, loop)
        yield Edit(start, end, f"<<<{_CONFIGURATION}>>>")
        yield _first(code, launch.opening, f"{_LAUNCH}.slice")


def _first(code: Code, opening: int, argument: str) -> Edit:
    spaced = "," if code.text[opening + 1] in "\n\\" else ", "
    return Edit(opening + 1, opening + 1, argument + spaced * bool(code.arguments(opening)))
