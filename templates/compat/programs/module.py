"""Runs the cases of an extension module, and reports them as `cases.h` does.

usage: module.py torch|paddle LIBRARY PROGRAM CASE...
"""

import importlib
import json
import os
import runpy
import signal
import sys
from pathlib import Path
from typing import Any


def record(*fields: object) -> None:
    print(f"\n@@{json.dumps([str(field) for field in fields])}", flush=True)


def text(value: Any) -> str:
    if hasattr(value, "dtype") and hasattr(value, "tolist"):
        return f"{text(value.dtype)}{text(list(value.shape))} {text(value.tolist())}"
    if isinstance(value, list | tuple):
        return f"[{','.join(map(text, value))}]"
    if isinstance(value, dict):
        return text(sorted(value.items()))
    if isinstance(value, float):
        return f"{value:.6g}"
    if isinstance(value, sys.modules["torch"].dtype):
        return str(value).rpartition(".")[2].lower()
    return repr(value)


def show(value: Any) -> None:
    line = sys._getframe(1).f_lineno
    try:
        record("shows", line, text(value() if callable(value) else value))
    except Exception as error:
        record("throws", line, f"{type(error).__name__}: {error}")


def main(framework: str, library: str, program: str, *names: str) -> None:
    if framework == "paddle":
        importlib.import_module("paddle").enable_compat()
    importlib.import_module("torch")
    folder = Path(library).parent
    sys.path.insert(0, str(folder))
    cases = runpy.run_path(str(folder / "cases.py"), {"show": show, "LIBRARY": library})
    for name in names:
        record("case", program, name)
        if not (child := os.fork()):
            signal.alarm(120)
            os.dup2(1, 2)
            try:
                cases[name]()
                record("done")
            except Exception as error:
                record("escapes", f"{type(error).__name__}: {error}")
            os._exit(0)
        record("ends", os.waitpid(child, 0)[1])
    os._exit(0)


if __name__ == "__main__":
    main(*sys.argv[1:])
