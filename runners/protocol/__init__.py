"""What the bot and a runner agree on: jobs, results, op names and the paths a job may change."""

from runners.protocol.models import (
    CHECKS,
    MAX_OPS,
    PROTOCOL_VERSION,
    CheckState,
    CompatJob,
    CompatResult,
    Environment,
    KernelFault,
    OpReport,
    Patch,
    Progress,
    Status,
)
from runners.protocol.names import BadName, api_name, op_of
from runners.protocol.paths import OpPaths

__all__ = [
    "CHECKS",
    "MAX_OPS",
    "PROTOCOL_VERSION",
    "BadName",
    "CheckState",
    "CompatJob",
    "CompatResult",
    "Environment",
    "KernelFault",
    "OpPaths",
    "OpReport",
    "Patch",
    "Progress",
    "Status",
    "api_name",
    "op_of",
]
