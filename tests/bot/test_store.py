"""What one release stores, the next must read."""

import contextlib
import json
import sqlite3

import pytest

from bot.errors import Problem
from bot.jobs import Pull
from bot.settings import Settings
from bot.store import database
from bot.store.deliveries import DeliveryStore
from bot.store.jobs import JobStore
from tests.support.postgres import postgres
from tests.support.records import ISSUE, a_job

# Version 1 as it was released. Never edit these: add an upgrade that reads them.
WHERE = {"repository": "team/ops", "number": 1}
JOB_1 = {
    "id": "j",
    "issue": WHERE,
    "label": "compat:sin",
    "api": "at::sin",
    "requested_by": "triager",
    "created_at": "2026-05-04T12:00:00+08:00",
    "since": "2026-05-04T04:00:00Z",
    "state": "running",
}
INTENTS_1 = [{"kind": "start", "issue": WHERE, "sender": "triager", "label": "compat:sin"}]
VERSION_1 = f"""
CREATE TABLE schema_version (version INTEGER);
CREATE TABLE deliveries (number INTEGER PRIMARY KEY, id TEXT NOT NULL UNIQUE,
    received_at DATETIME NOT NULL, intents JSON NOT NULL, dispatched BOOLEAN NOT NULL);
CREATE TABLE jobs (number INTEGER PRIMARY KEY, id TEXT NOT NULL UNIQUE, issue TEXT NOT NULL,
    claim TEXT UNIQUE, record JSON NOT NULL);
INSERT INTO schema_version VALUES (1);
INSERT INTO deliveries VALUES (1, 'd', '2026-05-04 04:00:00', '{json.dumps(INTENTS_1)}', 0);
INSERT INTO jobs VALUES (1, 'j', 'team/ops#1', 'at::sin', '{json.dumps(JOB_1)}');
"""


def written(folder, script):
    with contextlib.closing(sqlite3.connect(folder / "db")) as connection:
        connection.executescript(script)
    return folder / "db"


def test_a_version_1_database_is_read(tmp_path):
    engine = database.open_database(written(tmp_path, VERSION_1))

    (job,) = JobStore(engine).of_issue(ISSUE)
    (delivery,) = DeliveryStore(engine).waiting()
    assert (job.api, job.active) == ("at::sin", True)
    assert JobStore(engine).holder("at::sin") == job
    assert delivery.intents[0].label == "compat:sin"


def test_an_upgrade_runs_once(tmp_path, monkeypatch):
    ran = []
    monkeypatch.setattr(database, "UPGRADES", (*database.UPGRADES, ran.append))
    monkeypatch.setattr(database, "VERSION", database.VERSION + 1)
    file = written(tmp_path, VERSION_1)

    database.open_database(file)
    database.open_database(file)

    assert len(ran) == 1


def test_a_newer_or_broken_database_is_refused(tmp_path):
    file = written(tmp_path, VERSION_1 + "UPDATE schema_version SET version = 999;")
    (tmp_path / "broken").write_text("not a database" * 100)

    with pytest.raises(Problem, match="newer opferry"):
        database.open_database(file)
    with pytest.raises(Problem, match="Cannot open"):
        database.open_database(tmp_path / "broken")


def test_a_step_that_ends_after_a_cancel_cannot_revive_the_job(tmp_path):
    jobs = JobStore(database.open_database(tmp_path / "db"))
    pull = Pull(repository="a/b", number=1, url="")
    jobs.admit(a_job())
    jobs.update("sin", state="cancelled")

    late = jobs.update("sin", state="published", pulls={"paddle": pull})

    assert (late.state, late.pulls) == ("cancelled", {"paddle": pull})
    assert jobs.admit(a_job()) == late, "admitting it again finds it"
    assert jobs.admit(a_job(id="next")).active, "its op is free"


@pytest.fixture(params=["sqlite", "postgresql"])
def engine(request, tmp_path):
    with contextlib.ExitStack() as stack:
        url = stack.enter_context(postgres()).url if request.param == "postgresql" else None
        engine = database.open_for_server(Settings(data_dir=tmp_path, database_url=url))
        stack.callback(engine.dispose)
        yield engine


def test_a_job_holds_the_ops_that_it_brings_until_it_ends(engine):
    jobs = JobStore(engine)
    jobs.admit(a_job("stack"))
    jobs.admit(a_job("hstack"))

    assert jobs.claim("stack", ["at::cat", "at::unsqueeze"]) is None
    assert jobs.claim("hstack", ["at::atleast_1d", "at::cat"]) == ("at::cat", jobs.get("stack"))
    assert jobs.holder("at::unsqueeze") == jobs.holder("at::stack") == jobs.get("stack")
    assert jobs.holder("at::atleast_1d") is None
    assert jobs.admit(a_job("cat")).state == "duplicate"

    jobs.update("stack", state="cancelled")

    assert jobs.holder("at::cat") is None
    assert jobs.claim("hstack", ["at::cat"]) is None
