"""GitHub's own example payloads, from `@octokit/webhooks-examples`."""

import functools
import json
from pathlib import Path

MODULES = Path(__file__).parents[2] / "node_modules"


@functools.cache
def examples():
    """Each with its event's name."""
    events = json.loads(
        (MODULES / "@octokit/webhooks-examples/api.github.com/index.json").read_text()
    )
    return [(event["name"], example) for event in events for example in event["examples"]]


def example(event, action):
    found = (
        payload for name, payload in examples() if (name, payload.get("action")) == (event, action)
    )
    return json.loads(json.dumps(next(found)))
