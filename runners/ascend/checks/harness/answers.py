"""`python -m harness answers ORDER OUT` writes the cases of each op, with the reference's answers.

The reference is a user's file, or the project's CPU build on the calls that its tests made.
"""

import base64
import importlib
import json
import random
import runpy
import sys
import traceback
import zlib
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from contextlib import suppress
from itertools import islice
from pathlib import Path
from typing import Any

import numpy as np
import torch

from .case import Case
from .stored import Call, flattened

MOST_CASES = 5_000
MOST_BYTES = 256 * 2**20
"""These two limits are for a reference file, none of whose cases is left out."""
MOST_RECORDED = 150
MOST_ALIKE = 2
MOST_RECORDED_BYTES = 2**20
"""These three are for one op's recorded calls. A gradient check makes hundreds that are alike."""
REFUSALS = (AssertionError, IndexError, RuntimeError, ValueError)


class BadReference(Exception):
    pass


def packed(value: Any) -> Any:
    if not torch.is_tensor(value):
        value = value.item() if isinstance(value, np.generic) else value
        if not isinstance(value, bool | int | float | str | None):
            raise BadReference(f"a value of the type {type(value).__name__} cannot be stored")
        return value
    flat = torch.empty(value.shape, dtype=value.dtype).copy_(value.detach()).flatten()
    data = base64.b64encode(zlib.compress(flat.view(torch.uint8).numpy().tobytes(), 1)).decode()
    return {"dtype": str(value.dtype).removeprefix("torch."), "shape": value.shape, "data": data}


def stored_call(op: str, form: str, args: Any, kwargs: dict[str, Any]) -> dict[str, Any]:
    """Ascend has no double, so a call in float64 is made in float32."""
    tensors, storages = dict[int, Any](), dict[Any, Any]()

    def encoded(value: Any) -> Any:
        if isinstance(value, list | tuple):
            return {"list" if isinstance(value, list) else "tuple": [*map(encoded, value)]}
        if isinstance(value, torch.dtype | torch.device):
            name = str(value).removeprefix("torch.").replace("float64", "float32")
            return {type(value).__name__: name}
        if not torch.is_tensor(value):
            return packed(value)
        key = value.untyped_storage()._cdata, value.dtype
        if key not in storages:
            flat = torch.empty(0, dtype=value.dtype).set_(value.untyped_storage())
            storages[key] = packed(flat.float() if flat.dtype == torch.float64 else flat)
        layout = [list(value.shape), value.stride(), value.storage_offset()]
        tensors.setdefault(id(value), {"storage": list(storages).index(key), "layout": layout})
        return {"tensor": list(tensors).index(id(value))}

    case: dict[str, Any] = {
        "args": [*map(encoded, args)],
        "kwargs": {name: encoded(value) for name, value in kwargs.items()},
    }
    case |= {"tensors": [*tensors.values()], "storages": [*storages.values()]}
    form += ", in float32" * any(dtype == torch.float64 for _, dtype in storages)
    made = Call(case, "cpu")
    shown = (
        [*map(made.decoded, case["args"])],
        {k: made.decoded(v) for k, v in case["kwargs"].items()},
    )
    return {"call": str(Case(form, op, *shown)), "form": form} | case


def outcome(case: Any, function: Any, seed: int = 0, wide: bool = False) -> tuple[Any, bool]:
    """Return the results and the changed arguments, and whether the results are only arguments."""
    call = Call(case, "cpu", wide=wide)
    torch.manual_seed(seed)
    results = call.run(function)
    answer = {f"result {number}": packed(result) for number, result in enumerate(results)}
    for number, tensor in enumerate(call.tensors):
        if (after := packed(tensor)) != packed(call.given(number)):
            answer[f"tensor argument {number}"] = after
    return answer, all(any(result is tensor for tensor in call.tensors) for result in results)


def answered(case: dict[str, Any], function: Any) -> dict[str, Any]:
    try:
        answer, in_place = outcome(case, function)
    except REFUSALS as error:
        return case | {"refused": f"{type(error).__name__}: {error}"[:300]}
    exact = None
    with suppress(Exception):
        wide = outcome(case, function, wide=True)[0].items()
        exact = {name: v for name, v in wide if isinstance(v, dict) and v["dtype"] == "float64"}
    return case | {"refused": None, "answer": answer, "exact": exact, "in_place": in_place}


def from_file(order: Any, left_out: Any) -> Iterator[tuple[str, Any]]:
    sys.path[:0] = order["path"]
    random.seed(0)
    np.random.seed(0)
    torch.manual_seed(0)
    names, size = runpy.run_path(order["reference"], run_name="reference"), 0
    if not callable(names.get("cases")):
        raise BadReference("it has no function `cases()`")
    # Each is stored at once, since the generator may change its tensors for the next case.
    calls: list[tuple[str, Any]] = []
    for given in islice(names["cases"](), MOST_CASES + 1):
        match given:
            case (str(name), list(args) | tuple(args)):
                op = name.replace("::", ".").rpartition(".")[2].strip()
            case _:
                raise BadReference("`cases()` must yield pairs such as `('scale', (x, 2.0))`")
        if not callable(names.get(op)):
            raise BadReference(f"`cases()` yields {name!r}, and it has no function of that name")
        size += sum(t.untyped_storage().nbytes() for t in flattened(args) if torch.is_tensor(t))
        if size > MOST_BYTES or len(calls) == MOST_CASES:
            raise BadReference(f"it may give {MOST_CASES} cases and {MOST_BYTES >> 20} MiB in all")
        calls.append((op, stored_call(op, "reference", args, {})))
    yield from ((op, answered(case, names[op])) for op, case in calls)


def from_recording(order: Any, left_out: Any) -> Iterator[tuple[str, Any]]:
    inside: Any = importlib.import_module("opferry_inside.replay")
    inside.load(order)
    for op, requests in order["calls"].items():
        alike, kept = Counter[str](), 0
        random.Random(0).shuffle(requests)  # the limit must not cut off the later tests
        for request in requests:
            with Path(inside.GIVEN, request["file"]).open("rb") as file:
                file.seek(request["offset"])
                frame = inside.read_frame(file)
            kind = json.dumps([frame.head[key] for key in ("positional", "keywords", "tensors")])
            alike[kind] += 1
            large = sum(map(len, frame.blobs)) > MOST_RECORDED_BYTES
            if alike[kind] > MOST_ALIKE or kept == MOST_RECORDED or large:
                left_out[op]["were past the limits"] += 1
                continue
            function = inside.function_of(frame.head["target"])
            case = _replayed(op, lambda f=frame: inside.Arguments(f, inside.Torch(), {}), function)
            if isinstance(case, str):
                left_out[op][case] += 1
            else:
                kept += 1
                yield op, case


def _replayed(op: str, arguments: Callable[..., Any], function: Any) -> dict[str, Any] | str:
    """Return the case, or why there is none."""
    try:
        given = arguments()
        case = answered(stored_call(op, "recorded", given.positional, given.keywords), function)
    except (BadReference, KeyError):
        return "have values that cannot be stored"
    if case["refused"]:
        return "fail on the CPU"  # CUDA's code has other checks
    repeats = all(outcome(case, function, seed)[0] == case["answer"] for seed in (1, 2, 3))
    return case if repeats else "are random"


def main() -> None:
    # `torch.empty` then holds the same bytes in each run.
    torch.use_deterministic_algorithms(True, warn_only=True)
    order, out = json.loads(Path(sys.argv[1]).read_bytes()), Path(sys.argv[2])
    cases, left_out = defaultdict[str, list[Any]](list), defaultdict[str, Counter[str]](Counter)
    error = None
    try:
        for op, case in (from_file if "reference" in order else from_recording)(order, left_out):
            cases[op].append(case)
    except Exception as raised:
        frames = traceback.extract_tb(raised.__traceback__)
        lines = [frame.lineno for frame in frames if frame.filename == order.get("reference")]
        kind = "" if isinstance(raised, BadReference) else f"{type(raised).__name__}: "
        error = f"{f'line {lines[-1]}: ' if lines else ''}{kind}{raised}"[:500]
    for number, own in enumerate(cases.values()):
        (out / f"{number}.json").write_text(json.dumps(own), encoding="utf-8")
    summary = {"ops": list(cases), "left_out": left_out, "error": error}
    (out / "summary.json").write_text(json.dumps(summary), encoding="utf-8")
