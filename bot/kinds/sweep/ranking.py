"""This module ranks a sweep's findings, with the most wanted first."""

from collections.abc import Collection, Iterable, Mapping
from pathlib import Path
from typing import TypeVar

from bot.kinds.sweep.demand import Demand
from bot.model.errors import BadInput
from bot.model.records import Record, canonical
from runners.protocol import CudaOp, Environment, PaddleApi, PaddleOp, SweepResult, api_name

PORTS = "ported-ops"


class PaddleRow(PaddleOp, Demand):
    @property
    def api(self) -> str:
        return self.name.lower()


class ApiRow(PaddleApi, Demand):
    @property
    def api(self) -> str:
        return self.name


class AscendRow(CudaOp, Demand):
    author: str | None = "rules"
    """The rules can try any op. Only a job shows whether it passes."""


class Ranking(Record):
    environment: Environment
    paddle_commit: str | None
    ops: tuple[PaddleRow, ...]
    """These are all the public ops, whatever their state."""
    apis: tuple[ApiRow, ...] = ()
    """These are the other APIs that opferry can write."""
    ascend: tuple[AscendRow, ...]
    """These are the CUDA ops that have no port yet."""
    from_checkout: bool
    ported: int | None
    """This many CUDA ops have a port. It is `None` when there is no `ascend_root` to look in."""

    @property
    def rows(self) -> list[PaddleRow | ApiRow]:
        """Return the ops and the other APIs in one order."""
        return sorted((*self.ops, *self.apis), key=_order)

    @property
    def lacking(self) -> list[PaddleRow | ApiRow]:
        return [row for row in self.rows if row.lacking]

    @property
    def versions(self) -> str:
        """Return the versions that a verdict rests on. The commit moves daily, and is left out."""
        on = self.environment
        return f"torch {on.torch}, Paddle {on.paddle} ({on.paddle_commit[:12]})"


Row = TypeVar("Row", PaddleRow, ApiRow, AscendRow)


def rank(
    result: SweepResult, demand: Mapping[str, Demand], ported: Collection[str] | None
) -> Ranking:
    assert result.environment

    def ranked(kind: type[Row], ops: Iterable[PaddleOp | CudaOp]) -> tuple[Row, ...]:
        rows = (kind(**dict(op), **dict(demand.get(api_name(op.name), Demand()))) for op in ops)
        return tuple(sorted(rows, key=_order))

    unported = [op for op in result.cuda_ops if op.name.lower() not in (ported or ())]
    return Ranking(
        environment=result.environment,
        paddle_commit=result.paddle_commit,
        ops=ranked(PaddleRow, result.ops),
        apis=ranked(ApiRow, result.apis),
        ascend=ranked(AscendRow, unported),
        from_checkout=result.from_checkout,
        ported=None if ported is None else len(result.cuda_ops) - len(unported),
    )


def _order(row: PaddleRow | ApiRow | AscendRow) -> tuple[int, int, bool, bool, str]:
    tags = row.tags
    return -row.repos, -row.uses, "core" not in tags, "pointwise" not in tags, row.name.lower()


def read_ported(root: Path | None) -> set[str] | None:
    """Return the ops that have a folder under `ported-ops/`, which may itself be the root."""
    if root is None:
        return None
    if not root.is_dir():
        raise BadInput(f"ascend_root, {root}, is not a folder")
    folder = root if root.name == PORTS else root / PORTS
    return {api for port in folder.glob("*/") if (api := canonical(port.name))}
