"""Batches of ops, side by side on the machine's cores."""

import gc
import math
import multiprocessing.forkserver
import os
import traceback
from collections.abc import Callable, Iterator, Mapping, Sequence
from concurrent.futures import Future, ProcessPoolExecutor, as_completed
from typing import Any, Self, TypeVar

from runners.aten.ops import Op
from runners.compat.toolchain import Toolchain
from runners.compat.workspace import Workspace
from runners.host.machine import MachineError
from runners.host.process import OBJECTS_PER_COLLECTION

Item = TypeVar("Item")
Result = TypeVar("Result")
Task = Callable[[Workspace, Sequence[Item]], Mapping[Op, Result]]
Pending = list[Future[Mapping[Op, Result | "Broke"]]]

LARGEST_BATCH = 20
"""Beyond this, a compiler's start costs little, and its memory much."""
START_METHOD = "forkserver"


class Broke(str):
    """What an op gets in place of a result when opferry itself failed on it."""


def warm_up() -> None:
    """Import the workers' code once for all of them, while the job reads ATen's ops."""
    multiprocessing.forkserver.set_forkserver_preload(["runners.compat.campaign"])
    multiprocessing.forkserver.ensure_running()


class Workers:
    def __init__(self, toolchain: Toolchain) -> None:
        self._toolchain = toolchain
        self._cores = len(os.sched_getaffinity(0))
        context = multiprocessing.get_context(START_METHOD)
        self._pool = ProcessPoolExecutor(
            self._cores, context, gc.set_threshold, (OBJECTS_PER_COLLECTION,)
        )

    def start(
        self, task: Task[Item, Result], items: Mapping[Op, Item], share: int = 1
    ) -> Pending[Result]:
        """`share` is how many such calls have the cores between them."""
        ops, lanes = list(items), max(self._cores // share, 1)
        count = math.ceil(len(ops) / LARGEST_BATCH / lanes) * lanes
        # Neighbours are alike, so dealing them out evens the batches.
        batches = ({op: items[op] for op in ops[i::count]} for i in range(min(count, len(ops))))
        return [self._pool.submit(_work, self._toolchain, task, batch) for batch in batches]

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._pool.shutdown(cancel_futures=True)


def results(pending: Pending[Result]) -> Iterator[tuple[Op, Result | Broke]]:
    for future in as_completed(pending):
        yield from future.result().items()


def _work(toolchain: Toolchain, task: Task[Any, Any], batch: Mapping[Op, Any]) -> Mapping[Op, Any]:
    try:
        with Workspace(toolchain) as workspace:
            return task(workspace, list(batch.values()))
    except MachineError:
        raise
    except Exception as error:  # one op must not cost a long job all the others
        if len(batch) > 1:
            return {op: _work(toolchain, task, {op: item})[op] for op, item in batch.items()}
        traceback.print_exc()
        return dict.fromkeys(batch, Broke(f"opferry itself failed on it: {error!r}"))
