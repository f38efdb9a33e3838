"""Jobs and results. They are stored and sent as JSON, so a new field needs a default."""

import datetime
from typing import Annotated, Any, Literal

from pydantic import AfterValidator, BaseModel, ConfigDict, Field, PositiveFloat, model_validator

from runners.protocol.apis import api_name

PROTOCOL_VERSION = 1
MAX_OPS = 1000
WANTED_COVERAGE = 0.9
"""The share of a pull request's new lines that Paddle's CI wants tests to run."""

Status = Literal["verified", "partial", "already-compatible", "failed", "unsupported"]
CheckState = Literal["passed", "failed", "not-run"]

CHECKS = {
    "signatures": "Every overload has libtorch's types, parameter names and defaults",
    "libtorch": "Results match libtorch on OpInfo's and seeded cases",
    "fresh_seeds": "Results match libtorch on cases that the author never saw",
    "no_harm": "Edge cases match libtorch or throw, and those that worked on the base still work",
    "device_path": "On a device, the source shows no wait, blocking copy or widened matrix product",
    "clang_format": "clang-format 13 changes nothing",
    "cpplint": "cpplint reports nothing new",
    "paddle_gtest": "The new gtest compiles against the patched headers, and passes",
    "pcat_test": "The new PCAT test prints the same text on Paddle and libtorch",
    "document": "What is added to the document passes PCAT's seven checks",
    "signature_checker": "The base's own `check_aten_ops_signature.py` reports nothing new",
    "existing_tests": "The base's compat tests that use what changed, and passed, still pass",
    "nvcc": "nvcc compiles the patched headers",
    "paddle_build": "Paddle builds from source (`ninja`)",
    "ctest": "Paddle's ATen, c10 and torch tests pass, but for any that failed before (`ctest`)",
    "result_cmp": "PCAT's `result_cmp.sh` matches on the new wheel, but for earlier differences",
}
"""The keys of `OpReport.evidence`, with what `passed` means for each."""
API_CHECKS = {
    "libtorch": "Its programs compile unchanged on both frameworks, and show the same",
    "no_harm": "What worked on the base still works, in an extension's build and in Paddle's own",
} | {check: CHECKS[check] for check in list(CHECKS)[list(CHECKS).index("clang_format") :]}
"""The same for an API that is not an op."""
HAND_WRITTEN = "hand_written"
"""An op has this key too if it has overloads that libtorch writes by hand."""
_HAND_WRITTEN_CHECK = {HAND_WRITTEN: "The programs for its hand-written overloads pass"}


def _inside(path: str) -> str:
    if {"", ".", ".."} & set(path.split("/")):
        raise ValueError("a path must stay inside its repository")
    return path


RelativePath = Annotated[str, AfterValidator(_inside)]


class Message(BaseModel):
    model_config = ConfigDict(frozen=True)


class JobMessage(Message):
    """What every kind of job has. Each kind gives `kind` a literal value of its own."""

    protocol: int = PROTOCOL_VERSION
    kind: str
    id: str

    @property
    def size(self) -> int:
        """The job counts as this many ops in the limit on the size of its result."""
        return 10


class ResultMessage(Message):
    """What every kind of result has."""

    protocol: int = PROTOCOL_VERSION
    kind: str = ""
    job_id: str
    error: str | None = None
    """Why the job could not run at all, and how to fix that where it is known."""


class Sources(Message):
    """A repository's files at one commit, from the folders that a job reads."""

    model_config = ConfigDict(ser_json_bytes="base64", val_json_bytes="base64")

    commit: str
    files: dict[RelativePath, bytes]


class AgentRecipe(Message):
    """What a coding agent wrote. It goes with later jobs, so that they judge the same code."""

    author: str
    text: str


class CompatJob(JobMessage):
    """Write or repair these ops."""

    kind: Literal["compat"] = "compat"
    ops: tuple[Annotated[str, AfterValidator(api_name)], ...] = Field(
        min_length=1, max_length=MAX_OPS
    )
    date: datetime.date
    """The date in licence notices and documents."""
    paddle_base: str | None = None
    pcat_base: str | None = None
    """The branches to start from in the runner's checkouts; `None` is what is checked out."""
    seed: int | None = Field(default=None, ge=0)
    """The seed of the fresh cases; `None` draws a new one."""
    paddle_sources: Sources | None = None
    pcat_sources: Sources | None = None
    """What to start from, in the place of the runner's checkouts."""
    recipes: dict[str, AgentRecipe] = {}
    """By op, in the place of its usual author's code."""
    restyles: dict[RelativePath, tuple[str, ...]] = {}
    """By file, the diffs of CI's formatter. The code is judged with those that still apply."""
    feedback: tuple[str, ...] = ()
    """How earlier code failed in CI. The coding agent is asked even if that code passes here."""
    agent: bool = True
    """Whether the coding agent may be asked at all."""
    depth: Literal["overlay", "full"] = "overlay"
    overloads: bool = True
    """Whether an op brings the APIs that have its hand-written overloads."""

    @model_validator(mode="before")
    @classmethod
    def _with_stored_recipe(cls, data: Any) -> Any:
        """A lease that 0.1.0 stored has one `recipe`, which is for its first op."""
        if isinstance(data, dict) and data.get("recipe") and data.get("ops"):
            return data | {"recipes": {data["ops"][0]: data["recipe"]}}
        return data

    @property
    def size(self) -> int:
        return len(self.ops)

    @property
    def brings_code(self) -> bool:
        """Such a job runs only in a sandbox."""
        return bool(self.paddle_sources or self.pcat_sources or self.recipes or self.restyles)


class Progress(Message):
    """One line about what a running job is doing."""

    message: str
    detail: bool = False
    """Whether it is only a line of a build's output."""


class KernelFault(Message):
    """A fault in one of Paddle's own kernels, which the op's code works around."""

    summary: str
    reproducer: str
    """A few lines of Python that need only Paddle."""
    output: str
    """What they printed on the runner."""


class Timing(Message):
    """The CPU time of one call on one thread, in seconds."""

    call: str
    size: str
    seconds: PositiveFloat
    libtorch: PositiveFloat
    bare_call: str | None = None
    """This call of Paddle's own API does the same work. For some ops, none is known."""
    bare: float | None = None
    before: float | None = None
    """For a repair, this is the time of the base's code, if that can make the call."""

    @property
    def over_libtorch(self) -> float:
        return self.seconds / self.libtorch

    @property
    def over_bare(self) -> float | None:
        return self.seconds / self.bare if self.bare else None


class OpReport(Message):
    """The verdict on one op or other API, and its evidence."""

    name: str
    kind: Literal["op", "api"] = "op"
    status: Status
    evidence: dict[str, CheckState]
    change: Literal["add", "repair"] | None = None
    """What the patches do to this op; `None` when they leave it alone."""
    author: str | None = None
    recipe: AgentRecipe | None = None
    adaptations: tuple[str, ...] = ()
    """What the code adds to the Paddle kernel, a sentence each. For an API, how it differs."""
    summary: str | None = None
    """For an API: what it is."""
    signatures: tuple[str, ...] = ()
    """For an API, these are its names."""
    cases: dict[str, int] = {}
    """How many cases ran, by source: `opinfo`, `seeded`, `fresh`, `amended`. An API has others."""
    rounding: dict[str, int] = {}
    """How many of them passed outside the tolerances: as one of libtorch's other code `paths`
    answers, or by their `accuracy` against its float64 answer."""
    edge_cases: dict[str, int] = {}
    """How many cases ran that may also throw, by kind, such as `complex` and `undefined`."""
    seed: int | None = None
    before: tuple[str, ...] = ()
    """For a repair: what was missing, and the smallest cases that failed."""
    after: tuple[str, ...] = ()
    """For a repair: what the patched code does in those smallest cases."""
    changed_value: str | None = None
    """For a repair: a call whose result had other values on the base. `None` if there is none."""
    earlier: tuple[str, ...] = ()
    """At full depth: others' tests that fail without this change too."""
    kernel_faults: tuple[KernelFault, ...] = ()
    timings: tuple[Timing, ...] = ()
    """One call at a large and at a small size. A job for many ops takes none."""
    needs: tuple[str, ...] = ()
    """The ops that its code calls. The job brings them, and reports them first."""
    reason: str | None = None
    """For `failed` and `unsupported`: the smallest failing case, or why nothing was tried. For
    `partial`: what was judged, and what throws."""
    suggestions: tuple[str, ...] | None = None
    """The nearest names, possibly none, when libtorch has no such op. Otherwise `None`."""
    document: str | None = None
    """This op's PCAT document, in Markdown."""

    @property
    def checks(self) -> dict[str, str]:
        """Say what each key of its evidence means."""
        more = _HAND_WRITTEN_CHECK if HAND_WRITTEN in self.evidence else {}
        return API_CHECKS if self.kind == "api" else CHECKS | more

    @property
    def succeeded(self) -> bool:
        return self.status not in ("failed", "unsupported")


class Environment(Message):
    """What the evidence holds for."""

    paddle: str
    paddle_commit: str
    """The commit that the installed wheel was built from."""
    torch: str
    compiler: str
    device: str = "cpu"
    depth: Literal["overlay", "full"] = "overlay"


class Coverage(Message):
    """How many of a patch's new lines its new gtests run, as gcov counts them."""

    covered: int
    lines: int
    """The new lines, outside the tests, that have code in the test programs."""
    missed: tuple[str, ...] = ()
    """Such as `ATen/ops/sin.h:41`."""

    @property
    def enough(self) -> bool:
        return self.covered >= WANTED_COVERAGE * self.lines


class Approval(Message):
    """One that Paddle's CI will ask for before the patch can be merged."""

    cause: str
    """What in the patch needs it, as a phrase such as "a new `cc_test`"."""
    approvers: tuple[str, ...] = ()
    """Those that the base's own script names. Empty where the base has no such script."""


class Review(Message):
    """What Paddle's gates will see in a patch."""

    added_lines: int
    coverage: Coverage | None = None
    approvals: tuple[Approval, ...] = ()
    existing_tests: tuple[str, ...] = ()
    """The base's tests that were run before and after it."""


class Patch(Message):
    """A change to one repository."""

    diff: str
    """For `git apply`."""
    base_commit: str | None = None
    """The checkout's commit that it was made on; `None` when the runner had no checkout."""
    originals: dict[str, str] = {}
    """The earlier text of each changed file, from which a dry run builds its upstream."""
    review: Review | None = None
    """Only a Paddle patch has one."""


class Part(Message):
    """One step of work that is too large for Paddle's size gate, with pull requests of its own."""

    ops: tuple[str, ...]
    """The ops that it changes, each after what it needs. Empty if it has only shared helpers."""
    paddle: Patch
    pcat: Patch | None = None
    """Both are against the base with the earlier parts applied. Helpers have no PCAT patch."""


class CompatResult(ResultMessage):
    """Everything that a runner returns for a job."""

    kind: Literal["compat"] = "compat"
    ops: tuple[OpReport, ...] = ()
    """The job's ops and those that they need, each after what it needs."""
    environment: Environment | None = None
    paddle: Patch | None = None
    pcat: Patch | None = None
    """These two have all of the work."""
    parts: tuple[Part, ...] = ()
    """The same work in order, where it is too large for one pull request. Otherwise empty."""
    wheel_too_old: bool = False
    """The error is that this runner's Paddle wheel does not fit the base. Another may."""

    @property
    def succeeded(self) -> bool:
        return self.error is None and all(op.succeeded for op in self.ops)


_DIFFS = {"paddle": {"diff", "originals"}, "pcat": True}
WITHOUT_DIFFS: Any = _DIFFS | {"parts": {"__all__": _DIFFS}}
"""What a report leaves out of a `CompatResult`."""
