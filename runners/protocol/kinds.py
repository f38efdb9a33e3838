"""The runner's registry of job kinds. A new kind adds one line to `MODULES`."""

import importlib
import operator
from functools import reduce
from typing import TYPE_CHECKING, Annotated, Any

from pydantic import Field

from runners.protocol.models import JobMessage, ResultMessage

MODULES = {
    "compat": "runners.compat.kind",
    "sweep": "runners.sweep.kind",
    "port": "runners.ascend.kind",
    "docs": "runners.opdoc.kind",
    "extension": "runners.extension.kind",
}
"""For each value of a job's `kind`, the module whose `KIND` is its `RunnerKind`."""

KINDS: dict[str, Any] = {name: importlib.import_module(path).KIND for name, path in MODULES.items()}

if TYPE_CHECKING:
    AnyJob = JobMessage
else:
    AnyJob = Annotated[
        reduce(operator.or_, (kind.job for kind in KINDS.values())), Field(discriminator="kind")
    ]
AnyResult = ResultMessage


def answer_to(job: JobMessage) -> type[ResultMessage]:
    """The type of this job's result."""
    result: type[ResultMessage] = KINDS[job.kind].result
    return result
