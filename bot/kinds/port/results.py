"""These pure functions say whether a runner's result bears out its verdict on a port."""

from bot.model.errors import Problem
from runners.protocol.port import PORT_CHECKS, PortJob, PortReport, PortResult


def port_report(asked: PortJob, result: PortResult) -> PortReport:
    """Return the verdict on a port, if the result bears it out.

    Its label follows from its evidence.
    """
    if result.error:
        raise Problem(result.error)
    if [report.name for report in result.ops] != list(asked.ops):
        raise Problem(f"The runner's result is not about {asked.ops[0]}.")
    (report,) = result.ops
    if any(each.approved and each.id not in asked.approved for each in report.downgrades):
        raise Problem("The runner's result has a downgrade that nobody approved.")
    evidence = dict.fromkeys(PORT_CHECKS, "not-run") | report.evidence
    checked = all(evidence[check] == "passed" for check in ("lint", "device_check", "emulation"))
    if report.succeeded and not (checked and report.emulation and "README.md" in report.files):
        raise Problem(f"The runner's evidence does not support publishing {report.name}.")
    return report.model_copy(update={"evidence": evidence})


def checked_report(result: PortResult) -> PortReport:
    """Return the verdict on a pull request's port, if the runner has checked its files."""
    if result.error:
        raise Problem(result.error)
    if not result.commit or len(result.ops) != 1:
        raise Problem("The runner did not check these files. It may need a newer opferry.")
    report = result.ops[0]
    checks = ("lint", "device_check", "emulation", "package_tests")
    if report.succeeded and any(report.evidence.get(check) != "passed" for check in checks):
        raise Problem("The runner's evidence does not support its verdict.")
    return report.model_copy(update={"files": {}})


def why_not(report: PortReport) -> str:
    """Return the first thing that keeps a port from its pull request."""
    board = report.board
    reasons = (
        *map(str, report.blockers),
        report.failure,
        board and report.evidence["npu"] == "failed" and board.tests,
        board and not board.optimisation and "\n".join(board.build_errors.values()),
        report.pending and "It has a downgrade that is not approved.",
    )
    return next(
        (reason for reason in reasons if reason and isinstance(reason, str)), "A check failed."
    )
