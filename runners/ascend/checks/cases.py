"""This module records how OpInfo's samples call an op at the dispatcher, also backwards."""

import threading
import warnings
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

import torch
from torch.testing._internal import common_methods_invocations as tables
from torch.utils._pytree import tree_leaves
from torchgen.model import NativeFunctionsGroup

from runners.ascend.checks.harness.case import OWN, copied_to
from runners.ascend.checks.own_calls import own_calls
from runners.ascend.checks.samples import CODE, callers, dtypes_of, overload_of, play, portable
from runners.ascend.source.operators import Operator
from runners.aten.opinfo import names_of, seeded
from runners.host.cache import Cache, digest

_MOST_INDIRECT = 3
"""An op that has no OpInfo of its own borrows at most this many."""
_LOCK = threading.Lock()  # torch has one random generator
_CODE = Path(__file__).read_bytes() + Path(__file__).with_stem("own_calls").read_bytes() + CODE
_INFOS = (
    *tables.op_db,
    *tables.foreach_unary_op_db,
    *tables.foreach_binary_op_db,
    *tables.foreach_pointwise_op_db,
    *tables.foreach_reduce_op_db,
    *tables.foreach_other_op_db,
)
_LISTED = 6
"""A sample of a foreach op has this many tensors. The harness makes longer lists of them."""


def cases_file(operator: Operator, cache: Cache) -> Path | None:
    """Return the file of cases for the harness, or `None` if no sample reaches the op."""
    overloads = sorted(str(function.func.name) for function in operator.functions)
    registered = [str(function.func.name) for function in operator.registered]

    def record(folder: Path) -> None:
        with _LOCK, warnings.catch_warnings(action="ignore"):
            calls = [{"form": OWN, **call} for call in own_calls(operator.name)]
            calls = calls or _calls(operator.name, set(overloads), cache)
        if calls:
            forms = dict(
                map(_forms, (g for g in operator.groups if isinstance(g, NativeFunctionsGroup)))
            )
            torch.save(
                {"calls": calls, "forms": forms, "registered": registered}, folder / "cases.pt"
            )

    key = digest(_CODE, torch.__version__, *overloads, "", *registered)
    path = cache.folder("port-cases", key, record) / "cases.pt"
    return path if path.exists() else None


def _forms(group: NativeFunctionsGroup) -> tuple[str, dict[str, Any]]:
    return str(group.functional.func.name), {
        "out": str(group.out.func.name),
        "outs": [argument.name for argument in group.out.func.arguments.out],
        "inplace": group.inplace and str(group.inplace.func.name),
    }


def _calls(name: str, overloads: set[str], cache: Cache) -> list[dict[str, Any]]:
    torch.set_num_threads(1)
    own = [n for n, info in enumerate(_INFOS) if name.removesuffix("_backward") in names_of(info)]
    calls = _recorded([(number, "backward" in name) for number in own], overloads)
    if not calls:
        reaching = callers(cache)
        others = sorted(
            {user for name in overloads for user in reaching.get(name, ())},
            key=lambda user: user[::-1],
        )
        calls = _recorded(others[:_MOST_INDIRECT], overloads)
    return calls


def _recorded(users: list[tuple[int, bool]], overloads: set[str]) -> list[dict[str, Any]]:
    calls: list[dict[str, Any]] = []

    def note(func: Any, args: Any, kwargs: Any) -> None:
        leaves = tree_leaves((args, kwargs))
        placed = any(isinstance(leaf, torch.Tensor | torch.device) for leaf in leaves)
        if (overload := overload_of(func)) in overloads and placed and all(map(portable, leaves)):
            (args, kwargs), _ = copied_to((args, kwargs), "cpu")
            calls.append({"overload": overload, "args": args, "kwargs": kwargs})

    for number, backward in users:
        info = _INFOS[number]
        for dtype in dtypes_of(info, backward):
            torch.manual_seed(0)
            for sample in _samples(info, dtype, backward):
                play(info, sample, backward, note)
        for error in info.error_inputs("cpu") if info.error_inputs_func and not backward else ():
            play(info, error.sample_input, False, note)
    return calls


def _samples(info: Any, dtype: Any, backward: bool) -> Iterator[Any]:
    """Yield the reference inputs. Some cannot be made for a dtype that only CUDA has."""
    lists = {"num_input_tensors": [_LISTED]} if info.name.startswith("_foreach_") else {}
    with suppress(NotImplementedError):
        draw = info.reference_inputs_func or info.sample_inputs_func
        yield from seeded(draw(info, "cpu", dtype, backward, **lists))
