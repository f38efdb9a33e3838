"""Turning a family and a set of adaptations into C++."""

import itertools
from collections.abc import Iterator
from dataclasses import replace

from runners.compat.aten import Form, Op, Overload, Parameter
from runners.compat.author.adaptations import NOTES
from runners.compat.author.code import Code
from runners.compat.author.families import Family
from runners.compat.cpp import Function
from templates import render

_NEUTRAL = {"keepdim": "/*keepdim=*/false", "alpha": "/*alpha=*/1"}
_OUT_TYPES = ("castable", "exact", "copied", "computes")
"""How `out` is treated: any dtype that the result can be cast to; the result's dtype; that, and
contiguous when resized; or as the dtype to compute in."""
_OPERAND = "const compat::_PD_Operand &"


def functional_candidates(op: Op, kernel: Function, family: Family) -> Iterator[Code]:
    """Code for the functional forms. One holds the logic, and the others forward to it."""
    widest = max((o.functional for o in op.overloads), key=lambda f: len(f.function.parameters))
    parameters = widest.function.parameters
    # A number promotes unlike any tensor, so the two kinds of overload share a helper.
    shared = any(overload.types.get("other") == "Scalar" for overload in op.overloads)
    target = f"detail::_PD_{op.name}" if shared else f"at::{op.name}"
    forwards = {o.functional: _forward(target, parameters, o) for o in op.overloads}
    implied = tuple(p.name for p in parameters if p.name in ("alpha", "rounding_mode"))
    for chosen in family.combinations():
        names = chosen + implied
        logic = render(
            f"compat/families/{family.template}.j2",
            op=op.name,
            kernel=kernel.name,
            kernel_parameters=[p.name for p in kernel.parameters],
            takes={p.name: p.type for p in parameters},
            use=names,
        )
        code = Code(f"rules ({family.name})", forwards, notes=tuple(NOTES[n] for n in names))
        if shared:
            operands = [replace(p, type=_OPERAND) if p.name == "other" else p for p in parameters]
            helper = render(
                "compat/families/helper.j2", op=op.name, parameters=operands, body=logic
            )
            yield replace(code, helper=helper)
        else:
            others = {form: body for form, body in forwards.items() if form is not widest}
            yield replace(code, bodies={widest: logic, **others})


def store_candidates(op: Op, code: Code) -> Iterator[Code]:
    """`code` with its in-place and `out` forms, once for each way of storing."""
    for out_type, overlap in itertools.product(_OUT_TYPES, (False, True)):
        stores = {
            form: _store(op, overload, form, out_type, overlap)
            for overload in op.overloads
            for form in overload.forms[1:]
        }
        yield replace(code, bodies={**code.bodies, **stores}, notes=(*code.notes, NOTES["stores"]))


def _forward(target: str, parameters: tuple[Parameter, ...], overload: Overload) -> str:
    arguments = (
        p.name if p.name in overload.types else _NEUTRAL.get(p.name, f"/*{p.name}=*/::std::nullopt")
        for p in parameters
    )
    return f"return {target}({', '.join(arguments)});"


def _store(op: Op, overload: Overload, form: Form, out_type: str, overlap: bool) -> str:
    target = form.function.mutated_names[0]
    return render(
        "compat/families/store.j2",
        op=op.name,
        kind=form.kind,
        target=target,
        arguments=list(overload.types),
        tensors=[n for n, type_ in overload.types.items() if type_ == "Tensor" and n != target],
        out_type=out_type,
        overlap=overlap,
    )
