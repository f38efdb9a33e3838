"""Op names as people type them."""

import re

MAX_NAME_LENGTH = 100

_NAME = re.compile(
    r"(?:(?:::)?(?:at|aten|torch)\s*(?:::|\.)\s*)?(?:tensor\s*(?:::|\.)\s*)?"
    r"(?P<name>[a-z_][a-z0-9_]*)(?:\(\))?",
    re.ASCII,
)


class BadName(ValueError):
    """The text cannot be the name of an ATen op."""


def op_of(text: str) -> str:
    """The op that `text` names, in lower case: `at::abs_` and `Tensor::abs` both give `abs`."""
    if len(text) > MAX_NAME_LENGTH:
        raise BadName(f"an op name has at most {MAX_NAME_LENGTH} characters")
    match = _NAME.fullmatch(text.strip().strip("`").strip().lower())
    if not match:
        raise BadName(f"{text!r} is not an op name; write it like at::abs")
    return re.sub(r"(?<=[a-z0-9])(?:_outf?)*_?$", "", match["name"])


def api_name(text: str) -> str:
    """The one spelling under which an op's jobs are known, such as `at::abs`."""
    return f"at::{op_of(text)}"
