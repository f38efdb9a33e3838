"""C++ and CUDA syntax trees, from tree-sitter."""

import re
from collections.abc import Iterator

import tree_sitter_cpp
from tree_sitter import Language, Node, Parser

Name = tuple[str, ...]
"""A qualified name's parts, such as `("at", "Tensor")`."""

_LANGUAGE = Language(tree_sitter_cpp.language())
_QUALIFIERS = re.compile(
    r"\b__(?:global|device|host|shared|constant|forceinline|noinline|restrict|grid_constant)__\b"
    # Export macros, such as TORCH_API, where they stand before a declaration.
    r"|(?<!define )\b(?:[A-Z][A-Z0-9_]{0,40}_API|C10_HOST_DEVICE)(?=[ \t]+[\w:])"
)
_LAUNCH = re.compile(r"<<<([^;\"<]{0,2000}(?:<[^;\"<]{1,200}){0,20}?)>>>(?=[\s\\]*\()")
_TEMPLATES = ("template_type", "template_function", "template_method")


def parse(text: str) -> Node:
    """What the grammar lacks of CUDA is rewritten first. Every line keeps its number."""
    text = _LAUNCH.sub(r"(\1)", _QUALIFIERS.sub("", text))
    return Parser(_LANGUAGE).parse(text.encode()).root_node


def text_of(node: Node | None) -> str:
    return node.text.decode() if node and node.text else ""


def field(node: Node | None, name: str) -> Node | None:
    return node.child_by_field_name(name) if node else None


def walk(root: Node) -> Iterator[Node]:
    """Named nodes in the order of the source, without those that `#if 0` turns off."""
    stack = [root]
    while stack:
        node = stack.pop()
        yield node
        stack += reversed(live_children(node))


def live_children(node: Node) -> list[Node]:
    if node.type == "preproc_if" and text_of(field(node, "condition")) == "0":
        return [other] if (other := field(node, "alternative")) else []
    return node.named_children


def name_of(node: Node | None) -> Name:
    """The parts of a name that may be qualified, without template arguments."""
    parts: list[str] = []
    while node and node.type == "qualified_identifier":
        parts += name_of(field(node, "scope"))
        # After an unknown macro, the grammar joins a return type to its function's name.
        if any(child.is_missing or child.is_error for child in node.children):
            return tuple(parts)
        node = field(node, "name")
    if node is None:
        return tuple(parts)
    if node.type == "nested_namespace_specifier":
        return tuple(re.findall(r"\w+", text_of(node)))
    if node.type in ("dependent_name", "pointer_type_declarator") and node.named_children:
        return (*parts, *name_of(node.named_children[0]))
    last = field(node, "name") if node.type in _TEMPLATES else node
    return (*parts, "".join(text_of(last).split()))


def declared_name(declarator: Node | None) -> Name:
    """The name inside a declarator's pointers, references, parameters and initialiser."""
    while declarator and declarator.type.endswith("_declarator"):
        inner = field(declarator, "declarator")
        if declarator.type == "structured_binding_declarator" or not declarator.named_children:
            return ()
        declarator = inner or declarator.named_children[-1]
    return name_of(declarator)
