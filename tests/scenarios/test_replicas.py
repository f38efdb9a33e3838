"""Two servers and three runners, as real processes, on a real PostgreSQL."""

import contextlib
import signal

import psycopg
import pytest

from tests.standin.ci import fails
from tests.standin.server import Mishap
from tests.standin.state import Refusal
from tests.support import logs
from tests.support.postgres import postgres
from tests.support.processes import Runner, Server, until
from tests.support.world import POLLING

OPS = ("sin", "cos", "tan", "exp", "log", "erf")


@pytest.fixture
def database():
    with postgres() as server:
        yield server


@pytest.mark.long
def test_every_job_publishes_once_though_a_replica_and_a_runner_die(own_world, database, tmp_path):
    world, doomed = own_world, own_world.bot
    doomed.settings |= POLLING | {"database_url": database.url, "runner_slots": 0}
    doomed.settings |= {"lease_seconds": 12, "failover_seconds": 10}
    (tmp_path / "second").mkdir()
    survivor = Server(tmp_path / "second", **doomed.settings)
    for op in OPS:
        world.script.hold(op)
    with contextlib.ExitStack() as stack:
        stack.callback(survivor.kill)
        doomed.start()
        issues = {op: world.ask_for(op) for op in OPS[:4]}  # their workflows are the first's
        runners = [stack.enter_context(Runner("r0", doomed))]
        runners[0].logs("lease taken")
        survivor.start()
        assert survivor.headers == doomed.headers != {}, "they share the status token"
        runners += [stack.enter_context(Runner(f"r{n}", doomed, survivor)) for n in (1, 2)]
        for op in OPS[4:]:
            issues[op] = world.tracker.open_issue()
            delivery = issues[op].label(f"compat:{op}")
            for server in (doomed, survivor):
                server.hears(delivery)
        until(lambda: sum(len(world.script.starts(op)) for op in OPS) == 3, "three busy runners")

        runners[0].process.kill()
        # The first server dies with a pull request made, and its reply lost.
        lost = Mishap("pulls/create", doomed.kill, Refusal(502, "Bad Gateway"), after=True)
        world.github.mishaps.append(lost)
        for op in OPS:
            world.script.release(op)

        for op, issue in issues.items():
            survivor.reaches(issue, "published")
            for pull in world.published_once(issue, op):
                assert pull.fork.git("rev-list", "--count", f"{pull.base}..{pull.branch}") == "1"
        assert not doomed.running and "took over from a server" in survivor.log
        assert len(survivor.jobs()) == len(OPS)
        assert sum(len(world.script.starts(op)) for op in OPS) > len(OPS), "one ran again"

        pull = world.pulls("sin")[0]
        run = world.paddle.ci.run(pull, {"Linux-CPU": fails(logs.NETWORK)})
        until(lambda: run.attempt == 2, "the watch to go on")
        assert 'opferry_jobs{state="published"} 6' in survivor.request("GET", "/metrics")[1]
        assert survivor.request("GET", "/")[0] == survivor.request("GET", "/readyz")[0] == 200
        assert not list(doomed.settings["data_dir"].rglob("*.sqlite"))
        assert "Traceback" not in survivor.log and "a-database-password" not in survivor.log


@pytest.mark.long
def test_a_server_that_loses_the_database_stops_and_its_next_start_goes_on(own_world, database):
    world, bot = own_world, own_world.bot
    bot.settings |= {"database_url": database.url, "failover_seconds": 10}
    world.script.hold("sin")
    bot.start()
    issue = world.ask_for("sin")
    world.script.started("sin")

    database.stop()
    assert bot.process.wait(60) == 1
    database.start()
    world.script.release("sin")
    bot.start()

    bot.reaches(issue, "published")
    world.published_once(issue, "sin")


@pytest.mark.long
def test_a_replica_that_freezes_with_a_lock_is_taken_over(own_world, database, tmp_path):
    world, frozen = own_world, own_world.bot
    frozen.settings |= {"database_url": database.url, "failover_seconds": 10}
    (tmp_path / "second").mkdir()
    healthy = Server(tmp_path / "second", **frozen.settings)
    with contextlib.ExitStack() as stack:
        stack.callback(healthy.kill)
        frozen.start()
        healthy.start()
        # It holds the lock of Paddle's fork while it opens a pull request.
        freeze = Mishap("pulls/create", lambda: frozen.process.send_signal(signal.SIGSTOP))
        world.github.mishaps.append(freeze)
        issues = {"sin": world.ask_for("sin")}
        until(lambda: world.pulls("sin"), "the replica to freeze")

        issues["cos"] = world.tracker.open_issue()
        healthy.hears(issues["cos"].label("compat:at::cos"))

        for issue in issues.values():
            healthy.reaches(issue, "published")
        assert "ended the connections of a frozen server" in healthy.log
        frozen.process.send_signal(signal.SIGCONT)
        assert frozen.process.wait(60) == 1
        for op, issue in issues.items():
            world.published_once(issue, op)
        assert "Traceback" not in healthy.log


@pytest.mark.long
def test_a_nul_in_a_runners_text_harms_no_other_job(own_world, database):
    world = own_world
    world.bot.settings |= {"database_url": database.url, "require_approval": "true"}
    world.script.write("sin", report={"document": "# A\0B \\u0000\n"})
    world.bot.start()
    world.bot.reaches(world.ask_for("sin"), "awaiting-approval")

    world.bot.reaches(world.ask_for("cos"), "awaiting-approval")

    metrics = world.bot.request("GET", "/metrics")[1]
    assert 'opferry_jobs{state="awaiting-approval"} 2' in metrics


@pytest.mark.long
def test_a_server_starts_though_a_frozen_one_holds_the_lock_of_the_tables(own_world, database):
    """These two connections are all that PostgreSQL sees of a server that froze in a write."""
    own_world.bot.settings |= {"database_url": database.url, "failover_seconds": 10}
    ping, writing = (
        psycopg.connect(database.url, application_name=name)
        for name in ("opferry 0 pinging", "opferry 0")
    )
    with contextlib.closing(ping), contextlib.closing(writing):
        writing.execute("SELECT pg_advisory_xact_lock(hashtext('opferry_live'))")

        own_world.bot.start()

    assert "ended the connections of a frozen server" in own_world.bot.log
    own_world.bot.kill()
