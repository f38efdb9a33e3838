"""Where one source file mentions libtorch. Comments and strings mention nothing."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace

from tree_sitter import Node

from runners.protocol import NameKind
from runners.sweep.syntax import Name, field, name_of, parse, text_of, walk
from runners.sweep.tensors import ROOTS, Kind, Tensors

HEADER_FOLDERS = ("ATen/", "c10/", "torch/", "TH/", "THC/", "caffe2/")
MACRO = re.compile(r"(?:AT|TORCH|C10|THC)_[A-Z0-9_]+")
_DECLARATIONS = frozenset(
    {"declaration", "field_declaration", "function_definition", "for_range_loop"}
    | {"parameter_declaration", "optional_parameter_declaration"}
)
_PASTED = re.compile(r"(?<![\w:])[\w:]+(?:\s*##\s*\w+)+")
_NAMES = ("qualified_identifier", "nested_namespace_specifier")
_OPERATORS = frozenset({*"+-*/%&|^<>~", "==", "!=", "<=", ">=", "+=", "-=", "*=", "/=", "&=", "|="})


@dataclass(frozen=True)
class Mention:
    kind: NameKind
    name: Name
    line: int
    certain: bool = True
    """False for a method of something that may not be a tensor."""


def mentions(root: Node, results: dict[str, Kind], *, with_cute: bool) -> Iterator[Mention]:
    """CUTLASS's `cute` has a `Tensor` too. Beside it, ours is bare only where a file says so."""
    usings = (node for node in walk(root) if node.type == "using_declaration")
    imported = (name_of(node.named_children[-1]) for node in usings)
    ours = not with_cute or any(
        n[:1] and n[0] in ROOTS and n[1:] in ((), ("Tensor",)) for n in imported
    )
    return _in(root, Tensors(results, () if ours else ("Tensor",)))


def _in(root: Node, tensors: Tensors) -> Iterator[Mention]:
    for node in walk(root):
        tensors.reach(node)
        if node.type in _DECLARATIONS:
            tensors.declare(node)
        elif node.type in ("preproc_def", "preproc_function_def"):
            yield from _in_macro(node, tensors)
        elif mention := _mention(node, tensors):
            yield mention


def _in_macro(definition: Node, tensors: Tensors) -> Iterator[Mention]:
    """To the grammar a macro's body is plain text, so it is parsed again, as a function's."""
    if body := field(definition, "value"):
        inside = tensors.without(field(definition, "parameters"))
        code = re.sub(r"\\[ \t]*\n", "\n", text_of(body))
        code = _PASTED.sub(lambda paste: "pasted" + "\n" * paste[0].count("\n"), code)
        code = code.replace("#", " ")
        for mention in _in(parse(f"void body() {{ {code}\n; }}"), inside):
            yield replace(mention, line=mention.line + body.start_point[0])


def _mention(node: Node, tensors: Tensors) -> Mention | None:
    line = node.start_point[0] + 1
    match node.type:
        case "preproc_include":
            path = text_of(field(node, "path")).strip('<>" ').replace("\\", "/")
            return Mention("header", (path,), line) if path.startswith(HEADER_FOLDERS) else None
        case "identifier" | "type_identifier" if MACRO.fullmatch(text_of(node)):
            return None if _is_only_tested(node) else Mention("macro", (text_of(node),), line)
        case kind if kind in _NAMES and node.parent and node.parent.type not in _NAMES:
            name = name_of(node)
            ours = name[1:] and name[0] in ROOTS and all(map(str.isidentifier, name))
            return Mention(_kind_of_name(node), name, line) if ours else None
        case "call_expression":
            return _method(field(node, "function"), tensors)
        case "binary_expression" | "unary_expression" | "assignment_expression":
            operator = text_of(field(node, "operator"))
            operands = node.named_children[: 1 if node.type == "assignment_expression" else None]
            if operator in _OPERATORS and Kind.TENSOR in map(tensors.kind, operands):
                return Mention("operator", (f"operator{operator}",), line)
    return None


def _method(member: Node | None, tensors: Tensors) -> Mention | None:
    name = field(member, "field")
    if member is None or name is None or member.type != "field_expression":
        return None
    receiver = tensors.receiver(member)
    if receiver not in (Kind.TENSOR, Kind.UNKNOWN):
        return None
    return Mention("method", name_of(name)[-1:], name.start_point[0] + 1, receiver is Kind.TENSOR)


def _is_only_tested(macro: Node) -> bool:
    """`#ifdef` compiles whether or not the macro exists."""
    return macro.parent is not None and macro.parent.type in ("preproc_ifdef", "preproc_defined")


def _kind_of_name(node: Node) -> NameKind:
    assert node.parent
    if any(sibling.type == "namespace" for sibling in node.parent.children):
        return "namespace"
    while node.type == "qualified_identifier" and (last := field(node, "name")):
        node = last
    return "type" if node.type in ("type_identifier", "template_type") else "name"
