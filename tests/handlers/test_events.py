import pytest
from gidgethub.sansio import Event
from hypothesis import given
from hypothesis import strategies as st

from handlers import intents_of
from handlers.intents import Checked
from handlers.labels import api_of
from tests.standin.state import Issue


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
    assert api_of(label) == "at::abs"


@given(st.text(max_size=40) | st.text("abs_:. /-\n", max_size=12))
def test_whatever_a_label_names_is_safe_in_a_branch_a_path_and_a_query(text):
    api = api_of(f"compat:{text}")

    assert api is None or (api.isascii() and api.removeprefix("at::").isidentifier())


async def test_labels_start_and_withdraw(issue):
    assert await kinds(issue.label("compat:at::abs")) == ["start"]
    assert await kinds(issue.unlabel("compat:at::abs")) == ["withdraw"]
    assert await kinds(issue.close()) == ["close"]


@pytest.mark.parametrize("label", ["bug", "compat", "compatibility:abs", "not compat:abs"])
async def test_other_labels_are_not_ours(issue, label):
    assert await kinds(issue.label(label)) == []
    assert await kinds(issue.unlabel(label)) == []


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
