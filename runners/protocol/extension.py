"""The extension job and its report. They are stored as JSON, so a new field needs a default."""

from typing import Literal

from runners.protocol.models import Environment, JobMessage, Message, ResultMessage, Sources

ExtensionStatus = Literal["verified", "partial", "failed"]
MOST_LISTED = 200
"""A list of differences, of missing names or of failed tests ends after this many."""


class ExtensionJob(JobMessage):
    """Build a PyTorch extension on Paddle, and compare it with torch."""

    kind: Literal["extension"] = "extension"
    sources: Sources | None = None
    """The project's files. On the command line, a folder takes their place."""
    test: str | None = None
    """The shell command that runs the project's tests. `None` looks for them."""


class Files(Message):
    """The sources that the project's build names."""

    total: int = 0
    """This counts the CPU sources."""
    compiled: int = 0
    """So many of them compile on Paddle."""
    failed: tuple[str, ...] = ()
    failed_on_torch: dict[str, str] = {}
    """These do not compile on torch either. Each has its first error."""
    cuda: tuple[str, ...] = ()
    """These need CUDA, and were neither built nor run."""


class Missing(Message):
    """One thing that the compiler or the linker did not find."""

    name: str | None = None
    """This is the API, where the message names one."""
    stage: Literal["compiler", "linker"]
    file: str
    line: int | None = None
    message: str
    count: int = 1

    @property
    def place(self) -> str:
        return f"{self.file}:{self.line}" if self.line else self.file


class Need(Message):
    """An op or another API that the project uses, and that opferry's headers add or repair."""

    name: str
    used_at: str | None = None
    """This is `path:line`. It is `None` if only another need brings this one."""


class Counts(Message):
    """The calls into the project's C++. The first five counts add up to `recorded`."""

    matched: int = 0
    differed: int = 0
    """Paddle gave another answer, or crashed."""
    refused: int = 0
    """Paddle threw an error where torch gave an answer."""
    not_compared: int = 0
    past_limit: int = 0
    """The tests made these calls after the recorder's limits were reached."""
    recorded: int = 0
    """A call that repeats an earlier one exactly is not counted again."""


class Difference(Message):
    function: str
    call: str
    detail: str
    test: str | None = None


class Calls(Counts):
    with_gradients: int = 0
    errors: int = 0
    """Both frameworks threw."""
    by_accuracy: int = 0
    by_distribution: int = 0
    with_unset_memory: int = 0
    without_tensors: int = 0
    """These six say more about the calls that matched."""
    functions: dict[str, Counts] = {}
    not_called: tuple[str, ...] = ()
    why_not_compared: dict[str, int] = {}
    differences: tuple[Difference, ...] = ()


class Failure(Message):
    """Tests that pass on torch, and fail on Paddle with the same message."""

    message: str
    count: int
    first: str


class Tests(Message):
    command: str
    passed_on_torch: int
    failed_on_torch: int
    skipped_on_torch: int
    torch_error: str | None = None
    """This is the first failure on torch."""
    passed_on_paddle: int = 0
    """This counts only tests that passed on torch."""
    in_extension: tuple[Failure, ...] = ()
    in_paddle_python: tuple[Failure, ...] = ()


class ExtensionResult(ResultMessage):
    kind: Literal["extension"] = "extension"
    bad_input: bool = False
    """The error is that the folder is no extension, or that the output cannot go where asked."""
    name: str = ""
    commit: str | None = None
    """This is the commit of the job's `sources`."""
    status: ExtensionStatus = "failed"
    reasons: tuple[str, ...] = ()
    """These sentences say why the status is not `verified`."""
    notes: tuple[str, ...] = ()
    """These sentences say what else limits the evidence."""
    environment: Environment | None = None
    modules: dict[str, bool] = {}
    """This says of each compiled module whether it was built for Paddle."""
    imports: dict[str, str | None] = {}
    """Each name that imports on torch has its error on Paddle, or `None`."""
    files: Files = Files()
    calls: Calls = Calls()
    tests: Tests | None = None
    missing: tuple[Missing, ...] = ()
    needed: tuple[Need, ...] = ()
    """Each comes after what it needs, so this is the order in which to send the patches."""
