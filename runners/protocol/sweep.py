"""The sweep: where every op stands. Stored and sent as JSON, so a new field needs a default."""

from typing import Annotated, Literal

from pydantic import AfterValidator, Field

from runners.protocol.apis import api_name
from runners.protocol.extension import Missing, Need
from runners.protocol.models import (
    Environment,
    JobMessage,
    Message,
    ResultMessage,
    Sources,
)

OpName = Annotated[str, Field(pattern=r"^at::[A-Za-z][A-Za-z0-9_]*$", max_length=100)]
OpState = Literal["missing", "wrong", "compatible", "unjudged"]
NameKind = Literal["header", "macro", "namespace", "type", "name", "method", "operator"]


class SweepJob(JobMessage):
    """Say where every op stands."""

    kind: Literal["sweep"] = "sweep"
    paddle_base: str | None = None
    paddle_sources: Sources | None = None
    """What to read in the place of the runner's checkout. Such a job runs only in a sandbox."""
    judge: bool = True
    """Whether to verify the ops that Paddle has. Otherwise they are `unjudged`."""


class PaddleOp(Message):
    name: OpName
    state: OpState
    author: str | None = None
    """Who could write it: `rules`, `recipe`, `alias`, or `agent` where one is configured."""
    tags: tuple[str, ...] = ()
    findings: tuple[str, ...] = ()
    """For `wrong`: missing signatures, and the smallest failing cases."""

    @property
    def lacking(self) -> bool:
        return self.state in ("missing", "wrong")


class PaddleApi(PaddleOp):
    """An API that is not an op, and that has a folder."""

    name: Annotated[str, AfterValidator(api_name)]
    kind: Literal["api"] = "api"


class CudaOp(Message):
    """An op with a CUDA implementation, which could be ported to Ascend."""

    name: OpName
    tags: tuple[str, ...] = ()
    files: tuple[str, ...] = ()
    """The files of the PyTorch checkout that define or register its kernels."""


class Use(Message):
    name: str
    count: int
    first: str
    """As `path:line`."""


class OpUse(Use):
    spellings: tuple[str, ...] = ()
    """As the extension writes them, such as `Tensor::add_`."""


class NameUse(Use):
    kind: NameKind


class Compilation(Message):
    """What compiling an extension's C++ files against the compat headers shows."""

    tried: int = 0
    passed: int = 0
    errors: tuple[Missing, ...] = ()
    apis: tuple[Need, ...] = ()
    """It uses these, and opferry would add or repair them. Some fail only when they run."""
    skipped: dict[str, str] = Field(default_factory=dict)
    """Files that could not be compiled here, and why."""


class Extension(Message):
    """What a C++ extension's sources use of libtorch."""

    files: int
    ops: tuple[OpUse, ...] = ()
    """Every op that it calls, whether or not Paddle has it."""
    names: tuple[NameUse, ...] = ()
    """The other names, where the compat headers lack them."""
    unread: dict[str, str] = Field(default_factory=dict)
    """Source files that were passed over, and why."""
    compiled: Compilation = Compilation()


class SweepResult(ResultMessage):
    kind: Literal["sweep"] = "sweep"
    environment: Environment | None = None
    paddle_commit: str | None = None
    """The commit whose headers were read; `None` for the wheel's."""
    ops: tuple[PaddleOp, ...] = ()
    """Every public op."""
    apis: tuple[PaddleApi, ...] = ()
    cuda_ops: tuple[CudaOp, ...] = ()
    from_checkout: bool = False
    """Whether `cuda_ops` come from PYTORCH_ROOT, rather than from the wheel's schemas."""
    extension: Extension | None = None
    wheel_too_old: bool = False
    """The error is that this runner's Paddle wheel does not fit the base. Another may."""
