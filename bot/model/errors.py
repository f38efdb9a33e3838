"""This module has failures that a person will read. Their messages hold no secrets."""

from typing import Literal

Part = Literal["github", "app", "installation", "machine_user", "temporary_folder", "database"]
"""This is something that the service cannot work without."""


class Problem(Exception):
    """The work cannot go on. The message says why, with the remedy where one is known."""


class BadInput(Problem):
    """An argument or a setting is wrong."""


class Transient(Problem):
    """The same work may well succeed later."""


class NoRoom(Transient):
    """An upstream is full of our pull requests, so a server waits until a maintainer ends one."""


class Outage(Transient):
    """The fault is not this work's own, so a server waits for as long as it lasts."""

    def __init__(self, part: Part, message: str, repository: str = "") -> None:
        super().__init__(message)
        self.part = part
        self.key = part, repository.lower()
