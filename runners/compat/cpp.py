"""The functions that a C++ header declares, found with tree-sitter."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache

import tree_sitter_cpp
from tree_sitter import Language, Node, Parser

from runners.compat.aten import Parameter

_LANGUAGE = Language(tree_sitter_cpp.language())
_MACRO = re.compile(r'\b(?:PADDLE|TORCH|TEST)_API\b|\bC10_DEPRECATED_MESSAGE\(".*"\)')
_BRACED = "Braced_"
"""The grammar takes `= T{}` as a default and not `= {}`, and loses its way after a few."""
_SCOPES = ("namespace_definition", "class_specifier", "struct_specifier")
_FUNCTIONS = ("function_definition", "declaration", "field_declaration")


@dataclass(frozen=True)
class Function:
    scope: str
    """Such as `at` or `at::Tensor`, wherever the function is written."""
    name: str
    returns: str
    parameters: tuple[Parameter, ...]
    const: bool
    has_body: bool
    out_of_line: bool
    """It defines what is declared elsewhere, so it has no defaults."""
    lines: range
    """With the comment above it, counted from zero."""
    template: bool = False


@lru_cache(maxsize=1024)
def functions(text: str) -> tuple[Function, ...]:
    source = re.sub(r"(=\s*)\{", rf"\1{_BRACED}{{", _MACRO.sub("", text)).encode()
    return tuple(_walk(Parser(_LANGUAGE).parse(source).root_node, ()))


def _walk(node: Node, scope: tuple[str, ...]) -> Iterator[Function]:
    for child in node.named_children:
        if child.type in _FUNCTIONS and (found := _function(child, scope)):
            yield found
        elif child.type in _SCOPES:
            yield from _walk(child, (*scope, _text(child.child_by_field_name("name"))))
        elif child.type != "compound_statement":
            yield from _walk(child, scope)


def _function(node: Node, scope: tuple[str, ...]) -> Function | None:
    marks, declarator = _unwrap(node.child_by_field_name("declarator"))
    if declarator is None or declarator.type != "function_declarator":
        return None
    *qualifiers, name = _text(declarator.child_by_field_name("declarator")).split("::")
    listed = declarator.child_by_field_name("parameters")
    parameters = [p for p in listed.named_children if p.type != "comment"] if listed else []
    return Function(
        scope="::".join(dict.fromkeys((*scope, *qualifiers))),
        name=name,
        returns=_type(node, marks),
        parameters=tuple(map(_parameter, parameters)),
        const=_is_const(declarator),
        has_body=node.type == "function_definition",
        out_of_line=bool(qualifiers),
        lines=_lines(node),
        template=node.parent is not None and node.parent.type == "template_declaration",
    )


def _parameter(node: Node) -> Parameter:
    marks, name = _unwrap(node.child_by_field_name("declarator"))
    default = _text(node.child_by_field_name("default_value")).removeprefix(_BRACED)
    return Parameter(_text(name), _type(node, marks), default or None)


def _unwrap(declarator: Node | None) -> tuple[str, Node | None]:
    """The `&` and `*` around a declarator, and what is inside them."""
    marks = ""
    while declarator and declarator.type.endswith(("reference_declarator", "pointer_declarator")):
        marks += _text(declarator.children[0])
        declarator = declarator.named_children[-1] if declarator.named_children else None
    return marks, declarator


def _type(node: Node, marks: str) -> str:
    const = "const " if _is_const(node) else ""
    return f"{const}{_text(node.child_by_field_name('type'))} {marks}".strip()


def _is_const(node: Node) -> bool:
    return any(child.type == "type_qualifier" and child.text == b"const" for child in node.children)


def _lines(node: Node) -> range:
    if node.parent and node.parent.type == "template_declaration":
        node = node.parent
    first = node
    while (above := first.prev_sibling) and above.type == "comment":
        before = above.prev_sibling
        trails_code = before is not None and before.end_point[0] == above.start_point[0]
        if trails_code or above.end_point[0] + 1 < first.start_point[0]:
            break
        first = above
    return range(first.start_point[0], node.end_point[0] + 1)


def _text(node: Node | None) -> str:
    return node.text.decode() if node and node.text else ""
