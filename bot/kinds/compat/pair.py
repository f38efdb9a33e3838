"""PCAT's checks depend on the Paddle pull request of the same pair."""

import datetime
from collections.abc import Sequence

from bot.ci.inspection import sibling_of
from bot.jobs.context import current, watching
from bot.kinds.compat.record import CompatRecord
from bot.model.records import now
from bot.model.watch import Watch
from bot.triage.findings import STYLE_KINDS, Finding
from runners.protocol.paths import own_headers


async def paddle_headers(job: CompatRecord, watch: Watch) -> list[str]:
    """An old wheel can fail PCAT's test inside the very header that Paddle's side repairs."""
    paired = await _paddle_side(watch)
    return [path for api in job.subjects for path in own_headers(api)] if paired else []


async def in_view_of_paddle(watch: Watch, findings: Sequence[Finding]) -> Sequence[Finding]:
    if not (paddle := await _paddle_side(watch)):
        return findings
    if paddle.state != "merged":  # its watch may be stopped, or behind
        state = await watching().checks.pull(paddle.pull)
        paddle = paddle.changed(state=state.state, merged_at=state.merged_at)
    nightly = datetime.timedelta(hours=current().settings.nightly_hours)
    return [given_paddle(finding, paddle, nightly, now()) for finding in findings]


async def _paddle_side(watch: Watch) -> Watch | None:
    return await sibling_of(watch) if watch.project == "pcat" else None


def given_paddle(
    finding: Finding, paddle: Watch, nightly: datetime.timedelta, now: datetime.datetime
) -> Finding:
    """PCAT builds on Paddle's nightly wheel, so a new op's test fails until that has the op."""
    if finding.verdict != "real" or not finding.touches or finding.kind in STYLE_KINDS:
        return finding

    def becomes(verdict: str, why: str, until: datetime.datetime | None = None) -> Finding:
        return finding.model_copy(update={"verdict": verdict, "why": why, "until": until})

    if paddle.state == "closed":
        return becomes("unknown", f"The test needs `{paddle.pull}`, which was closed unmerged.")
    if not paddle.merged_at:
        return becomes("waiting", f"The test needs `{paddle.pull}`, which is not merged yet.")
    ready = paddle.merged_at + nightly
    if now < ready:
        return becomes("waiting", f"`{paddle.pull}` has not reached a nightly wheel yet.", ready)
    if finding.check.started_at and finding.check.started_at < ready:
        return becomes("flaky", f"The job ran before `{paddle.pull}` reached a nightly wheel.")
    return finding
