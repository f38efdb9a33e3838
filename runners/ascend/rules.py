"""This module loads the rules for one CANN release from `templates/ascend/rules.toml`."""

import re
import tomllib
from functools import cache

from pydantic import BaseModel

from runners.host.machine import MachineError
from templates import ROOT


class Dated(BaseModel, frozen=True):
    since: str = "0"
    until: str = "999"

    def holds_in(self, release: str) -> bool:
        return _number(self.since) <= _number(release) <= _number(self.until)


class Blocker(Dated, frozen=True):
    rule: str
    pattern: re.Pattern[str]
    reason: str


class Caution(Dated, frozen=True):
    text: str
    where: re.Pattern[str] = re.compile("")


class Repair(BaseModel, frozen=True):
    file: str
    """This is a path, or a regular expression for several."""
    text: str
    insert: str = ""
    replace: bool = False
    also: dict[str, str] = {}
    unless: str | None = None
    reason: str


class Headers(BaseModel, frozen=True):
    reused: tuple[str, ...]
    migrated: tuple[str, ...]
    dropped: tuple[str, ...]
    needed: dict[str, str]


class Library(BaseModel, frozen=True):
    accessors: frozenset[str]
    math: frozenset[str]
    on_device: frozenset[str]
    anywhere: frozenset[str]
    intrinsics: frozenset[str]
    inexact: tuple[str, ...]


class Limits(BaseModel, frozen=True):
    shared_bytes: int


class Rules(BaseModel, frozen=True):
    release: str
    undefined: frozenset[str]
    defines: dict[str, int]
    headers: Headers
    dtypes: dict[str, tuple[str, ...]]
    names: dict[str, str]
    calls: dict[str, str]
    warp_calls: dict[str, str]
    methods: dict[str, str]
    library: Library
    blockers: tuple[Blocker, ...]
    repairs: tuple[Repair, ...]
    cautions: tuple[Caution, ...]
    limits: Limits

    def blocker_for(self, name: str) -> Blocker | None:
        return next((rule for rule in self.blockers if rule.pattern.fullmatch(name)), None)


@cache
def rules_for(cann: str | None = None) -> Rules:
    """Return the rules of the newest release that is not after `cann`, or the newest of all."""
    table = tomllib.loads((ROOT / "ascend/rules.toml").read_text(encoding="utf-8"))
    known: list[str] = table["limits"]["releases"]
    fitting = [release for release in known if not cann or _number(release) <= _number(cann)]
    if not fitting:
        raise MachineError(f"CANN {cann} has no SIMT. There are rules for {' and '.join(known)}.")
    release = fitting[-1]
    for key in ("blockers", "cautions"):
        table[key] = [rule for rule in table[key] if Dated(**rule).holds_in(release)]
    table["names"] |= {name: f"simt::accurate::{name}" for name in table["library"]["inexact"]}
    table["names"] |= {
        name: f"simt::algo::{name.partition('::')[2]}" for name in table["library"]["algorithms"]
    }
    return Rules(release=release, **table)


def _number(release: str) -> tuple[int, ...]:
    return tuple(map(int, re.findall(r"\d+", release)[:2]))
