"""Running cases in a process that may crash."""

import os
import subprocess
import sys
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import Self

from runners.compat.aten import Entry
from runners.compat.cache import digest
from runners.compat.toolchain import DRIVER_SOURCES, BuildError, Framework
from runners.compat.verify import wire
from runners.compat.verify.outcome import Outcome
from runners.compat.verify.values import Case
from runners.machine import MachineError
from templates import render

Target = tuple[str, Entry]
"""An entry, and the namespace around its `at`: empty for the real one."""
Route = Callable[[Entry], Target]

_PIPE_BYTES = 1 << 18
_BURST_BYTES = _PIPE_BYTES // 2


def directly(entry: Entry) -> Target:
    return "", entry


def host(framework: Framework) -> Path:
    """The program that loads plugins. It is built once for each framework."""
    code = framework.cached_object(DRIVER_SOURCES / "host.cc", f"-I{DRIVER_SOURCES}")

    def fill(folder: Path) -> None:
        framework.link([code], folder / "host", "-ldl")

    return framework.cache.folder("hosts", digest(str(code)), fill) / "host"


def build_plugin(
    framework: Framework,
    folder: Path,
    headers: Sequence[str],
    targets: Sequence[Target],
    source: str = "",
) -> Path:
    """One translation unit with a thunk for each target, however many candidates they are of."""
    text = render("compat/driver/plugin.cc.j2", headers=headers, targets=targets, source=source)
    (folder / "plugin.cc").write_text(text, encoding="utf-8")
    options = ("-shared", f"-I{DRIVER_SOURCES}")
    return framework.compile(folder / "plugin.cc", folder / "plugin.so", *options)


class Driver:
    """A running host with one plugin."""

    def __init__(self, framework: Framework, plugin: Path, targets: Sequence[Target]) -> None:
        self._thunks = {target: index for index, target in enumerate(targets)}
        self._process = subprocess.Popen(
            [host(framework), plugin],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            pipesize=_PIPE_BYTES,
            # One thread: libtorch's rounding then does not depend on the number of cores.
            env=os.environ | {"OMP_NUM_THREADS": "1", "MKL_NUM_THREADS": "1"},
        )
        refusal = self._reply()
        if refusal is not None:
            self.close()
            raise BuildError(f"the code compiles, but loading it {refusal}")

    def run(self, case: Case) -> Outcome:
        return self.run_all([case])[0]

    def run_all(self, cases: Iterable[Case], route: Route = directly) -> list[Outcome]:
        """Requests go in bursts that fit the pipe, so neither side waits for each case."""
        outcomes: list[Outcome | None] = []
        burst: list[bytes] = []
        size = 0
        for case in cases:
            target = route(case.entry)
            request = wire.encode(case, self._thunks[target], target[1])
            if size + len(request) > _BURST_BYTES:
                outcomes += self._exchange(burst)
                burst, size = [], 0
            burst.append(request)
            size += len(request)
        return [outcome for outcome in outcomes + self._exchange(burst) if outcome]

    def restart(self) -> None:
        """Go on in a new process, with none of the damage that earlier cases may have done."""
        self._exchange([wire.RESTART])

    def close(self) -> None:
        self._process.communicate()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _exchange(self, requests: Sequence[bytes]) -> list[Outcome | None]:
        assert self._process.stdin
        self._process.stdin.write(b"".join(requests))
        self._process.stdin.flush()
        return [self._reply() for _ in requests]

    def _reply(self) -> Outcome | None:
        assert self._process.stdout
        head = self._process.stdout.read(8)
        if not head:
            code = self._process.wait()
            raise MachineError(f"The verifier's host process ended with code {code}.")
        return wire.decode(self._process.stdout.read(int.from_bytes(head, sys.byteorder)))
