"""What the webhook refuses, over real HTTP."""

import json
import urllib.parse

import pytest

from tests.standin.state import Issue
from tests.support.processes import Server, signature

LABELLED = Issue("team/ops", 999).label("compat:at::forged").payload
LABELLED["issue"]["updated_at"] = "2026-05-04T12:00:00Z"  # test ids must not vary
BODY = json.dumps(LABELLED).encode()


def altered(**fields):
    return json.dumps(LABELLED | fields).encode()


@pytest.mark.parametrize(
    "signed",
    [None, "", signature(BODY, "another secret"), signature(BODY + b" "), "sha256=é", "sha1=00"],
)
def test_a_delivery_without_the_right_signature_is_refused(world, signed):
    status, _ = world.bot.post(BODY, x_hub_signature_256=signed)

    assert status == 401
    world.settle()
    assert "at::forged" not in [job["api"] for job in world.bot.jobs()]


@pytest.mark.parametrize(
    ("body", "headers"),
    [
        (b"", {}),
        (b"{", {}),
        (b"\xff\xfe", {}),
        (b"[]", {}),
        (b"[" * 100_000, {}),
        (altered(action=["labeled"]), {}),
        (altered(issue=None), {}),
        (altered(issue={"number": 2**70}), {}),
        (altered(label={"name": "compat:\ud800"}), {}),
        (altered(label={"name": "compat:" + "a" * 5000}), {}),
        (altered(repository={"full_name": "../.."}), {}),
        (altered(repository={"full_name": "team/.."}), {}),
        (altered(sender={"login": "a/../b"}), {}),
        (BODY, {"content_type": "text/plain"}),
        (BODY, {"content_type": "application/json; charset=nonsense"}),
        (BODY, {"x_github_event": None}),
        (BODY, {"x_github_delivery": None}),
        (BODY, {"x_github_delivery": "é"}),
    ],
    ids=lambda value: str(value)[-30:],
)
def test_a_malformed_delivery_gets_a_reason(world, body, headers):
    status, reason = world.bot.post(body, **headers)

    assert status == 400
    assert 0 < len(reason) < 300


def test_a_delivery_of_megabytes_is_read_but_one_past_githubs_limit_is_not(world):
    large = json.dumps({"zen": "a" * 3_000_000}).encode()

    assert world.bot.post(large, event="ping") == (200, '{"status": "ignored"}')
    assert world.bot.post(b"", content_length=str(26 * 2**20))[0] == 413


def test_a_form_encoded_delivery_is_understood(world):
    issue = world.tracker.open_issue()
    payload = json.dumps(issue.label("compat:at::mean", by="visitor").payload)
    body = urllib.parse.urlencode({"payload": payload}).encode()

    status, _ = world.bot.post(body, guid="form", content_type="application/x-www-form-urlencoded")

    assert status == 202
    world.bot.reaches(issue, "refused")


def test_health_and_the_pages_of_jobs(world):
    assert world.bot.request("GET", "/healthz") == (200, '{"status": "ok", "dry_run": false}')
    assert world.bot.request("GET", "/api/jobs?page=50") == (200, '{"jobs": []}')
    assert world.bot.request("GET", "/api/jobs?page=-1")[0] == 400


def test_a_server_with_no_secret_accepts_nothing(tmp_path):
    bot = Server(tmp_path, webhook_secret=" ").start()
    try:
        for signed in (None, signature(BODY, ""), signature(BODY, " ")):
            assert bot.post(BODY, x_hub_signature_256=signed)[0] == 403
        assert bot.jobs() == []
    finally:
        bot.kill()
