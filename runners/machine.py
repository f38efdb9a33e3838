"""Where things are on the machine that runs a job."""

from pathlib import Path

import platformdirs
from pydantic import BaseModel, ConfigDict, Field


class MachineError(Exception):
    """This machine cannot run the job. The message says what to do about it."""


class Machine(BaseModel):
    """A runner's own settings. They never come from a job."""

    model_config = ConfigDict(frozen=True)

    paddle_root: Path | None = None
    pcat_root: Path | None = None
    pytorch_root: Path | None = None
    torch_dir: Path | None = None
    cache_dir: Path = Field(default_factory=lambda: platformdirs.user_cache_path("opferry"))
