"""While the project's tests run on torch, this writes down each call into its C++."""

import atexit
import ctypes
import functools
import hashlib
import importlib.machinery
import json
import os
import sys
import threading
import time
import types
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from .frames import Frame, Json
from .places import OUT, PROJECT, SITE

MOST_ALIKE = 1000
MOST_BYTES_ALIKE = 32 * 2**20
"""Calls are alike if only the values in their tensors differ."""
MOST_BYTES_A_CALL = 128 * 2**20
MOST_BYTES_A_FUNCTION = 256 * 2**20
UNRECORDED_METHODS = frozenset(
    {"__new__", "__repr__", "__str__", "__hash__", "__iter__", "__getstate__", "__setstate__"}
)


class Recorder:
    def __init__(self) -> None:
        self._process = 0
        self._lock = threading.RLock()
        self._seen: set[bytes] = set()
        self._calls: Counter[str] = Counter()
        self._bytes: Counter[str] = Counter()
        self._objects: dict[int, tuple[str, object]] = {}
        self._reached: set[tuple[str, str | None]] = set()
        self.classes: tuple[type, ...] = ()
        self.ops: set[str] = set()

    @functools.cached_property
    def torch(self) -> Any:
        from .tensors import Torch

        return Torch()

    def write(self, head: dict[str, Json], blobs: Any = ()) -> None:
        with self._lock:
            if self._process != os.getpid():
                self._process, self._name = os.getpid(), f"{time.time_ns()}-{os.getpid()}"
                self._file = (OUT / f"{self._name}.calls").open("wb")
            self._file.write(Frame(head, blobs).encoded())
            self._file.flush()

    def wrapped(self, function: Any, name: str, target: Json) -> Callable[..., Any]:
        @functools.wraps(function)
        def recorded(*positional: Any, **keywords: Any) -> Any:
            return self.call(name, target, function, positional, keywords)

        return recorded

    def call(
        self,
        name: str,
        target: Json,
        function: Any,
        positional: Any,
        keywords: Any,
        new: Any = None,
    ) -> Any:
        """Make the call and record it. For a constructor, `new` is the object that it fills."""
        from .arguments import inner_values

        with self._lock:
            frame = self._before(name, target, positional, keywords)
        if not frame:
            return function(*positional, **keywords)
        try:
            result = function(*positional, **keywords)
        except Exception:
            self.write(frame.head | {"threw": True}, frame.blobs)
            raise
        values = enumerate(inner_values(result if new is None else new))
        made = {
            place: self._named(each) for place, each in values if isinstance(each, self.classes)
        }
        self.write(frame.head | {"threw": False, "objects": made}, frame.blobs)
        return result

    def _named(self, value: object) -> str:
        # The object is kept, so that no later one gets its `id`.
        name = f"{self._name}-{len(self._objects)}"
        return self._objects.setdefault(id(value), (name, value))[0]

    def _before(self, name: str, target: Json, positional: Any, keywords: Any) -> Frame | None:
        from .arguments import Opaque, Traced, Writer

        test = os.environ.get("PYTEST_CURRENT_TEST", "").rpartition(" (")[0] or None
        if (name, test) not in self._reached:
            self._reached.add((name, test))
            self.write({"reached": name, "test": test})
        writer = Writer(self.torch, lambda value: self._objects.get(id(value), (None,))[0])
        try:
            head = {
                "function": name,
                "target": target,
                "positional": [writer.value(value) for value in positional],
                "keywords": {key: writer.value(value) for key, value in keywords.items()},
                "tensors": writer.tensors(),
                "grad_mode": self.torch.module.is_grad_enabled(),
            }
        except Traced:
            return None
        except Opaque as why:
            self.write({"opaque": name, "why": str(why)})
            return None
        alike = json.dumps(head)
        # Such a call may set or read the state that later calls depend on.
        stateful = writer.has_objects or not head["tensors"] or target[0] in ("new", "class")
        full = self._calls[alike] >= MOST_ALIKE or self._bytes[alike] >= MOST_BYTES_ALIKE
        full |= writer.size > MOST_BYTES_A_CALL or self._bytes[name] >= MOST_BYTES_A_FUNCTION
        if full and not writer.has_objects:
            self.write({"past_limit": name})
            return None
        blobs = writer.blobs()
        key = hashlib.blake2b(b"".join((alike.encode(), *blobs))).digest()
        if key in self._seen and not stateful:
            return None
        if not head["tensors"]:
            self._seen.clear()
        self._seen.add(key)
        self._calls[alike] += 1
        self._bytes.update({alike: writer.size, name: writer.size})
        return Frame(head | {"test": test}, blobs)

    @contextmanager
    def loading(self, library: Path, module: str | None) -> Iterator[None]:
        """Note the ops that one of the project's libraries registers."""
        core = self.torch.module._C

        def registered() -> set[str]:
            names = core._dispatch_get_all_op_names()
            return {
                *names,
                *(f"{n} " for n in core._dispatch_get_registrations_for_dispatch_key("CPU")),
            }

        before = registered()
        yield
        ops = {name.strip().partition(".")[0] for name in registered() - before}
        self.write({"loaded": str(library), "module": module})
        self.write({"offers": sorted(op.replace("::", ".") for op in ops)})
        if not self.classes:
            self.classes = (self.torch.module.ScriptObject,)
            self._watch_dispatcher()
            # The same tests then make the same calls in each run.
            self.torch.seed(0)
            importlib.import_module("numpy").random.seed(0)
        self.ops |= ops

    def _watch_dispatcher(self) -> None:
        torch = self.torch.module

        def watch(owner: Any, names: Callable[[Any], tuple[str, str | None]]) -> None:
            original = owner.__call__

            def call(op: Any, /, *positional: Any, **keywords: Any) -> Any:
                name, overload = names(op)
                if name not in self.ops:
                    return original(op, *positional, **keywords)
                target, function = ["op", name, overload], functools.partial(original, op)
                return self.call(name.replace("::", "."), target, function, positional, keywords)

            owner.__call__ = call

        watch(torch._ops.OpOverloadPacket, lambda op: (op._qualified_op_name, None))
        watch(torch._ops.OpOverload, lambda op: (op._schema.name, op._overloadname))
        namespace = sys.modules["torch._classes"]._ClassNamespace
        find_class, find_method = namespace.__getattr__, torch.ScriptObject.__getattr__

        def custom_class(space: Any, name: str) -> Any:
            found, target = find_class(space, name), ["class", space.name, name]
            return self.wrapped(found, f"{space.name}.{name}", target)

        def method(instance: Any, name: str) -> Any:
            found = find_method(instance, name)
            if not isinstance(found, torch.ScriptMethod) or id(instance) not in self._objects:
                return found
            shown = f"{instance._type().name()}.{name}"
            call = self.wrapped(lambda _, *a, **k: found(*a, **k), shown, ["method", name])
            return functools.partial(call, instance)

        namespace.__getattr__, torch.ScriptObject.__getattr__ = custom_class, method

    def watch_module(self, module: Any, root: str, prefix: str = "") -> None:
        for name, value in list(vars(module).items()):
            path = prefix + name
            own = getattr(value, "__module__", None) == module.__name__
            if isinstance(value, types.BuiltinFunctionType):
                self.write({"offers": [f"{root}.{path}"]})
                recorded = self.wrapped(value, f"{root}.{path}", ["call", root, path])
                setattr(module, name, like_builtin(recorded, value))
            elif isinstance(value, types.ModuleType) and value.__name__.startswith(f"{root}."):
                self.watch_module(value, root, f"{path}.")
            elif isinstance(value, type) and own and not hasattr(value, "__members__"):
                self._watch_class(value, root, path)

    def _watch_class(self, owner: type, root: str, path: str) -> None:
        self.classes += (owner,)
        for name, value in list(vars(owner).items()):
            shown = f"{root}.{path}.{name}"
            if isinstance(value, property):
                read = value.fget and self.wrapped(value.fget, shown, ["get", name])
                write = value.fset and self.wrapped(value.fset, shown, ["set", name])
                setattr(owner, name, property(read, write))
            elif isinstance(value, staticmethod):
                target = ["call", root, f"{path}.{name}"]
                setattr(owner, name, staticmethod(self.wrapped(value.__func__, shown, target)))
            elif type(value).__name__ != "instancemethod" or name in UNRECORDED_METHODS:
                continue
            elif name == "__init__":
                setattr(owner, name, self._constructor(value, root, path))
            elif not name.startswith("_pybind11"):
                self.write({"offers": [shown]})
                setattr(owner, name, self.wrapped(value, shown, ["method", name]))

    def _constructor(self, original: Any, root: str, path: str) -> Callable[..., None]:
        def construct(new: object, /, *positional: Any, **keywords: Any) -> None:
            function = functools.partial(original, new)
            self.call(f"{root}.{path}", ["new", root, path], function, positional, keywords, new)

        return construct


def like_builtin(function: Callable[..., Any], builtin: Any) -> Callable[..., Any]:
    """A builtin function does not become a method when it is put in a class."""
    return functools.update_wrapper(functools.partial(function), builtin)


def library_in_site(path: object) -> Path | None:
    """Return the path in the site folder, if this is one of the project's libraries."""
    real = Path(os.fsdecode(path)).resolve() if isinstance(path, str | os.PathLike) else None
    return real.relative_to(SITE) if real and real.is_relative_to(SITE) else None


def _note_imports(recorder: Recorder) -> None:
    """A module that the tests import may register the gradient of an op."""
    files = ((name, vars(m).get("__file__")) for name, m in list(sys.modules.items()) if m)
    ours = [name for name, file in files if str(file).startswith((str(SITE), str(PROJECT)))]
    recorder.write({"imported": ours})


def start() -> None:
    recorder = Recorder()
    loader: Any = importlib.machinery.ExtensionFileLoader
    library_class: Any = ctypes.CDLL
    create, execute, load = loader.create_module, loader.exec_module, library_class.__init__

    def create_module(self: Any, spec: Any) -> Any:
        if not (library := library_in_site(spec.origin)):
            return create(self, spec)
        with recorder.loading(library, spec.name):
            return create(self, spec)

    def exec_module(self: Any, module: Any) -> None:
        execute(self, module)
        if library_in_site(self.path):
            recorder.watch_module(module, self.name)

    def load_library(self: Any, name: Any, *positional: Any, **keywords: Any) -> Any:
        if not (library := library_in_site(name)):
            return load(self, name, *positional, **keywords)
        with recorder.loading(library, None):
            return load(self, name, *positional, **keywords)

    loader.create_module, loader.exec_module = create_module, exec_module
    library_class.__init__ = load_library
    atexit.register(_note_imports, recorder)
