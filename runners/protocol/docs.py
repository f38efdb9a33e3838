"""Operator pages. Stored and sent as JSON, so a new field needs a default."""

import os
import re
from pathlib import Path, PurePosixPath
from typing import Annotated, Literal

from pydantic import AfterValidator, ConfigDict, Field

from runners.protocol.models import PROTOCOL_VERSION, Message, RelativePath, Sources
from runners.protocol.names import MAX_NAME_LENGTH, BadName

MAX_PROJECT_BYTES = 64 * 2**20
MAX_PROJECT_FILES = 10_000
CODE = (".cpp", ".cc", ".cxx", ".h", ".hpp", ".asc")
UNREAD = frozenset(
    {
        "op_kernel",
        "third_party",
        "third-party",
        "3rdparty",
        "build",
        "node_modules",
        "site-packages",
    }
)
"""Folders of device code and of other people's code."""
_NAME = re.compile(r"(?:torch\.ops\.)?(?:\w+(?:\.|::))?([a-z_]\w*)(?:\(\))?", re.ASCII)

ItemState = Literal["passed", "todo", "failed"]


def custom_op(text: str) -> str:
    """In lower case. Unlike in ATen's names, a last `_` or `_out` makes another op."""
    match = len(text) <= MAX_NAME_LENGTH and _NAME.fullmatch(text.strip().strip("`").lower())
    if not match:
        raise BadName(f"{text[:MAX_NAME_LENGTH]!r} is not an operator's name; write it like acosh")
    return match[1]


def is_read(path: str) -> bool:
    """Whether a page can depend on this file of a project."""
    file = PurePosixPath(path.lower())
    if any(part in UNREAD or part.startswith(".") for part in file.parts):
        return False
    test = file.suffix == ".py" and ("test" in file.stem or file.name == "__init__.py")
    page = file.name == "readme.md" and "ops" in file.parts
    return test or page or file.suffix in CODE or file.name == "design.md"


class BadProject(Exception):
    """The message says why there can be no page."""


def files_in(root: Path) -> dict[str, bytes]:
    """Those that a page can depend on. Links are not followed."""
    files, size = dict[str, bytes](), 0
    for folder, folders, names in os.walk(root):
        folders[:] = [f for f in folders if f.lower() not in UNREAD and not f.startswith(".")]
        for file in (Path(folder, name) for name in names):
            path = file.relative_to(root).as_posix()
            if is_read(path) and file.is_file() and not file.is_symlink():
                size += file.stat().st_size
                if size > MAX_PROJECT_BYTES or len(files) >= MAX_PROJECT_FILES:
                    limits = f"{MAX_PROJECT_FILES} sources or {MAX_PROJECT_BYTES >> 20} MiB of them"
                    raise BadProject(f"{root} has more than {limits}; name the project's folder")
                files[path] = file.read_bytes()
    return files


class DocsJob(Message):
    """Write the pages of these ops, or with none, of those that a change touches."""

    model_config = ConfigDict(ser_json_bytes="base64", val_json_bytes="base64")

    protocol: int = PROTOCOL_VERSION
    kind: Literal["docs"] = "docs"
    id: str
    ops: tuple[Annotated[str, AfterValidator(custom_op)], ...] = ()
    sources: Sources
    before: dict[RelativePath, bytes | None] = {}
    """What the change found in each file that it touches; `None` where there was none."""


class Page(Message):
    op: str = Field(max_length=200)
    path: RelativePath = Field(max_length=500)
    text: str
    todos: tuple[str, ...] = ()
    disagreements: tuple[str, ...] = ()
    """Between design.md and the code, which wins."""
    checklist: dict[str, ItemState] = {}
    stale: bool = True
    """Whether the project has another text at that path, or none."""


class DocsResult(Message):
    protocol: int = PROTOCOL_VERSION
    kind: Literal["docs"] = "docs"
    job_id: str
    pages: tuple[Page, ...] = ()
    error: str | None = None
