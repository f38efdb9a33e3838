"""What people ask of the bot. Intents are stored as JSON, so a new field needs a default."""

import re
from collections.abc import Callable
from typing import Annotated, Literal

from pydantic import AwareDatetime, BaseModel, ConfigDict, Field

# Python's engine, for the look-ahead: a name goes into URLs and paths, so `..` is not one.
REPOSITORY = re.compile(r"^\w[\w-]*/(?!\.+\Z)[\w.-]+\Z", re.ASCII)
RepositoryName = Annotated[str, Field(pattern=REPOSITORY, max_length=140)]
IssueNumber = Annotated[int, Field(gt=0, lt=2**31, strict=True)]


class Issue(BaseModel):
    model_config = ConfigDict(frozen=True)

    repository: RepositoryName
    number: IssueNumber

    def __str__(self) -> str:
        return f"{self.repository}#{self.number}"


class _Intent(BaseModel):
    model_config = ConfigDict(frozen=True)

    issue: Issue
    sender: str
    at: AwareDatetime | None = None
    """When it happened by GitHub's clock, since deliveries come in any order."""


class Start(_Intent):
    kind: Literal["start"] = "start"
    label: str
    issue_open: bool = True


class Withdraw(_Intent):
    kind: Literal["withdraw"] = "withdraw"
    label: str


class Close(_Intent):
    kind: Literal["close"] = "close"


class Approve(_Intent):
    kind: Literal["approve"] = "approve"


Intent = Annotated[Start | Withdraw | Close | Approve, Field(discriminator="kind")]
Emit = Callable[[Intent], None]
