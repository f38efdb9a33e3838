"""This module finds an open pull request for an op among a thousand, in a few requests."""

import re
from collections.abc import Iterable

from bot.forge.protocols import PullDetails, Upstream
from bot.jobs.text import MARKER_PREFIX
from bot.kinds.compat.record import CompatRecord
from bot.kinds.compat.text import marks_of
from bot.model.records import Pull
from runners.protocol import op_of, other_api
from runners.protocol.paths import own_headers

MAX_CANDIDATES = 20


def candidates(pulls: Iterable[PullDetails], op: str, our_login: str) -> list[Pull]:
    """Return others' pull requests that name the op, the likeliest first."""
    named = re.compile(rf"(?<![a-z0-9]){re.escape(op)}(?![a-z0-9])", re.IGNORECASE)

    def likelihood(pull: PullDetails) -> tuple[bool, ...]:
        text = f"{pull.title}\n{pull.body}".lower()
        return f"at::{op}" in text, "compat" in text, bool(named.search(pull.title))

    theirs = (p for p in pulls if not (p.author == our_login and MARKER_PREFIX in p.body))
    naming = (p for p in theirs if p.open and named.search(f"{p.title}\n{p.body}"))
    return [p.pull for p in sorted(naming, key=likelihood, reverse=True)[:MAX_CANDIDATES]]


async def find_competing_pull(upstream: Upstream, name: str) -> Pull | None:
    """Words only nominate a pull request; writing a header of its own is what counts."""
    if not (headers := {path.lower() for path in own_headers(name)}):
        return None
    api, author = other_api(name), await upstream.author()
    word = re.findall(r"\w+", api.name.removesuffix(".h"))[-1] if api else op_of(name)
    for pull in candidates(await upstream.search(word), word, author.login):
        if headers.intersection(map(str.lower, await upstream.files(pull))):
            return pull
    return None


def carrier(
    ours: Iterable[PullDetails], api: str, job: CompatRecord, *, every_part: bool
) -> Pull | None:
    """Return our open pull request that has `api` or leads up to it, unless the job renews it.

    A job renews the pull request for the same ops and the same part, or those of `every_part`.
    """
    for pull in ours:
        if pull.open and (marks := marks_of(pull)) and api in (*marks.ops, *marks.asked):
            same_part = every_part or marks.part == job.part_number
            if not (same_part and set(marks.asked) == set(job.apis)):
                return pull.pull
    return None
