"""This module respells what extensions write and PyTorch's own kernels do not.

The translator then has one form of each thing to know.
"""

import re
from collections.abc import Collection, Iterator

from runners.ascend.rules import Rules
from runners.ascend.translate.doubles import fits_float
from runners.cpp.code import Code, Edit
from runners.cpp.functions import device_spans
from runners.cpp.spans import within
from runners.cpp.syntax import field, operator_of

DEVICE_TABLE = re.compile(
    r"(?m)^[ \t]*(?!\w*TORCH_LIBRARY)([A-Z]\w+)\(\s*(\w+)\s*,\s*(CUDA|PrivateUse1)\s*,"
)
"""With such a macro, a project gives one of its functions an implementation for a device."""
_DTYPES = {
    **{"UInt8": "Byte", "Int8": "Char", "Int16": "Short", "Int32": "Int", "Int64": "Long"},
    **{"Float16": "Half", "Float32": "Float", "Float64": "Double"},
}
_OLD = {
    r"(?:\.type\(\)|\.options\(\))(?=\.is_cuda\(\))": "",
    r"\.type\(\)\.scalarType\(\)": ".scalar_type()",
    r"(?<=\.)data(?=<[\w: ]+>\(\))": "data_ptr",
    r"(?<=\.)packed_accessor(?=\s*<)": "generic_packed_accessor",
    r"\bAT_CHECK\b": "TORCH_CHECK",
    r"\bTHCudaCheck\b": "C10_CUDA_CHECK",
    r"\.cuda\(\)": ".to(at::kCUDA)",
    # A null stream would not wait for the work that torch_npu has queued.
    r",\s*(?:0|NULL|nullptr)\s*(?=>>>\s*\()": "",
}
_STABLE_DEVICE = r"\b(?:torch::)?(?:headeronly|stable)::(?:DeviceType::|k)CUDA\b"
_DOUBLE_INSTANCE = re.compile(r"(?m)^[ \t]*template\s+[^<;{(][^;{]*?<double[,>][^;{]*;")


def respelled(code: Code, rules: Rules, own_names: Collection[str]) -> Code:
    """`own_names` are the project's own, though they look like those of CUDA's runtime."""
    edits = _torch(code), _stable(code), _cuda(code, rules, own_names), _literals(code)
    return code.edited([edit for each in edits for edit in each])


def _torch(code: Code) -> Iterator[Edit]:
    for pattern, text in _OLD.items():
        yield from (Edit(*match.span(), text) for match in re.finditer(pattern, code.bare))
    for name in code.names:
        opening = code.opening_after(name.end) if "DISPATCH" in name.spelled else None
        for start, end in code.arguments(opening)[:4] if opening is not None else ():
            if code.bare[start:end].endswith(".type()"):
                yield Edit(end - len("type()"), end, "scalar_type()")
            elif dtype := re.fullmatch(r"torch::k(\w+)", code.bare[start:end]):
                yield Edit(start, end, f"at::k{_DTYPES.get(dtype[1], dtype[1])}")
    for table in DEVICE_TABLE.finditer(code.bare):
        yield Edit(*table.span(3), "PrivateUse1")


def _stable(code: Code) -> Iterator[Edit]:
    """The stable ABI has its own names for the device, and no `is_privateuseone`."""
    for match in re.finditer(_STABLE_DEVICE, code.bare):
        yield Edit(*match.span(), "at::kCUDA")
    for call in code.nodes("call_expression") if "stable::" in code.bare else ():
        if asked := re.fullmatch(r"(?s)(.*)\.is_cuda\(\)", code.spelling(call)):
            yield Edit(call.start_byte, call.start_byte, "simt::on_npu(")
            yield Edit(call.start_byte + asked.end(1), call.end_byte, ")")


def _cuda(code: Code, rules: Rules, own_names: Collection[str]) -> Iterator[Edit]:
    for macro in code.macros:
        call = code.bare[slice(*macro.body)].strip()
        if macro.parameters is None and call in rules.warp_calls:
            yield Edit(*macro.body, f"(mask, ...) {call}(mask, __VA_ARGS__)")
    for name in code.names:
        if name.spelled in own_names:
            yield Edit(name.start, name.start + len("cuda"), "npu")
    # Every file of a port is C++, and a declaration inside such a block could not be traced.
    for linkage in re.finditer(r'\bextern\s*"C"[ \t]*(\s*\{)?', code.uncommented):
        yield Edit(*linkage.span(), "")
        if linkage[1]:
            yield Edit(end := code.closing(linkage.end() - 1), end + 1, "")
    # Variables have these names too.
    for node in code.nodes("type_identifier"):
        if code.spelling(node) in ("half", "half2", "nv_bfloat16", "nv_bfloat162"):
            yield Edit(node.start_byte, node.start_byte, "__")
    yield from (Edit(*match.span(), "") for match in _DOUBLE_INSTANCE.finditer(code.bare))


def _literals(code: Code) -> Iterator[Edit]:
    """In `rest = 1. - part` the double changes no result, if both variables are floats."""
    on_device = device_spans(code)
    for node in code.nodes("init_declarator", "assignment_expression"):
        target, value = node.named_children[0], node.named_children[-1]
        typed = "auto" not in code.spelling(field(node.parent, "type"))
        stored = typed if node.type == "init_declarator" else operator_of(node) == "="
        single = value.type == "binary_expression" and operator_of(value) in ("+", "-", "*", "/")
        if not (stored and single and within(node.start_byte, on_device)):
            continue
        for literal, other in (value.named_children[:2], value.named_children[1::-1]):
            names = [code.spelling(each) for each in (target, other)]
            if fits_float(text := code.spelling(literal)) and all(map(str.isidentifier, names)):
                types = ", ".join(f"decltype({name})" for name in names)
                yield Edit(*literal.byte_range, f"simt::literal<{types}>({text}f)")
