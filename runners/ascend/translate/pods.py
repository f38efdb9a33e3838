"""This module makes each kernel's arguments plain old data, as Ascend C requires.

A lambda or an object of a class travels as its bytes, in a `simt::Pod`.
"""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Set

from tree_sitter import Node

from runners.cpp.code import Code, Edit
from runners.cpp.functions import Function, functions_of, launches_of
from runners.cpp.spans import Span
from runners.cpp.syntax import field

_PLAIN = re.compile(
    r"(?:typename )?(?:\w*::)*(?:\w*scalar_t|\w*[tT]ype|index_t|opmath_t|acc_t|u?int\d+_t|T|T_ACC"
    r"|Slice|Half|BFloat16|PackedAccessor\d*)(?:<.*>)?",
    re.DOTALL,
)
"""Types with these names are left as they are. The emulator's build checks that they are plain."""


def with_pods(codes: Mapping[str, Code]) -> dict[str, Code]:
    shapes: dict[str, set[tuple[int, frozenset[int]]]] = defaultdict(set)
    for code in codes.values():
        for kernel in (function for function in functions_of(code) if function.kernel):
            objects = [_is_object(code, node) for node in _parameters(code, kernel)]
            places = frozenset(place for place, is_object in enumerate(objects) if is_object)
            shapes[kernel.name].add((len(objects), places))
    # An argument is found by its place, so every declaration and launch must agree on the places.
    agreed = {name: next(iter(found)) for name, found in shapes.items() if len(found) == 1}
    for code in codes.values():
        for launch in launches_of(code):
            if agreed.get(launch.kernel, (0,))[0] != len(_arguments(code, launch.opening)):
                agreed.pop(launch.kernel, None)
    wrapped = {name: places for name, (_, places) in agreed.items()}
    return {path: code.edited(_edits(code, wrapped)) for path, code in codes.items()}


def _edits(code: Code, wrapped: Mapping[str, Set[int]]) -> Iterator[Edit]:
    for kernel in (function for function in functions_of(code) if function.kernel):
        for place in sorted(wrapped.get(kernel.name, ())):
            node = _parameters(code, kernel)[place]
            kind, name = (code.spelling(field(node, part)) for part in ("type", "declarator"))
            name = name.lstrip("& ")  # a reference would point into the host's memory
            yield Edit(*node.byte_range, f"simt::Pod<{kind}> {name}_pod")
            if body := kernel.body:
                const = "const " * kernel.parameters[place].type.startswith("const ")
                space = re.compile(r"[ \t\\]*\n[ \t]*|").match(code.text, body.start + 1)
                line = f"{space[0] if space else ''}{const}auto& {name} = {name}_pod.get();"
                yield Edit(body.start + 1, body.start + 1, line)
    for launch in launches_of(code):
        for place in wrapped.get(launch.kernel, ()):
            start, end = _arguments(code, launch.opening)[place]
            if code.bare[start] != "{":
                yield from (Edit(start, start, "simt::pod("), Edit(end, end, ")"))


def _parameters(code: Code, kernel: Function) -> list[Node]:
    lists = (node for node in code.nodes("parameter_list") if node.start_byte == kernel.opening)
    return [parameter for node in lists for parameter in node.named_children]


def _is_object(code: Code, parameter: Node) -> bool:
    kind, declarator = field(parameter, "type"), field(parameter, "declarator")
    if parameter.type != "parameter_declaration" or not (kind and declarator):
        return False
    built_in = kind.type in ("primitive_type", "sized_type_specifier")
    named = re.fullmatch(r"(?:&\s*)?\w+", code.spelling(declarator))
    return bool(named) and not (built_in or _PLAIN.fullmatch(code.spelling(kind)))


def _arguments(code: Code, opening: int) -> list[Span]:
    """Split a launch's arguments, but not at the commas of template arguments."""
    joined: list[Span] = []
    for span in code.arguments(opening):
        last = code.bare[slice(*joined[-1])] if joined else ""
        if len(re.findall(r"\w<(?![<=])", last)) > len(re.findall(r"(?<!-)>", last)):
            joined[-1] = Span(joined[-1].start, span.end)
        else:
            joined.append(span)
    return joined
