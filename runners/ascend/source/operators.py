"""This module joins the installed torch's schemas with the kernels that the tree names."""

import difflib
from collections.abc import Collection
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

from torchgen.dest import compute_ufunc_cuda
from torchgen.model import (
    BackendIndex,
    BackendMetadata,
    DispatchKey,
    NativeFunction,
    NativeFunctionsGroup,
    UfuncInnerLoop,
    UfuncKey,
)

from runners.aten.native_functions import (
    Declaration,
    Group,
    installed_groups,
    installed_model,
    read_declarations,
)
from templates import render


@dataclass(frozen=True)
class Operator:
    name: str
    groups: tuple[Group, ...]
    backend: BackendIndex
    """This index holds the op's CUDA kernels."""
    composites: tuple[str, ...]
    """These functions serve every device."""

    @property
    def functions(self) -> list[NativeFunction]:
        return [function for group in self.groups for function in _functions(group)]

    @property
    def registered(self) -> list[NativeFunction]:
        """Return the overloads that CUDA registers. The others are written in terms of them."""
        return [
            function
            for group in self.groups
            for function in _functions(group)
            if self.backend.has_kernel(function)
            or (_structured(group) and self.backend.has_kernel(group))
        ]

    @property
    def entries(self) -> list[str]:
        return list(dict.fromkeys(kernel.kernel for kernel in self.backend.index.values()))


class Operators:
    def __init__(self, root: Path) -> None:
        self._declarations = {found.full_name: found for found in read_declarations(root)}

    @property
    def names(self) -> list[str]:
        return sorted(installed_groups())

    def nearest(self, name: str) -> tuple[str, ...]:
        return tuple(difflib.get_close_matches(name, installed_groups(), n=5))

    def declares(self, function: NativeFunction) -> bool:
        """Tell whether the tree has the same schema as the installed torch."""
        found = self._declaration(function)
        return found is not None and found.schema == str(function.func)

    def find(self, name: str) -> Operator | None:
        groups = groups_of(name)
        functions = (function for group in groups for function in _functions(group))
        declared = [(f, found) for f in functions if (found := self._declaration(f))]
        if not declared:
            return None
        installed = installed_model().backend_indices[DispatchKey.CUDA]
        kernels, composites = {}, list[str]()
        for function, declaration in declared:
            table = declaration.kernels
            composites += (kernel for key, kernel in table.items() if key.startswith("Composite"))
            kernel = table.get("CUDA")
            if not kernel and declaration.ufunc_loops:
                kernel = f"ufunc_{function.func.name.name}_CUDA"
            if kernel:
                known = installed.get_kernel(function)
                plain = BackendMetadata(kernel, function.structured, "at::native")
                kernels[function.func.name] = replace(known or plain, kernel=kernel)
        backend = replace(installed, index=kernels)
        return Operator(name, tuple(groups), backend, tuple(dict.fromkeys(composites)))

    @cached_property
    def ufunc_sources(self) -> dict[str, str]:
        """Generate the `.cu` file of each op that has a ufunc, as PyTorch's build does."""
        sources = {}
        for name, groups in installed_groups().items():
            for group in groups:
                if not isinstance(group, NativeFunctionsGroup):
                    continue
                if (found := self._declaration(group.out)) and found.ufunc_loops:
                    keys = {UfuncKey.parse(key): text for key, text in found.ufunc_loops.items()}
                    loops = {key: UfuncInnerLoop.parse(text, key) for key, text in keys.items()}
                    ours = replace(group, out=replace(group.out, ufunc_inner_loop=loops))
                    text = render("ascend/ufunc.cu.j2", name=name, body=compute_ufunc_cuda(ours))
                    sources[f"build/aten/src/ATen/UfuncCUDA_{name}.cu"] = text
        return sources

    def _declaration(self, function: NativeFunction) -> Declaration | None:
        return self._declarations.get(str(function.func.name))


def installed_operator(overloads: Collection[str]) -> Operator | None:
    """Return the op of the installed torch that has all these overloads, as if CUDA had them."""
    for name, groups in installed_groups().items():
        functions = {str(f.func.name): f for group in groups for f in _functions(group)}
        if overloads and functions.keys() >= set(overloads):
            kernels = {
                functions[overload].func.name: BackendMetadata(overload, False, "at::native")
                for overload in overloads
            }
            backend = replace(installed_model().backend_indices[DispatchKey.CUDA], index=kernels)
            return Operator(name, tuple(groups), backend, ())
    return None


def groups_of(name: str) -> list[Group]:
    return installed_groups().get(name, [])


def _functions(group: Group) -> list[NativeFunction]:
    return [group] if isinstance(group, NativeFunction) else list(group.functions())


def _structured(group: Group) -> bool:
    return isinstance(group, NativeFunctionsGroup) and group.structured
