"""Make the recorded calls again on torch or on Paddle, and write down their outcomes."""

import ctypes
import importlib
import importlib.util
import json
import mmap
import os
import signal
import sys
import time
import traceback
from collections.abc import Callable
from typing import Any, BinaryIO

import numpy as np

from .arguments import Arguments, attribute, in_double, inner_values
from .frames import Frame, Json, read_frame
from .outcome import Outcome
from .places import GIVEN, OUT, SITE
from .tensors import Paddle, Torch

CALL_SECONDS = 300
DRAW_SECONDS = 30
ALL_DRAWS_SECONDS = 600
MOST_CRASHES = 100
M_PERTURB = -6
"""With this option, glibc fills new memory with a chosen byte."""

libc = ctypes.CDLL(None)


def described(error: BaseException) -> str:
    return f"{type(error).__name__}: {' '.join(str(error).split())[:400]}"


def load(order: Json) -> dict[str, str | None]:
    """Import the project, and return the error of each name. Load its libraries in any case."""
    errors: dict[str, str | None] = {}
    for name in order["imports"]:
        try:
            errors[name] = None
            importlib.import_module(name)
        except (Exception, SystemExit) as error:
            errors[name] = described(error)
    for library, module in order["libraries"]:
        try:
            if module is None:
                importlib.import_module("torch").ops.load_library(str(SITE / library))
            elif module not in sys.modules:
                spec = importlib.util.spec_from_file_location(module, SITE / library)
                assert spec and spec.loader
                sys.modules[module] = importlib.util.module_from_spec(spec)
                spec.loader.exec_module(sys.modules[module])
        except Exception as error:
            errors.setdefault(module or library, described(error))
    return errors


def function_of(target: Json) -> Callable[..., Any]:
    kind, *names = target
    match kind:
        case "op":
            path = ".".join(filter(None, ("ops", *names[0].split("::"), names[1])))
            function: Callable[..., Any] = attribute("torch", path)
        case "class":
            function = attribute("torch", ".".join(("classes", *names)))
        case "method":
            return lambda instance, /, *a, **k: getattr(instance, names[0])(*a, **k)
        case "get":
            return lambda instance: getattr(instance, names[0])
        case "set":
            return lambda instance, value: setattr(instance, names[0], value)
        case _:
            function = attribute(*names)
    return function


class Replayer:
    def __init__(self, framework: Torch) -> None:
        self._framework = framework
        self._objects: dict[str, object] = {}
        self._drawing_ends = time.monotonic() + ALL_DRAWS_SECONDS

    def answer(self, request: Json, call: Frame) -> Frame:
        libc.mallopt(M_PERTURB, request.get("fill", 0))
        try:
            if "draws" in request:
                return self._draws(call, request["draws"])
            if "double" in request:
                noise = np.random.default_rng(request["double"]) if request["double"] else None
                call = in_double(call, noise)
            self._seed(0)
            state = self._framework.random_state()
            outcome, error = self._run(call)
            return outcome.frame(error=error, drew=state != self._framework.random_state())
        except Exception as error:
            return Frame({"unable": described(error)})

    def _seed(self, seed: int) -> None:
        libc.srand(seed + 1)
        libc.srand48(seed + 1)
        self._framework.seed(seed)

    def _run(self, call: Frame) -> tuple[Outcome, str | None]:
        arguments = Arguments(call, self._framework, self._objects)
        outcome = Outcome(self._framework, arguments)
        with self._framework.module.set_grad_enabled(call.head["grad_mode"]):
            try:
                function = function_of(call.head["target"])
                result = function(*arguments.positional, **arguments.keywords)
            except Exception as error:
                return outcome, described(error)
        for place, value in enumerate(inner_values(result)):
            if name := call.head.get("objects", {}).get(str(place)):
                self._objects[name] = value
        outcome.add("the result", result)
        outcome.add_changes()
        try:
            if call.head["grad_mode"]:
                outcome.add_gradients(result)
        except Exception as error:
            outcome.parts["the backward pass"] = {"error": described(error)}
        return outcome, None

    def _draws(self, call: Frame, count: int) -> Frame:
        """Return a table with a row for each draw, which is short if the call is too slow."""
        rows: list[dict[str, float]] = []
        end = min(time.monotonic() + DRAW_SECONDS, self._drawing_ends)
        self._seed(0)
        while len(rows) < count and time.monotonic() < end:
            outcome, error = self._run(call)
            threw = error or outcome.parts.pop("the backward pass", None)
            rows.append(outcome.statistics() | {"whether it throws": float(bool(threw))})
        labels = list(dict.fromkeys(label for row in rows for label in row))
        table = np.array([[row.get(label, np.inf) for label in labels] for row in rows], np.float64)
        return Frame({"labels": labels, "rows": len(rows)}, [table.tobytes()])


def serve(framework: Torch, requests: list[Json], out: BinaryIO) -> None:
    """Answer in a child process, so that a crash is the outcome of one call alone."""
    shared = memoryview(mmap.mmap(-1, 8)).cast("q")
    for _ in range(MOST_CRASHES):
        if not (child := os.fork()):
            try:
                _answer_from(framework, requests, shared, out)
            except BaseException:
                traceback.print_exc()
            os._exit(0)
        status = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
        if shared[0] < len(requests):
            cause = signal.strsignal(-status) if status < 0 else f"exit status {status}"
            slow = status == -signal.SIGALRM
            out.write(Frame({"crash": f"over {CALL_SECONDS} s" if slow else cause}).encoded())
            out.flush()
            shared[0] += 1
        if shared[0] >= len(requests):
            return


def _answer_from(framework: Torch, requests: list[Json], place: Any, out: BinaryIO) -> None:
    replayer = Replayer(framework)
    while place[0] < len(requests):
        request = requests[place[0]]
        with (GIVEN / request["file"]).open("rb") as file:
            file.seek(request["offset"])
            call = read_frame(file)
        assert call
        signal.alarm(CALL_SECONDS)
        out.write(replayer.answer(request, call).encoded())
        out.flush()
        place[0] += 1


def main() -> None:
    order = json.loads((OUT / "order.json").read_text())
    framework = Paddle() if order["framework"] == "paddle" else Torch()
    (OUT / "imports.json").write_text(json.dumps(load(order)))
    with (OUT / "outcomes").open("ab") as out:
        serve(framework, order["requests"], out)
    os._exit(0)


if __name__ == "__main__":
    main()
