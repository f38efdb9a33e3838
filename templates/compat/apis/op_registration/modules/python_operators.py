import builtins

import torch

torch.ops.load_library(LIBRARY)


def encoded(value):
    if isinstance(value, dict):
        value = list(value.items())
    return [encoded(item) for item in value] if isinstance(value, list | tuple) else value


def decoded(value):
    if isinstance(value, tuple):
        return getattr(builtins, value[0])(decoded(value[1]))
    return [decoded(item) for item in value] if isinstance(value, list) else value


def call(name, *args, **kwargs):
    """Return the result, or the name of the exception."""
    if torch.__name__ == "torch" and not hasattr(torch, "base"):
        try:
            return getattr(torch.ops.from_python, name)(*args, **kwargs)
        except Exception as error:
            return type(error).__name__
    arguments = encoded(args), list(kwargs), encoded(list(kwargs.values()))
    error, value = torch.ops._compat.call(f"from_python::{name}", *arguments)
    return error or decoded(value)


def case_defaults_need_no_adapter():
    show(torch.ops.from_python.text(5))
    show(lambda: torch.ops.from_python.text(5.5))


def case_keywords_bind_by_name():
    show(call("text", e=True, c=(1, 2), a=4))
    show(call("text", 1, 2, 3, "only by keyword"))
    show(call("text", 1, a=1))
    show(call("text", 1, unknown=1))
    show(call("text"))


def case_overloads():
    show(call("kind", 1))
    show(call("kind", [torch.ones([2])]))
    show(call("kind", "neither"))


def case_dicts_and_tuples():
    show(repr(call("count", {"z": 1}, ("a", 2))))


def case_errors_keep_their_type():
    show(call("fail", 1))
    show(repr(call("fail", -1)))


def case_custom_class():
    counter = torch.classes.from_python.Counter(5)
    show(counter.add([1, 2]))
    show(counter.total())
