"""Ports to Ascend C SIMT. Stored and sent as JSON, so a new field needs a default."""

import re
from collections.abc import Mapping
from typing import Annotated, Literal, Self

from pydantic import AfterValidator, Field, computed_field, model_validator

from runners.protocol.models import (
    MAX_OPS,
    CheckState,
    JobMessage,
    Message,
    RelativePath,
    ResultMessage,
    Sources,
)
from runners.protocol.names import op_of

PORTS = "ported-ops"
USUAL_OPS = 20
"""The limits on a job count an extension as this many ops, if it names none."""

Label = Literal[
    "validated on Ascend 950 PR",
    "migrated but not validated on Ascend 950 PR",
    "blocked by environment or unsupported feature",
    "build or validation failed",
]
VALIDATED: Label = "validated on Ascend 950 PR"
MIGRATED: Label = "migrated but not validated on Ascend 950 PR"
BLOCKED: Label = "blocked by environment or unsupported feature"
FAILED: Label = "build or validation failed"

PORT_CHECKS = {
    "lint": "No CUDA name or Ascend limit is left, and every kernel, branch and dtype is kept",
    "device_check": "clang compiles the device side, with no host call and no double in it",
    "host_check": "clang compiles the host side against torch-npu's own headers",
    "emulation": "The kernels match torch on the CPU in a SIMT emulator, in three thread orders",
    "package_tests": "The port's own tests pass in the emulator",
    "bisheng": "bisheng builds the extension",
    "npu": "It installs, and its tests match the CPU on an NPU",
}
"""The keys of `PortReport.evidence`, with what `passed` means for each."""

DowngradeKind = Literal["double", "kernel", "branch", "dtype", "sync"]
_BOARD = re.compile(r"Ascend[ _]?950[ _]?PR", re.IGNORECASE)


class Finding(Message):
    """Something at one place in the PyTorch tree."""

    rule: str
    file: str
    line: int
    reason: str

    def __str__(self) -> str:
        return f"{self.file}{f':{self.line}' * bool(self.line)}: {self.reason}"


class Downgrade(Message):
    """A departure from the CUDA source that only a maintainer can allow."""

    id: str = Field(pattern=r"^[a-z]{1,20}-[0-9a-f]{8}$")
    """Changes with what it does, so an approval covers nothing else."""
    kind: DowngradeKind
    findings: tuple[Finding, ...]
    approved: bool = False


class Board(Message):
    """What happened on an Ascend machine."""

    name: str | None = None
    """As `npu-smi` or the driver gave it."""
    device_nodes: bool = False
    cann: str | None = None
    """The release whose environment was initialised."""
    optimisation: str | None = None
    """The level at which it built."""
    build_errors: dict[str, str] = {}
    """For each level that failed."""
    installed: bool = False
    tests: str | None = None
    """The end of what they printed."""

    @property
    def confirmed(self) -> bool:
        return bool(_BOARD.search(self.name or "") and self.device_nodes and self.cann)


class Emulation(Message):
    cases: dict[str, int] = {}
    """How many matched, by form."""
    newer: dict[str, int] = {}
    """Cases that the CPU answers and the source refuses, by the source's check. None matched."""
    dtypes: tuple[str, ...] = ()
    undispatched: tuple[str, ...] = ()
    """Dtypes that the port's dispatch refused in some overload."""
    unjudged: tuple[str, ...] = ()
    """Dtypes for which the CPU had no answer to compare with."""
    overloads: tuple[str, ...] = ()
    """Those with a case that matched."""
    sampled: tuple[str, ...] = ()
    """The kernels that the port's own tests reach."""
    launches: dict[str, int] = {}
    """By kernel."""
    borrowed: tuple[str, ...] = ()
    """Other ops that the host code calls. torch_npu must have them."""
    failure: str | None = None


class PackageTests(Message):
    """What the port's own tests did in the emulator, and how much they prove."""

    failure: str | None = None
    tests: int = 0
    blocks: dict[str, int] = {}
    """For each kernel that they reach, the most blocks in one launch."""
    branches: int = 0
    """Each side of each branch in the kernels counts as one."""
    branches_taken: int = 0
    mutants: int = 0
    survivors: tuple[Finding, ...] = ()
    """The mutants that no test caught, at their places in the port."""

    @computed_field  # type: ignore[prop-decorator]
    @property
    def caught(self) -> int:
        return self.mutants - len(self.survivors)

    @computed_field  # type: ignore[prop-decorator]
    @property
    def share(self) -> float | None:
        """The share of the mutants that were caught."""
        return round(self.caught / self.mutants, 3) if self.mutants else None


class Extension(Message):
    """What to port of the project that the command line names."""

    ops: tuple[str, ...] = Field(default=(), max_length=MAX_OPS)
    """All of them, if none is named."""
    reference: str | None = None
    """The path of a Python file. Without it, the reference is the project's CPU path."""


class PortJob(JobMessage):
    """Port these ops from the runner's PyTorch tree."""

    kind: Literal["port"] = "port"
    ops: tuple[Annotated[str, AfterValidator(op_of)], ...] = Field(max_length=MAX_OPS)
    source: str | None = Field(default=None, max_length=300)
    """The file in which the user takes the op to be."""
    approved: tuple[str, ...] = ()
    """Downgrades' ids."""
    edits: dict[RelativePath, str] = {}
    """A coding agent's files from an earlier run, which are judged in the place of the rules'."""
    agent: bool = True
    on_npu: bool = True
    """Whether to build and test on the runner's NPU, if it has one."""
    folder: Sources | None = None
    """With this, nothing is ported. These files of the one op's port are checked as they stand."""
    extension: Extension | None = None
    """With this, the ops are a project's own, and `ops` is empty."""

    @model_validator(mode="after")
    def _has_work(self) -> Self:
        if bool(self.ops) == bool(self.extension):
            raise ValueError("a port needs either ops or an extension")
        return self

    @property
    def size(self) -> int:
        return len(self.extension.ops) or USUAL_OPS if self.extension else len(self.ops)

    @property
    def brings_code(self) -> bool:
        """A folder without a commit is the user's own, from the command line."""
        return bool(self.edits or (self.folder and self.folder.commit))


class PortReport(Message):
    name: str
    evidence: dict[str, CheckState] = dict.fromkeys(PORT_CHECKS, "not-run")
    sources: tuple[str, ...] = ()
    """The files that hold its kernels."""
    implemented_by: str | None = None
    """The op whose kernels were ported, where `name` has none of its own."""
    correction: str | None = None
    """Where the user named another file."""
    kernels: tuple[str, ...] = ()
    blockers: tuple[Finding, ...] = ()
    exclusions: tuple[Finding, ...] = ()
    repairs: tuple[Finding, ...] = ()
    """Faults of the CUDA source that the port does not keep."""
    downgrades: tuple[Downgrade, ...] = ()
    emulation: Emulation | None = None
    package_tests: PackageTests | None = None
    board: Board | None = None
    notes: tuple[str, ...] = ()
    """Why a check did not run, and what the coding agent did."""
    author: str = "rules"
    edits: dict[RelativePath, str] = {}
    suggestions: tuple[str, ...] | None = None
    """The nearest names, possibly none, when there is no such op. Otherwise `None`."""
    question: str | None = None
    """What a maintainer is asked to approve, in Markdown."""
    files: dict[RelativePath, str] = {}
    """All of `ported-ops/<name>/`."""
    folder: str | None = None
    """Where the command line wrote those files, within its output folder."""

    @computed_field  # type: ignore[prop-decorator]
    @property
    def status(self) -> Label:
        return label_for(self.evidence, self.board, stopped=bool(self.blockers or self.pending))

    @computed_field  # type: ignore[prop-decorator]
    @property
    def caveat(self) -> str | None:
        """What must stand beside the label."""
        return "never compiled by bisheng" if self.evidence.get("bisheng") == "not-run" else None

    @property
    def pending(self) -> tuple[Downgrade, ...]:
        return tuple(downgrade for downgrade in self.downgrades if not downgrade.approved)

    @property
    def unreached(self) -> tuple[str, ...]:
        launches = self.emulation.launches if self.emulation else {}
        return tuple(kernel for kernel in self.kernels if kernel not in launches)

    @property
    def failure(self) -> str | None:
        """The case or the test that failed in the emulator."""
        failure = self.emulation.failure if self.emulation else None
        return failure or (self.package_tests.failure if self.package_tests else None)

    @property
    def succeeded(self) -> bool:
        return self.status in (VALIDATED, MIGRATED)


class PortResult(ResultMessage):
    kind: Literal["port"] = "port"
    ops: tuple[PortReport, ...] = ()
    commit: str | None = None
    """That of the job's `folder`, if it was checked."""
    environment: dict[str, str] = {}
    """The versions of the PyTorch tree, the wheels, the compiler and the rules."""
    bad_input: bool = False
    """Whether `error` is about the user's project or reference."""

    @property
    def succeeded(self) -> bool:
        return self.error is None and all(op.succeeded for op in self.ops)


def label_for(evidence: Mapping[str, CheckState], board: Board | None, *, stopped: bool) -> Label:
    """`stopped` means that part of the op is unported, or that a downgrade awaits approval."""
    if stopped:
        return BLOCKED
    if "failed" in evidence.values():
        return FAILED
    ran = evidence.get("bisheng") == evidence.get("npu") == "passed"
    return VALIDATED if ran and board and board.confirmed and board.installed else MIGRATED
