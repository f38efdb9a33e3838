"""The APIs that are not ops: what `api.toml` says of each, and finding one by name."""

import difflib
import hashlib
import re
import tomllib
from functools import cache
from pathlib import Path
from typing import Literal

from pydantic import BaseModel, ConfigDict, Field, ValidationError, field_validator

from runners.protocol.names import MAX_NAME_LENGTH, is_public_op, op_of
from templates import ROOT

SHIPPED = ROOT / "compat/apis"
FACTS = "api.toml"

_USUAL_SCOPE = re.compile(r"^(?:::)?(?:(?:at|c10|torch|aten)::)?")
_OPERATOR = r"operator(?:(?:[-+*/%&|^!=<>]|<<|>>)=?|~|\+\+|--|\[\]|\(\))"
_UNSHIPPED = re.compile(
    r"(?:AT|C10|TORCH)_[A-Z0-9_]+"
    r"|(?:ATen|c10|torch)(?:/\w+)+\.h"
    rf"|(?:(?:at|c10|torch)::)?(?:\w+::)*{_OPERATOR}"
    r"|(?:c10|(?:at|torch)::(?!Tensor::)\w+)(?:::\w+)+"
    r"|(?:at|torch)::[A-Z]\w*[a-z]\w*",
    re.ASCII,
)
"""A name of this form is taken for an API that has no folder, and not for an op."""


class BadApi(Exception):
    """The message names the file and what is wrong with it."""


class Difference(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")

    en: str
    zh: str


class ApiFacts(BaseModel):
    """docs/guides/add-an-api.md explains each key."""

    model_config = ConfigDict(frozen=True, extra="forbid", str_strip_whitespace=True)

    key: str = Field(pattern=r"^[a-z][a-z0-9_]*$")
    """The name of its folder."""
    names: tuple[str, ...] = Field(min_length=1)
    summary: str
    summary_zh: str
    needs: tuple[str, ...] = ()
    overloads_of: tuple[str, ...] = ()
    differences: tuple[Difference, ...] = ()
    priority: Literal["P0", "P1", "P2", "P3"] = "P1"

    @field_validator("names")
    @classmethod
    def _has_its_own(cls, names: tuple[str, ...]) -> tuple[str, ...]:
        own = next((tidied(name) for name in names if not is_public_op(name)), "")
        if not re.fullmatch(r"[^\s,`]+", own) or "-->" in own:
            raise ValueError("the first that no op has must be one word, without a comma")
        return names

    @property
    def name(self) -> str:
        """This is the first of its names that no op has."""
        return next(tidied(name) for name in self.names if not is_public_op(name))

    @property
    def api(self) -> str:
        """An op has its name here too."""
        return self.name

    @property
    def folder(self) -> Path:
        return SHIPPED / self.key


def read_facts(key: str, text: str) -> ApiFacts:
    try:
        return ApiFacts.model_validate(tomllib.loads(text) | {"key": key})
    except tomllib.TOMLDecodeError as error:
        raise BadApi(f"{key}/{FACTS} is not TOML: {error}") from None
    except ValidationError as error:
        faults = (f"{'.'.join(map(str, each['loc']))}: {each['msg']}" for each in error.errors())
        raise BadApi(f"{key}/{FACTS}: {'; '.join(faults)}") from None


@cache
def all_apis() -> tuple[ApiFacts, ...]:
    files = sorted(SHIPPED.glob(f"*/{FACTS}"))
    return tuple(read_facts(f.parent.name, f.read_text(encoding="utf-8-sig")) for f in files)


def api_name(text: str) -> str:
    """Return the one spelling under which its jobs are known: `at::abs` or `c10::Device`."""
    return api.name if (api := other_api(text)) else f"at::{op_of(text)}"


def key_of(text: str) -> str:
    """Return the word that stands for an op or an API in the names of branches and files."""
    return api.key if (api := other_api(text)) else op_of(text)


def other_api(text: str) -> ApiFacts | None:
    """Return what the text names, unless it is an op. One that has no folder has only a name."""
    if len(text) > MAX_NAME_LENGTH or is_public_op(text):
        return None
    if (api := find_api(text)) or not _UNSHIPPED.fullmatch(name := tidied(text)):
        return api
    # Signs and letter case are lost in the words, so the digest keeps two names apart.
    words = (*re.findall(r"[a-z0-9]+", name.lower()), hashlib.sha256(name.encode()).hexdigest()[:4])
    return ApiFacts(
        key="_".join(words).lstrip("0123456789_"), names=(name,), summary="", summary_zh=""
    )


def find_api(text: str) -> ApiFacts | None:
    """Return the API that answers to this name, as people type it."""
    name = tidied(text)
    exact, loose = _by_name()
    return exact.get(name) or loose.get(_loose(name))


def apis_over(op: str) -> tuple[ApiFacts, ...]:
    """Return the APIs that have hand-written overloads of this op, such as `at::index`."""
    return tuple(api for api in all_apis() if op in api.overloads_of)


def nearest_apis(text: str) -> tuple[str, ...]:
    known = {_loose(name): name for name in _by_name()[0]}
    close = difflib.get_close_matches(_loose(tidied(text)), known, n=3, cutoff=0.75)
    return tuple(known[name] for name in close)


def tidied(text: str) -> str:
    """Return the name without quotes, spaces, a call's brackets or the brackets of an include."""
    name = re.sub(r"^#\s*include\s*", "", text.strip().strip("`").strip())
    name = re.sub(r'^[<"](.*\.h)[>"]$', r"\1", name)
    name = re.sub(r"(?<=\w)\s+(?=\W)|(?<=\W)\s+", "", name).removeprefix("::")
    name = name if name.endswith(".h") else re.sub(r"(?<=\w)\.(?=\w)", "::", name)
    name = re.sub(r"\s+", " ", name)
    return re.sub(r"(?<!operator)\(\)$", "", name)


def _loose(name: str) -> str:
    """`at::Device`, `torch::Device` and `device` are all `c10::Device`."""
    return _USUAL_SCOPE.sub("", re.sub(r"(?<!operator)(?<=\w)<.*>$", "<t>", name.lower()))


@cache
def _by_name() -> tuple[dict[str, ApiFacts], dict[str, ApiFacts]]:
    exact: dict[str, ApiFacts] = {}
    loose: dict[str, ApiFacts] = {}
    for api in all_apis():
        for name in map(tidied, api.names):
            if (other := exact.setdefault(name, api)) is not api:
                raise BadApi(f"Both {other.key} and {api.key} answer to {name}.")
            loose.setdefault(_loose(name), api)
    return exact, {api.key: api for api in all_apis()} | loose
