"""Each Python process of a test run starts here, whatever command has started it."""

import importlib
import importlib.abc
import importlib.machinery
import importlib.util
import os
import random
import sys
import types
from collections.abc import Callable
from typing import Any


class _Absent(types.ModuleType):
    """This stands for a package that cannot be installed, so that the other tests in a file run."""

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_"):
            raise AttributeError(name)
        return _Absent(f"{self.__name__}.{name}")

    def __call__(self, *positional: Any, **keywords: Any) -> None:
        raise ModuleNotFoundError(f"{self.__name__.partition('.')[0]} is not installed")

    def __mro_entries__(self, bases: object) -> tuple[type]:
        return (object,)


class _AbsentFinder(importlib.abc.Loader):
    def find_spec(self, name: str, *_: object) -> importlib.machinery.ModuleSpec | None:
        absent = name.partition(".")[0] in os.environ.get("OPFERRY_ABSENT", "").split()
        return importlib.machinery.ModuleSpec(name, self, is_package=True) if absent else None

    def create_module(self, spec: importlib.machinery.ModuleSpec) -> types.ModuleType:
        return _Absent(spec.name)

    def exec_module(self, module: types.ModuleType) -> None:
        pass


class _PaddleAsTorch:
    """This does what a user does first, but only in a process that imports torch."""

    def find_spec(self, name: str, *_: object) -> importlib.machinery.ModuleSpec | None:
        if name != "torch":
            return None
        sys.meta_path.remove(self)
        importlib.import_module("paddle").enable_compat()
        importlib.import_module("paddle").seed(1)
        return importlib.util.find_spec(name)


def _mark_calls_into_cpp() -> None:
    from .record import library_in_site, like_builtin

    loader: Any = importlib.machinery.ExtensionFileLoader
    execute = loader.exec_module

    def marked(function: Callable[..., Any]) -> Callable[..., Any]:
        def call_extension(*positional: Any, **keywords: Any) -> Any:
            return function(*positional, **keywords)

        return like_builtin(call_extension, function)

    def exec_module(self: Any, module: Any) -> None:
        execute(self, module)
        for name, value in list(vars(module).items()) if library_in_site(self.path) else ():
            if isinstance(value, types.BuiltinFunctionType):
                setattr(module, name, marked(value))

    loader.exec_module = exec_module


def start() -> None:
    mode = os.environ.get("OPFERRY_TESTS_ON")
    if mode:
        random.seed(0)
        sys.meta_path.append(_AbsentFinder())
    if mode == "torch":
        from . import record

        record.start()
    elif mode == "paddle":
        sys.meta_path.insert(0, _PaddleAsTorch())
        _mark_calls_into_cpp()
    if importlib.util.find_spec("opferry_adapter"):
        importlib.import_module("opferry_adapter")
