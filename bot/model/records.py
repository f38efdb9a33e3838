"""These are the smallest parts that the records of the service are made of."""

import datetime
from typing import Any

from pydantic import BaseModel, ConfigDict, Field

from handlers.intents import Issue
from runners.protocol import BadName, api_name


def now() -> datetime.datetime:
    return datetime.datetime.now(datetime.UTC)


class Record(BaseModel):
    model_config = ConfigDict(frozen=True, validate_by_name=True, serialize_by_alias=True)


def stored_as(key: str) -> Any:
    """Give a field the JSON key that it has in stored records, where its name differs."""
    return Field(validation_alias=key, serialization_alias=key)


class Pull(Record):
    repository: str
    number: int
    url: str
    branch: str | None = None

    @property
    def thread(self) -> Issue:
        return Issue(repository=self.repository, number=self.number)

    def __str__(self) -> str:
        return f"{self.repository}#{self.number}"


def canonical(name: str) -> str | None:
    """Return the one spelling of the name of an op or an API, or `None` if it is no such name."""
    try:
        return api_name(name)
    except BadName:
        return None


def is_well_formed(name: str) -> bool:
    """Tell whether a runner's name for an op or an API is its one spelling, in any letter case."""
    return (canonical(name) or "").lower() == name.lower() and bool(name)
