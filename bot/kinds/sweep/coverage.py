"""This module counts the ops in each state, for the chart on the status page."""

from collections import Counter
from collections.abc import Iterable, Mapping

from bot.model.watch import Watch
from runners.protocol import other_api

LABELS = {
    "compatible": "In Paddle, and verified",
    "merged": "Merged from opferry",
    "open": "In an open pull request",
    "unjudged": "In Paddle, not judged",
    "wrong": "In Paddle, but wrong",
    "missing": "Missing",
}


def coverage(swept: Mapping[str, str], watches: Iterable[Watch]) -> dict[str, int]:
    """A merged op stays `merged` until a sweep finds it right. Without a sweep, only ours count."""
    states = {name.lower(): state for name, state in swept.items()}
    for watch in watches:
        ours = watch.project == "paddle" and watch.state != "closed"
        for api in (api for api in watch.apis if ours and not other_api(api)):
            if states.get(api) not in ("compatible", "merged"):
                done = watch.state == "merged" and api not in watch.unfinished
                states[api] = "merged" if done else "open"
    counts = Counter(states.values())
    return {state: counts[state] for state in LABELS if counts[state]}
