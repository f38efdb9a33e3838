"""This is the record of an extension job. It is stored as JSON, so new fields need defaults."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from bot.model.job import Change, Job
from handlers.intents import REPOSITORY
from runners.protocol import BadName
from runners.protocol.extension import ExtensionStatus

_ADDRESS = re.compile(r"(?i)^(?:https?://)?(?:www\.)?github\.com/")
_REF = re.compile(r"(?!.*\.\.)\w[\w./+-]{0,99}", re.ASCII)


def project_name(text: str) -> str:
    """Return `owner/repo` or `owner/repo@ref`, however it was typed."""
    repository, at, ref = _ADDRESS.sub("", text.strip()).partition("@")
    repository = repository.rstrip("/").lower().removesuffix(".git")
    if (
        not REPOSITORY.match(repository)
        or len(repository) > 140
        or (at and not _REF.fullmatch(ref))
    ):
        raise BadName(
            f"{text[:100]!r} is not a project; write it like `OWNER/REPO` or `OWNER/REPO@REF`"
        )
    return repository + at + ref


class ExtensionRecord(Job):
    kind: Literal["extension"] = "extension"
    commit: str | None = None
    status: ExtensionStatus | None = None
    needed: tuple[str, ...] = ()
    """These ops and APIs get compat jobs after an approval, in this order."""

    @property
    def repository(self) -> str:
        return self.op.partition("@")[0]

    @property
    def ref(self) -> str:
        return self.op.partition("@")[2] or "HEAD"

    @property
    def report_marker(self) -> str:
        return f"<!-- opferry:extension {self.op} -->"


@dataclass(frozen=True)
class Reported(Change):
    """A runner has built the project, and its report is posted."""

    commit: str
    status: ExtensionStatus
    needed: Sequence[str]


@dataclass(frozen=True)
class Approved(Change):
    approved_by: str
