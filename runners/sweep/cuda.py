"""The public ops that have CUDA code, and so could be ported to Ascend."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

from runners.machine import MachineError
from runners.protocol import CudaOp
from runners.sweep.schemas import SCHEMAS, Function, functions_in, wheel_functions
from runners.sweep.sources import Unreadable, read_source
from runners.sweep.syntax import declared_name, field, parse, text_of, walk

NATIVE = "aten/src/ATen/native"
VENDORS = ("cudnn_", "miopen_")
_BY_MACRO = re.compile(r"(?:TORCH_IMPL_FUNC|REGISTER_(?:CUDA_)?DISPATCH)\s*\(\s*(\w+)")


def cuda_ops(pytorch_root: Path | None) -> tuple[CudaOp, ...]:
    """Without a checkout there are only the wheel's schemas, which name no files."""
    functions, places = _checkout(pytorch_root) if pytorch_root else (wheel_functions(), {})
    by_op: dict[str, list[Function]] = defaultdict(list)
    for function in functions:
        # A view has no kernel, and a vendor's library has no source to port.
        if function.public and not function.is_view and not function.op.startswith(VENDORS):
            by_op[function.op].append(function)
    ops = []
    for op, forms in sorted(by_op.items()):
        names = {f"{op}_stub", f"ufunc/{op}", *(form.cuda_kernel or "" for form in forms)}
        files = sorted({file for name in names for file in places.get(name, ())})
        if files or any(form.cuda_kernel or form.ufunc for form in forms):
            tags = sorted({tag for form in forms for tag in form.tags})
            ops.append(CudaOp(name=f"at::{op}", tags=tuple(tags), files=tuple(files)))
    return tuple(ops)


def _checkout(root: Path) -> tuple[Sequence[Function], Mapping[str, set[str]]]:
    native = root / NATIVE
    if not (native / SCHEMAS).is_file():
        raise MachineError(f"{root} has no {NATIVE}/{SCHEMAS}; correct PYTORCH_ROOT or unset it.")
    places: dict[str, set[str]] = defaultdict(set)
    for file in (native / "ufunc").glob("*.h"):
        places[f"ufunc/{file.stem}"].add(f"ufunc/{file.name}")
    for file in (*native.glob("cuda/*.cu"), *native.glob("cuda/*.cpp")):
        try:
            for name in _defined(read_source(file)):
                places[name].add(f"cuda/{file.name}")
        except Unreadable as why:
            raise MachineError(f"Cannot read {file}: {why}") from None
    return functions_in((native / SCHEMAS).read_bytes()), places


def _defined(text: str) -> Iterator[str]:
    """Functions, structured kernels, and the dispatch stubs that the file registers."""
    lines = text.split("\n")
    for node in walk(parse(text)):
        if node.type == "function_definition":
            # Helpers on plain numbers have names such as `max` too.
            if any("Tensor" in text_of(field(node, part)) for part in ("type", "declarator")):
                yield from declared_name(field(node, "declarator"))[-1:]
        elif node.type.endswith("identifier") and text_of(node).startswith(("TORCH_", "REGISTER_")):
            # The grammar makes many things of a macro's call, so read on from its name.
            line = node.start_point[0]
            if match := _BY_MACRO.match(" ".join(lines[line : line + 2]).strip()):
                yield match[1]
