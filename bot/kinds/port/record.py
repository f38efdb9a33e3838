"""This is what is recorded of a port job. It is stored as JSON, so new fields need defaults."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import ClassVar, Literal, Self

from bot.model.job import Change, Job
from bot.model.records import Record
from runners.protocol.port import PORT_CHECKS, PortReport


class PortRecord(Job):
    checks: ClassVar[Mapping[str, str]] = PORT_CHECKS

    kind: Literal["port"] = "port"
    port: PortReport | None = None
    versions: dict[str, str] = {}
    """The evidence holds for these versions."""

    @property
    def unknown_op(self) -> bool:
        return self.port is not None and self.port.suggestions is not None

    def without_evidence(self) -> Self:
        return self.model_copy(update={"port": None})


class Checked(Record):
    """This is the result for one port that a pull request changes: a verdict or a problem."""

    folder: str
    commit: str | None = None
    port: PortReport | None = None
    versions: dict[str, str] = {}
    problem: str | None = None


@dataclass(frozen=True)
class Ported(Change):
    """A runner has given its verdict on the port."""

    port: PortReport
    versions: Mapping[str, str]
