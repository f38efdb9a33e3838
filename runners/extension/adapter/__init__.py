"""This package lets a PyTorch extension's Python load on Paddle, after `paddle.enable_compat()`.

opferry copies it beside the extension as `opferry_adapter`. It adds to what `import torch` gives,
and imports nothing until Paddle is imported.
"""

import importlib.machinery
import runpy
import sys
from pathlib import Path
from typing import Any


def _install() -> None:
    from . import names

    names.install()


class _AfterPaddle:
    def find_spec(self, name: str, *_: object) -> importlib.machinery.ModuleSpec | None:
        spec = importlib.machinery.PathFinder.find_spec(name) if name == "paddle" else None
        if spec:
            loader: Any = spec.loader
            execute = loader.exec_module

            def exec_module(module: object) -> None:
                execute(module)
                _install()

            loader.exec_module = exec_module
        return spec


def run_next_sitecustomize(ours: str) -> None:
    """Run the `sitecustomize` that ours hides, if there is one."""
    folders = [Path(entry).resolve() for entry in sys.path]
    here = Path(ours).resolve().parent
    later = [str(folder) for folder in folders[folders.index(here) :] if folder != here]
    spec = importlib.machinery.PathFinder.find_spec("sitecustomize", later)
    if spec and spec.origin:
        runpy.run_path(spec.origin, run_name="sitecustomize")


if "paddle" in sys.modules:
    _install()
else:
    sys.meta_path.insert(0, _AfterPaddle())
