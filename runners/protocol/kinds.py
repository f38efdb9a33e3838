"""Every kind of job, with its kind of result."""

from typing import Annotated

from pydantic import Field

from runners.protocol.docs import DocsJob, DocsResult
from runners.protocol.models import CompatJob, CompatResult
from runners.protocol.port import PortJob, PortResult
from runners.protocol.sweep import SweepJob, SweepResult

AnyJob = Annotated[CompatJob | SweepJob | PortJob | DocsJob, Field(discriminator="kind")]
AnyResult = CompatResult | SweepResult | PortResult | DocsResult

_RESULTS: dict[str, type[AnyResult]] = {
    "compat": CompatResult,
    "sweep": SweepResult,
    "port": PortResult,
    "docs": DocsResult,
}


def answer_to(job: AnyJob) -> type[AnyResult]:
    return _RESULTS[job.kind]
