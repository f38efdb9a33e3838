"""An op's code, placed in the compat layer: its header, `Functions.h` and `TensorBody.h`."""

import re

from runners.compat.aten import Op
from runners.compat.author.code import Code
from runners.compat.cpp import functions
from runners.compat.emit.edits import with_include, without
from runners.compat.emit.style import formatted
from runners.compat.survey import belongs_to, is_exactly
from runners.compat.tree import Tree
from runners.machine import MachineError
from runners.protocol.paths import ADAPTERS, COMPAT, FUNCTIONS, STRING_VIEW, TENSOR_BODY, OpPaths
from templates import render

_HEADER_OF = {
    "compat::_PD_": "utils/op_adapters.h",
    "c10::string_view": "c10/util/string_view.h",
    "at::OptionalIntArrayRef": "c10/util/OptionalArrayRef.h",
}
_STANDARD_HEADER_OF = {"std::optional": "optional", "std::vector": "vector"}
_SUPPORT = {ADAPTERS: "op_adapters.h.j2", STRING_VIEW: "string_view.h.j2"}
# The accessors that close the class's public part, in 3.3.1 and in develop.
_ANCHOR = re.compile(r"(?m)^(?: *//.*\n)* *(?:const )?PaddleTensor&* _PD_GetInner\(")


def with_support(tree: Tree, year: int, needed_by: str | None = None) -> Tree:
    """Add the shared headers, or those that a text includes. Any that exist are left alone."""
    return tree.with_texts(
        {
            path: formatted(render(f"compat/paddle/{template}", year=year))
            for path, template in _SUPPORT.items()
            if path not in tree
            and (needed_by is None or path.removeprefix(f"{COMPAT}/") in needed_by)
        }
    )


def with_op(tree: Tree, op: Op, code: Code, year: int) -> Tree:
    header = _op_header(tree, op, code, year)
    texts = {
        OpPaths(op.name).header: header,
        FUNCTIONS: with_include(tree.text(FUNCTIONS), f"ATen/ops/{op.name}.h"),
        TENSOR_BODY: _tensor_body(tree.text(TENSOR_BODY), op),
    }
    return with_support(tree, year, header).with_texts(texts)


def _op_header(tree: Tree, op: Op, code: Code, year: int) -> str:
    names = dict.fromkeys(entry.name for entry in op.entries if not entry.method)
    torch_names = sorted(names) if _repeats_names_in_torch(tree) else []
    definitions = render("compat/paddle/definitions.j2", code=code, torch_names=torch_names)
    headers = sorted(["ATen/core/Tensor.h", *_needed(_HEADER_OF, definitions)])

    old = tree.text(OpPaths(op.name).header)
    ours = [f for f in functions(old) if belongs_to(op, f) or f.name == f"_PD_{op.name}"]
    if len(ours) < len(functions(old)) or "#define" in old:
        return _merged(without(old, ours), definitions, headers)
    first_year = re.search(r"Copyright \(c\) (\d{4})", old)
    text = render(
        "compat/paddle/op.h.j2",
        year=first_year[1] if first_year else year,
        headers=headers,
        standard_headers=_needed(_STANDARD_HEADER_OF, definitions),
        definitions=definitions,
    )
    return formatted(text)


def _merged(rest: str, definitions: str, headers: list[str]) -> str:
    """The header holds more than this op. That stays, after the definitions that it may call."""
    start = re.search(r"(?m)^namespace |\Z", rest)
    assert start
    text = f"{rest[: start.start()]}{formatted(definitions)}\n{rest[start.start() :]}"
    for header in headers:
        text = with_include(text, header)
    return text.rstrip() + "\n"


def _tensor_body(text: str, op: Op) -> str:
    methods = [entry for entry in op.entries if entry.method]
    old = [function for function in functions(text) if belongs_to(op, function)]
    right = {e: f for e in methods for f in old if is_exactly(e, f) and not f.has_body}
    text = without(text, (function for function in old if function not in right.values()))
    lacking = [entry for entry in methods if entry not in right]
    if not lacking:
        return text
    anchor = _ANCHOR.search(text)
    if not anchor:
        raise MachineError("TensorBody.h has no `_PD_GetInner`; its layout is new to opferry.")
    in_class = formatted(render("compat/paddle/declarations.j2", methods=lacking))
    declarations = "".join(in_class.splitlines(keepends=True)[1:-1])
    text = f"{text[: anchor.start()]}{declarations}\n{text[anchor.start() :]}"
    for header in _needed(_HEADER_OF, declarations):
        text = with_include(text, header)
    return text


def _needed(headers: dict[str, str], text: str) -> list[str]:
    return [header for name, header in headers.items() if name in text]


def _repeats_names_in_torch(tree: Tree) -> bool:
    """3.3.1's op headers end with `using` declarations in `torch`; develop's do not."""
    texts = [tree.files[path] for path in tree.under(f"{COMPAT}/ATen/ops")]
    return 2 * sum(b"namespace torch" in text for text in texts) > len(texts)
