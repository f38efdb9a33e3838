"""The ops that a job brings with the one it was asked for. Pure functions of the reports."""

from collections.abc import Sequence

from bot.errors import Problem
from runners.protocol import BadName, OpReport, api_name


def canonical(name: str) -> str | None:
    try:
        return api_name(name)
    except BadName:
        return None


def needed_by(asked: OpReport, reports: Sequence[OpReport]) -> tuple[OpReport, ...]:
    """What `asked` needs, directly or not, each after what it needs itself."""
    waiting = {canonical(report.name): report for report in reports if report is not asked}
    ordered: list[OpReport] = []

    def visit(report: OpReport) -> None:
        for name in report.needs:
            if need := waiting.pop(canonical(name), None):
                visit(need)
                ordered.append(need)

    visit(asked)
    # These names go into titles, markers and the list of allowed paths.
    if any(report.name.lower() != canonical(report.name) for report in ordered):
        raise Problem("The runner's result has a needed op whose name is malformed.")
    return tuple(ordered)
