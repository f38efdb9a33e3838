"""A label becomes two linked pull requests and one comment."""

import re

from runners.protocol import OpPaths
from runners.protocol.paths import FUNCTIONS
from tests.standin.state import MAX_BODY


def test_a_label_becomes_two_linked_draft_pull_requests(world):
    issue = world.ask_for("sin")

    job = world.bot.reaches(issue, "published")

    paddle, pcat = world.published_once(issue, "sin")
    day = job["created_at"][:10].replace("-", "")
    assert (paddle.branch, paddle.base) == (f"add/sin-{day}", "develop")
    assert (pcat.branch, pcat.base) == (f"test/sin-{day}", "master")
    assert paddle.title == "[Cpp API Compatibility] Add at::sin"
    assert pcat.title == "test(sin): align with Paddle compat sin 行为"
    for pull in (paddle, pcat):
        assert pull.draft
        assert pull.fork.git("log", "--format=%s", f"{pull.base}..{pull.branch}") == pull.title
        for fact in ("3.3.1", "c0ffee", "2.13.0", "`cpu`", "`overlay`", "(`ninja`) | ⬜ not run"):
            assert fact in pull.body
    assert re.findall("^### (.*)\n(.*)", paddle.body, re.MULTILINE) == [
        ("PR Category", "Execute Infrastructure"),
        ("PR Types", "New features"),
        ("Description", "Adds `at::sin` to the C++ compat layer."),
        ("是否引起精度变化", "否"),
    ]
    assert world.paddle.files(paddle) == {FUNCTIONS: "M", OpPaths("sin").header: "A"}
    assert set(world.pcat.files(pcat)) == {"test/ATen/ops/SinTest.cpp", "doc/ATen/ops/sin.md"}

    (comment,) = world.comments(issue)
    states = [re.search("`: (.*)", body)[1] for body in [*comment.earlier, comment.body]]
    assert states == ["queued", "running", "publishing", "published"]
    assert "## 兼容性统计" in comment.body
    assert "✅ passed" in comment.body


def test_a_repair_is_a_bug_fix_that_shows_what_was_wrong(world):
    world.script.write("sum", report={"change": "repair", "before": ["sum(bool) gave bool"]})
    issue = world.ask_for("sum")

    world.bot.reaches(issue, "published")

    paddle, _ = world.published_once(issue, "sum")
    assert paddle.title == "[Cpp API Compatibility] Align at::sum with libtorch"
    assert "### PR Types\nBug fixes\n" in paddle.body
    assert "sum(bool) gave bool" in paddle.body


def test_a_result_at_full_depth_is_not_a_draft(world):
    world.script.write("tan", depth="full")

    world.bot.reaches(world.ask_for("tan"), "published")

    assert [pull.draft for pull in world.pulls("tan")] == [False, False]


def test_two_labels_share_one_comment_though_others_imitate_it(world):
    issue = world.tracker.open_issue()
    for _ in range(120):  # more than a page
        issue.comment("<!-- opferry:status -->\nI am the status comment.", by="visitor")

    world.bot.hears(issue.label("compat:at::ceil"), issue.label(" Compat： Round "))

    world.bot.reaches(issue, "published", job=0)
    world.bot.reaches(issue, "published", job=1)
    world.published_once(issue, "ceil")
    world.published_once(issue, "round")
    assert not any(comment.earlier for comment in issue.comments[:120])


def test_a_deleted_status_comment_is_written_again(world):
    world.script.hold("cosh")
    issue = world.ask_for("cosh")
    world.script.started("cosh")

    issue.comments.clear()
    world.script.release("cosh")

    world.bot.reaches(issue, "published")
    world.published_once(issue, "cosh")


def test_a_locked_issue_does_not_stop_the_work(world):
    issue = world.tracker.open_issue()
    issue.locked = True

    world.bot.hears(issue.label("compat:at::sinh"))

    world.bot.reaches(issue, "published")
    assert len(world.pulls("sinh")) == 2
    assert world.comments(issue) == []


def test_long_and_hostile_text_from_a_runner_fits_and_stays_text(world):
    hostile = "@maintainer /re-run all-failed ``` </details>\n"
    report = {"document": hostile * 5000, "before": [hostile * 5000], "adaptations": [hostile]}
    world.script.write("exp", report=report)
    issue = world.ask_for("exp")

    world.bot.reaches(issue, "published")

    paddle, _ = world.published_once(issue, "exp")
    for body in (paddle.body, world.says(issue, "published")):
        assert MAX_BODY / 2 < len(body) <= MAX_BODY
        assert "more characters)" in body
        assert "/re-run" not in body
    assert paddle.body.endswith("### 是否引起精度变化\n否\n")


def test_no_secret_reaches_the_runner_the_log_the_pages_or_the_disk(world):
    issue = world.ask_for("log")
    world.bot.reaches(issue, "published")

    secrets = [*world.github.user_tokens, *world.github.installation_tokens]
    secrets += [world.bot.settings["webhook_secret"], world.github.private_key.decode().split()[5]]
    files = [file for file in world.bot.settings["data_dir"].rglob("*") if file.is_file()]
    places = [str(world.script.starts("log")), world.bot.log, str(world.bot.jobs())]
    job = world.bot.jobs(issue)[0]["id"]
    for route in ("/", "/metrics", f"/jobs/{job}", f"/api/jobs/{job}/log"):
        status, page = world.bot.request("GET", route)
        assert status == 200
        places.append(page)
    places += [file.read_bytes().decode("latin-1") for file in files]

    assert len(secrets) >= 4
    assert any("version 1" in place for place in places), "step results are stored in the clear"
    assert [secret for secret in secrets if any(secret in place for place in places)] == []
