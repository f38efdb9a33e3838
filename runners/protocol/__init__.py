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
    Sources,
    Status,
)
from runners.protocol.names import BadName, api_name, op_of
from runners.protocol.paths import OpPaths
from runners.protocol.sweep import (
    CudaOp,
    Extension,
    NameKind,
    NameUse,
    OpState,
    OpUse,
    PaddleOp,
    SweepJob,
    SweepResult,
)

__all__ = [
    "CHECKS",
    "MAX_OPS",
    "PROTOCOL_VERSION",
    "BadName",
    "CheckState",
    "CompatJob",
    "CompatResult",
    "CudaOp",
    "Environment",
    "Extension",
    "KernelFault",
    "NameKind",
    "NameUse",
    "OpPaths",
    "OpReport",
    "OpState",
    "OpUse",
    "PaddleOp",
    "Patch",
    "Progress",
    "Sources",
    "Status",
    "SweepJob",
    "SweepResult",
    "api_name",
    "op_of",
]
