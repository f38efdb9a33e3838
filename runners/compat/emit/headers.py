"""Ops' code, placed in the compat layer: their headers, `Functions.h` and `TensorBody.h`."""

import re
from collections.abc import Collection, Mapping

from runners.compat.aten import Op
from runners.compat.author.code import Code
from runners.compat.author.proposals import needs_of
from runners.compat.cpp import functions
from runners.compat.emit.definitions import definitions
from runners.compat.emit.edits import with_include, without
from runners.compat.emit.style import formatted, formatted_all
from runners.compat.emit.support import headers_for, standard_headers_for, with_support
from runners.compat.survey import belongs_to, is_exactly
from runners.compat.tree import Tree
from runners.machine import MachineError
from runners.protocol.paths import COMPAT, FUNCTIONS, TENSOR_BODY, OpPaths
from templates import render

# The accessors that close the class's public part, in 3.3.1 and in develop.
_ANCHOR = re.compile(r"(?m)^(?: *//.*\n)* *(?:const )?PaddleTensor&* _PD_GetInner\(")


def includes(op: Op, code: Code, tree: Tree, coming: Collection[Op] = ()) -> list[str]:
    """The compat headers that the op's own must include. `coming` ops are about to get theirs."""
    signatures = " ".join(p.type for entry in op.entries for p in entry.parameters)
    others = (need for need in needs_of(op, code) if need in coming or _path(need) in tree)
    called = (_path(need).removeprefix(f"{COMPAT}/") for need in others)
    return sorted({"ATen/core/Tensor.h", *called, *headers_for(f"{signatures} {code.text}", tree)})


def with_ops(tree: Tree, codes: Mapping[Op, Code], year: int) -> Tree:
    if not codes:
        return tree
    in_torch = _repeats_names_in_torch(tree)
    needed = {op: includes(op, code, tree, codes) for op, code in codes.items()}
    drafts = [_Header(tree, op, code, needed[op], year, in_torch) for op, code in codes.items()]
    texts = {
        _path(draft.op): draft.whole(part)
        for draft, part in zip(drafts, formatted_all([d.new_part for d in drafts]), strict=True)
    }
    listing = tree.text(FUNCTIONS)
    for op in codes:
        listing = with_include(listing, f"ATen/ops/{op.name}.h")
    texts |= {FUNCTIONS: listing, TENSOR_BODY: _tensor_body(tree, codes)}
    every = [header for headers in needed.values() for header in headers]
    return with_support(tree, every, year).with_texts(texts)


def _path(op: Op) -> str:
    return OpPaths(op.name).header


class _Header:
    """An op's header. Whatever else an existing one holds stays, after the new definitions."""

    def __init__(
        self, tree: Tree, op: Op, code: Code, headers: list[str], year: int, in_torch: bool
    ) -> None:
        self.op = op
        old = tree.text(_path(op))
        helpers = {function.name for function in functions(code.helper)}
        ours = [
            f
            for f in functions(old)
            if belongs_to(op, f) or (f.scope == "at::detail" and f.name in helpers)
        ]
        shared = len(ours) < len(functions(old)) or "#define" in old
        self._rest = without(old, ours) if shared else ""
        # What stays may have relied on being included after something else.
        self._headers = [*headers, *headers_for(self._rest, tree)]
        names = {entry.name for entry in op.entries if not entry.method and in_torch}
        self.new_part = render(
            "compat/paddle/definitions.j2",
            helper=code.helper.strip(),
            definitions=definitions(op, code),
            torch_names=sorted(name for name in names if f"using at::{name};" not in self._rest),
        )
        if not shared:
            first_year = re.search(r"Copyright \(c\) (\d{4})", old)
            self.new_part = render(
                "compat/paddle/op.h.j2",
                year=first_year[1] if first_year else year,
                headers=headers,
                standard_headers=standard_headers_for(self.new_part),
                definitions=self.new_part,
            )

    def whole(self, formatted_part: str) -> str:
        rest = self._rest
        if not rest:
            return formatted_part
        start = re.search(r"(?m)^namespace |\Z", rest)
        assert start
        text = f"{rest[: start.start()]}{formatted_part}\n{rest[start.start() :]}"
        for header in self._headers:
            text = with_include(text, header)
        return text.rstrip() + "\n"


def _tensor_body(tree: Tree, codes: Mapping[Op, Code]) -> str:
    text = tree.text(TENSOR_BODY)
    stale, groups = [], []
    for op, code in codes.items():
        methods = [entry for entry in op.entries if entry.method]
        names = {entry.name for entry in op.entries}
        named = [function for function in functions(text) if function.name in names]
        old = [function for function in named if belongs_to(op, function)]
        right = {e: f for e in methods for f in old if is_exactly(e, f) and not f.has_body}
        stale += [function for function in old if function not in right.values()]
        lacking = [entry for entry in methods if entry not in right]
        members = "" if any(function.template for function in named) else code.members
        groups += [(lacking, members)] if lacking or members else []
    text = without(text, stale)
    if not groups:
        return text
    anchor = _ANCHOR.search(text)
    if not anchor:
        raise MachineError("TensorBody.h has no `_PD_GetInner`; its layout is new to opferry.")
    in_class = formatted(render("compat/paddle/declarations.j2", groups=groups))
    declarations = "".join(in_class.splitlines(keepends=True)[1:-1])
    text = f"{text[: anchor.start()]}{declarations}\n{text[anchor.start() :]}"
    for header in headers_for(declarations, tree):
        text = text if f"{COMPAT}/{header}" == TENSOR_BODY else with_include(text, header)
    return text


def _repeats_names_in_torch(tree: Tree) -> bool:
    """3.3.1's op headers end with `using` declarations in `torch`; develop's do not."""
    texts = [tree.files[path] for path in tree.under(f"{COMPAT}/ATen/ops")]
    return 2 * sum(b"namespace torch" in text for text in texts) > len(texts)
