import re

import pytest
from gidgethub.sansio import Event
from hypothesis import given
from hypothesis import strategies as st

from bot.app.intake import Intake
from bot.forge.protocols import Role
from bot.jobs.decisions import new_job
from bot.jobs.kind import job_kinds, subject_of
from bot.model.settings import Settings
from handlers import intents_of
from handlers.intents import Checked, Start
from tests.standin.state import Issue
from tests.support.records import ISSUE, NOON


async def kinds(delivery):
    event = Event(delivery.payload, event=delivery.event, delivery_id=delivery.guid)
    return [intent.kind for intent in await intents_of(event)]


@pytest.fixture
def issue():
    return Issue("team/ops", 1)


@pytest.mark.parametrize(
    "label",
    [
        "compat:at::abs",
        "Compat:AT::Abs",
        " compat : at::abs \r\n",
        "\ufeffcompat:abs",
        "compat：at：：abs",
        "compat:\u00a0abs\u200b",
        "compat:`torch.abs`",
        "compat:at::abs_",
    ],
)
def test_a_label_as_people_type_it(label):
    assert subject_of(label) == "at::abs"


@pytest.mark.parametrize("kind", job_kinds())
@given(st.text(max_size=40) | st.text("abs_:. /-\n", max_size=12))
def test_whatever_a_label_names_is_safe_in_a_branch_a_path_and_a_query(kind, text):
    start = Start(issue=ISSUE, sender="triager", label=f"{kind}:{text}")
    job = new_job("delivery", start, Role.WRITE, NOON)

    if job.active and kind == "extension":
        assert re.fullmatch(r"[\w.-]+/[\w.-]+(@\w[\w./+-]*)?", job.op, re.ASCII)
        assert not {".", ".."} & {*job.op.split("/")[:2]}
    elif job.active:
        assert job.op.isascii() and job.op.isidentifier()
        assert job.api in (f"at::{job.op}", f"{kind}:{job.op}")
    else:
        assert (job.state, job.api) == ("failed", None)


async def test_labels_start_and_withdraw(issue):
    assert await kinds(issue.label("compat:at::abs")) == ["start"]
    assert await kinds(issue.unlabel("compat:at::abs")) == ["withdraw"]
    assert await kinds(issue.close()) == ["close"]


@pytest.mark.parametrize("label", ["bug", "compat", "compatibility:abs", "not compat:abs"])
async def test_other_labels_are_not_ours(issue, label):
    intake = Intake(Settings(), watches=None, inbox=None)
    for delivery in (issue.label(label), issue.unlabel(label)):
        event = Event(delivery.payload, event=delivery.event, delivery_id=delivery.guid)
        assert not await intake.accept(delivery.guid, await intents_of(event))


async def test_only_a_persons_new_comment_commands(issue):
    edited = issue.comment("/approve", by="maintainer")
    edited.payload["action"] = "edited"

    assert await kinds(issue.comment("/APPROVE \r\n", by="maintainer")) == ["command"]
    assert await kinds(issue.comment("/approve", by="another[bot]")) == []
    assert await kinds(edited) == []


@pytest.mark.parametrize("name", ["check_run", "check_suite", "workflow_run", "status"])
async def test_each_kind_of_check_event_gives_its_commit(name):
    subject = {"sha": "a" * 40} if name == "status" else {name: {"head_sha": "a" * 40}}
    payload = {"action": "completed", "repository": {"full_name": "a/b"}, **subject}

    heard = await intents_of(Event(payload, event=name, delivery_id="1"))

    assert heard == [Checked(repository="a/b", sha="a" * 40)]
