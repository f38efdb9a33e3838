"""ATen's ops and their C++ signatures, from torchgen."""

import ast
import difflib
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from typing import Literal

from torchgen.api import cpp
from torchgen.api.types import CppSignature, CppSignatureGroup
from torchgen.context import native_function_manager
from torchgen.gen import parse_native_yaml
from torchgen.model import Argument, NativeFunction, SchemaKind, Variant

Kind = Literal["functional", "inplace", "out"]


@dataclass(frozen=True)
class Parameter:
    """A C++ parameter, as libtorch spells it."""

    name: str
    type: str
    default: str | None = None

    @property
    def mutable(self) -> bool:
        return self.type == "at::Tensor &"


@dataclass(frozen=True)
class Entry:
    """A C++ function or method through which an op is called."""

    name: str
    returns: str
    parameters: tuple[Parameter, ...]
    method: bool = False

    def __hash__(self) -> int:  # once for each case, so the parameters are left out
        return hash((self.name, self.method, len(self.parameters)))

    @property
    def argument_names(self) -> tuple[str, ...]:
        return (("self",) if self.method else ()) + tuple(p.name for p in self.parameters)

    @property
    def mutated_names(self) -> tuple[str, ...]:
        if self.method and self.name.endswith("_"):
            return ("self",)
        return tuple(p.name for p in self.parameters if p.mutable)

    @property
    def qualified_name(self) -> str:
        return f"at::Tensor::{self.name}" if self.method else f"at::{self.name}"

    def __str__(self) -> str:
        types = (p.type.removeprefix("const ").removesuffix(" &") for p in self.parameters)
        return f"{self.qualified_name}({', '.join(short_type(t) for t in types)})"


@dataclass(frozen=True)
class Form:
    """One schema of an overload: functional, in-place or `out`."""

    schema: str
    kind: Kind
    function: Entry
    """The form as a plain function, which libtorch may or may not declare."""
    entries: tuple[Entry, ...]
    """What libtorch declares."""


@dataclass(frozen=True)
class Input:
    """An argument in the schema's terms."""

    name: str
    type: str
    required: bool
    default: object = None


@dataclass(frozen=True)
class Overload:
    """The forms that take the same inputs."""

    inputs: tuple[Input, ...]
    returns: tuple[str, ...]
    forms: tuple[Form, ...]
    tags: frozenset[str]
    is_view: bool

    @property
    def functional(self) -> Form:
        return self.forms[0]

    @property
    def pointwise(self) -> bool:
        return "pointwise" in self.tags

    @property
    def types(self) -> dict[str, str]:
        return {item.name: item.type for item in self.inputs}


@dataclass(frozen=True)
class Op:
    name: str
    overloads: tuple[Overload, ...]

    @property
    def api(self) -> str:
        return f"at::{self.name}"

    @property
    def forms(self) -> tuple[Form, ...]:
        return tuple(form for overload in self.overloads for form in overload.forms)

    @property
    def entries(self) -> tuple[Entry, ...]:
        return tuple(entry for form in self.forms for entry in form.entries)


def short_type(cpp: str) -> str:
    """A type or default without the namespaces and spaces that may be written either way."""
    for noise in ("::std::", "std::", "at::", "c10::"):
        cpp = cpp.replace(noise, "")
    return "".join(cpp.split())


def find_op(name: str) -> Op | None:
    """The public op with this name, in any letter case."""
    functions = _functions().get(name.lower())
    if not functions:
        return None
    groups: dict[str, list[NativeFunction]] = defaultdict(list)
    for function in functions:
        groups[str(function.func.signature())].append(function)
    return Op(functions[0].root_name, tuple(_overload(group) for group in groups.values()))


def nearest_names(name: str) -> tuple[str, ...]:
    close = difflib.get_close_matches(name.lower(), _functions(), n=5)
    return tuple(f"at::{_functions()[match][0].root_name}" for match in close)


@cache
def _functions() -> dict[str, list[NativeFunction]]:
    folder = files("torchgen") / "packaged/ATen/native"
    parsed = parse_native_yaml(str(folder / "native_functions.yaml"), str(folder / "tags.yaml"))
    public = defaultdict(list)
    for function in parsed.native_functions:
        name = function.func.name.name
        if not str(name).startswith("_") and "backward" not in name.base:
            public[function.root_name.lower()].append(function)
    return dict(public)


_KINDS: dict[SchemaKind, Kind] = {SchemaKind.inplace: "inplace", SchemaKind.out: "out"}


def _overload(group: list[NativeFunction]) -> Overload:
    group = sorted(group, key=lambda function: _KINDS.get(function.func.kind(), ""))
    first = group[0]
    return Overload(
        inputs=tuple(_input(argument) for argument in first.func.arguments.flat_non_out),
        returns=tuple(str(result.type) for result in first.func.returns),
        forms=tuple(_form(function) for function in group),
        tags=frozenset(first.tags),
        is_view=first.is_view_op,
    )


def _input(argument: Argument) -> Input:
    type_ = str(argument.type).replace("SymInt", "int")
    if argument.default is None:
        return Input(argument.name, type_, required=True)
    try:
        default = ast.literal_eval(argument.default)
    except ValueError:  # an enum member, such as `contiguous_format`
        default = argument.default
    return Input(argument.name, type_, required=False, default=default)


def _form(function: NativeFunction) -> Form:
    functions = list(_entries(function, method=False))
    entries = functions[:] if Variant.function in function.variants else []
    if Variant.method in function.variants:
        entries += _entries(function, method=True)
    kind = _KINDS.get(function.func.kind(), "functional")
    return Form(str(function.func), kind, functions[0], tuple(entries))


def _entries(function: NativeFunction, *, method: bool) -> Iterator[Entry]:
    with native_function_manager(function):
        group = CppSignatureGroup.from_native_function(function, method=method)
        entries = [_entry(signature, method) for signature in group.signatures(symint=False)]
    yield from entries


def _entry(signature: CppSignature, method: bool) -> Entry:
    parameters = tuple(Parameter(b.name, b.type, b.default) for b in signature.arguments())
    returns = cpp.returns_type(signature.func.returns).cpp_type()
    return Entry(signature.name(), returns, parameters, method)
