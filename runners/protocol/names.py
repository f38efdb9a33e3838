"""The names of ops and of other APIs, as people type them."""

import re
from functools import cache

from templates import ROOT

MAX_NAME_LENGTH = 100
OP_NAMES = ROOT / "compat/op_names.txt"
"""This lists ATen's public ops in lower case, for the service, which cannot read the schemas."""

_NAME = re.compile(
    r"(?:(?:::)?(?:at|aten|torch)\s*(?:::|\.)\s*)?(?:tensor\s*(?:::|\.)\s*)?"
    r"(?P<name>[a-z_][a-z0-9_]*)(?:\(\))?",
    re.ASCII,
)


class BadName(ValueError):
    """The text cannot be the name of an op or an API."""


def op_of(text: str) -> str:
    """The op that `text` names, in lower case: `at::abs_` and `Tensor::abs` both give `abs`."""
    if len(text) > MAX_NAME_LENGTH:
        raise BadName(f"an op name has at most {MAX_NAME_LENGTH} characters")
    match = _NAME.fullmatch(text.strip().strip("`").strip().lower())
    if not match:
        raise BadName(f"{text!r} is not an op name; write it like at::abs")
    return re.sub(r"(?<=[a-z0-9])(?:_outf?)*_?$", "", match["name"])


def is_public_op(text: str) -> bool:
    try:
        return op_of(text) in _op_names()
    except BadName:
        return False


@cache
def _op_names() -> frozenset[str]:
    return frozenset(OP_NAMES.read_text(encoding="utf-8").split())
