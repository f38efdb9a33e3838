"""What the agent is told: the op, PyTorch's implementation, Paddle's kernels, and what failed."""

import difflib
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from runners.compat.aten import Op, kernel_names
from runners.compat.author.kernels import RENAMED, paddle_api
from runners.compat.cpp import Function
from templates import render

NATIVE = "aten/src/ATen/native"
MOST_EXCERPTS, MOST_LINES = 12, 80


@dataclass(frozen=True)
class Excerpt:
    path: str
    line: int
    text: str


def brief(
    op: Op,
    wheel_include: Path,
    pytorch_root: Path | None,
    callable_ops: Sequence[str],
    findings: Sequence[str],
) -> str:
    return render(
        "compat/agent/brief.md.j2",
        op=op,
        traced=pytorch_root is not None,
        excerpts=list(implementation(op, pytorch_root))[:MOST_EXCERPTS] if pytorch_root else [],
        kernels=_candidates(op, wheel_include),
        callable_ops=callable_ops,
        findings=findings,
    )


def implementation(op: Op, pytorch_root: Path) -> Iterator[Excerpt]:
    """The CPU functions that the op dispatches to, their shape checks, and their inner kernels."""
    names = "|".join(map(re.escape, sorted(kernel_names(op))))
    start = re.compile(
        rf"(?m)^(?:TORCH_\w*(?:META|IMPL)_FUNC2?\((?:{names})\b"
        rf"|\w[\w:<>,&* ]* &?(?:{names}|{op.name}_kernel(?:_impl)?)\()"
    )
    folder = pytorch_root / NATIVE
    for path in (*sorted(folder.glob("*.cpp")), *sorted(folder.glob("cpu/*.cpp"))):
        text = path.read_text(encoding="utf-8", errors="replace")
        for match in start.finditer(text) if op.name in text else ():
            body = re.match(r"(?s)[^;{]*\{.*?\n\}", text[match.start() :])
            if body:
                shown = "\n".join(body[0].splitlines()[:MOST_LINES])
                line = text.count("\n", 0, match.start()) + 1
                yield Excerpt(path.relative_to(pytorch_root).as_posix(), line, shown)


def _candidates(op: Op, wheel_include: Path) -> list[Function]:
    api = paddle_api(wheel_include)
    stem = RENAMED.get(op.name, op.name.removeprefix("special_").removeprefix("linalg_"))
    names = [name for name in api if stem in name.split("_") or name == stem][:8]
    names += difflib.get_close_matches(stem, api, n=5)
    return [api[name] for name in dict.fromkeys(names)]
