"""The status page, in headless Chromium."""

import base64
import contextlib
import sqlite3

import pytest
from playwright.sync_api import expect
from prometheus_client.parser import text_string_to_metric_families

from tests.standin.ci import PASSES, fails
from tests.support import logs
from tests.support.browser import new_page
from tests.support.processes import until
from tests.support.world import staged

TOKEN = "a-status-token"
BEARER = {"Authorization": f"Bearer {TOKEN}"}
HOSTILE = "<img src=x onerror=alert(1)>"


@pytest.fixture(scope="module")
def world(tmp_path_factory):
    settings = {"status_token": TOKEN, "sweep_repository": "team/ops"}
    with staged(tmp_path_factory.mktemp("page"), **settings) as world:
        ops = {"sin": {}, "cos": {}, "abs": {"state": "wrong"}, "dim": {"state": "compatible"}}
        world.script.write("sweep", ops=ops)
        world.bot.headers = BEARER
        world.bot.start()
        until(lambda: world.tracker.issues, "the sweep")
        world.rest()
        yield world


def browsing(world):
    login = {"username": "anyone", "password": TOKEN}
    return new_page(http_credentials=login, base_url=f"http://127.0.0.1:{world.bot.port}")


def test_the_page_shows_jobs_logs_runners_verdicts_and_coverage(world):
    _, pull, _ = world.publishes("sin")
    world.paddle.ci.run(pull, {HOSTILE: fails(logs.APPROVAL)})
    world.bot.hears(pull.changed())
    world.script.write("cos", lines=[HOSTILE])

    with browsing(world) as page:
        errors = []
        page.on("pageerror", errors.append)
        page.goto("/")
        expect(page.locator("#pulls tr", has_text=HOSTILE)).to_contain_text("process")
        runner = page.locator("#runners tr", has_text="local")
        expect(runner).to_contain_text("compat, port, docs, extension, sandbox")
        expect(page.locator(".legend")).to_contain_text("1 In an open pull request")
        widths = [bar.bounding_box()["width"] for bar in page.locator(".bar rect").all()]
        assert len(widths) == 4 and min(widths) == pytest.approx(max(widths), abs=1)

        world.script.hold("cos")
        world.ask_for("cos")
        page.get_by_role("link", name="at::cos").click()
        expect(page.locator("#log")).to_contain_text(f"Comparing with libtorch\n{HOSTILE}")
        world.script.release("cos")

        expect(page.locator("h1")).to_contain_text("published")
        expect(page.locator("#steps")).to_contain_text("open-pull")
        expect(page.locator("#evidence")).to_contain_text("ctest: not run")
        assert (page.locator("img, form, button").count(), errors) == (0, [])


@pytest.mark.long
def test_the_page_shows_flaky_failures_corrections_and_how_our_reruns_ended(world):
    issue, pull, _ = world.publishes("erf")
    lost = {HOSTILE: fails(logs.log(f"Could not resolve host: {HOSTILE}"))}
    run = world.paddle.ci.run(pull, lost)
    world.bot.hears(pull.changed())
    for attempt, jobs in ((2, lost), (3, {HOSTILE: PASSES})):
        until(lambda attempt=attempt: run.attempt == attempt)
        run.finish(jobs)
        world.bot.hears(pull.changed())
    world.tells(pull.thread, "Every check has passed.")
    world.commands("/flaky", issue)

    with browsing(world) as page:
        page.goto("/")
        expect(page.locator("#reruns")).to_contain_text("right for 1 of 2 jobs (50%)")
        expect(page.locator("#corrections tr", has_text=HOSTILE)).to_contain_text("/forget ")
        expect(page.locator("#flaky-signatures")).to_contain_text("marked flaky")
        for table in ("#flaky-signatures", "#flaky-jobs"):
            row = page.locator(f"{table} tr", has_text=HOSTILE)
            expect(row).to_contain_text("1 of 2")
            expect(row.locator("rect").last).to_be_visible()
        assert page.locator("img").count() == 0


@pytest.mark.parametrize("path", ["/", "/api/jobs", "/metrics", "/static/page.css"])
def test_the_token_guards_all_that_is_shown(world, path):
    basic = {"Authorization": "Basic " + base64.b64encode(f":{TOKEN}".encode()).decode()}
    wrong = [{"Authorization": text} for text in ("", "Bearer no", "Basic !", "Bearer é")]

    assert {world.bot.request("GET", path, headers=each)[0] for each in wrong} == {401}
    assert {world.bot.request("GET", path, headers=each)[0] for each in (BEARER, basic)} == {200}
    assert world.bot.request("POST", path)[0] == 405


def test_metrics_count_jobs_runners_and_deliveries(world):
    world.publishes("tan")
    world.bot.post(b"{}", x_hub_signature_256=None)

    families = text_string_to_metric_families(world.bot.request("GET", "/metrics")[1])

    values = {(s.name, *s.labels.values()): s.value for f in families for s in f.samples}
    published = sum(job["state"] == "published" for job in world.bot.jobs())
    assert values["opferry_jobs", "published"] == published
    assert values["opferry_runners", "online"] == values["opferry_webhooks_total", "401"] == 1


def test_it_is_not_ready_while_it_could_store_nothing(world):
    anyone = {"Authorization": ""}
    file = world.bot.settings["data_dir"] / "live/serve/opferry.sqlite"
    with contextlib.closing(sqlite3.connect(file, timeout=30)) as db:
        db.execute("BEGIN IMMEDIATE")
        assert world.bot.request("GET", "/readyz", headers=anyone)[0] == 503
        assert world.bot.request("GET", "/api/jobs", headers=BEARER)[0] == 503

    until(lambda: world.bot.request("GET", "/readyz", headers=anyone)[0] == 200, "readiness")
    assert world.bot.request("GET", "/jobs/0123456789abcdef")[0] == 404


def test_with_credentials_and_no_token_it_makes_one_keeps_it_and_says_where(own_world):
    bot = own_world.bot.start()
    file = bot.settings["data_dir"] / "status-token"
    token = file.read_text().strip()
    assert str(file) in bot.log and len(token) >= 32 and file.stat().st_mode & 0o077 == 0

    for path in ("/", "/jobs/0123456789abcdef", "/api/jobs", "/api/jobs/0123456789abcdef/log"):
        status, said = bot.request("GET", path, headers={"Authorization": ""})
        assert status == 401 and "status-token" in said
    assert bot.request("GET", "/metrics", headers={"Authorization": "Bearer "})[0] == 401
    assert bot.request("GET", "/healthz", headers={"Authorization": ""})[0] == 200

    bot.kill()
    file.unlink()
    bot.start()

    assert file.read_text().strip() == token and token not in bot.log
    assert bot.request("GET", "/metrics", headers={"Authorization": f"Bearer {token}"})[0] == 200
