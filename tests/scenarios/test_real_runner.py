"""The whole product on the real Paddle and PyTorch wheels: no scripted runner here."""

import importlib.util
import re
from pathlib import Path

import pytest

from runners.protocol import OpPaths
from runners.protocol.paths import CMAKE_LISTS, COMPAT
from tests.support.develop import develop_tree
from tests.support.processes import opferry, until
from tests.support.world import staged


def wheel_headers():
    include = Path(importlib.util.find_spec("paddle").origin).with_name("include")
    files = (file for file in (include / COMPAT).rglob("*") if file.is_file())
    return {str(file.relative_to(include)): file.read_bytes() for file in files}


def test_a_label_takes_gather_to_two_pull_requests_on_develop(tmp_path):
    """The runner has no checkout. The upstream has develop's types, layout and gates.

    With all the helpers that it calls, the op would pass Paddle's size gate, so those go first.
    """
    with staged(tmp_path, dict(develop_tree().files), runner_command="") as world:
        world.bot.start()

        issue = world.ask_for("gather")

        world.bot.reaches(issue, "published", patience=900)
        (helpers,) = world.paddle.pulls
        assert "shared helpers (part 1 of 2" in helpers.title and not world.pcat.pulls

        world.merges(helpers)

        until(lambda: world.bot.jobs(issue)[1:], "the next part")
        job = world.bot.reaches(issue, "published", job=1, patience=900)
        (_, paddle), (pcat,) = world.paddle.pulls, world.pcat.pulls
        assert f"Related: PaddlePaddle/Paddle#{paddle.number}\n" in pcat.body
        assert job["report"]["status"] == "verified"
        assert job["report"]["evidence"]["signature_checker"] == "passed"
        assert job["base_commits"]["paddle"] == world.paddle.git("rev-parse", "develop")
        assert paddle.draft and world.paddle.mergeable(paddle)
        files = world.paddle.files(paddle)
        assert (files[OpPaths("gather").header], files[CMAKE_LISTS]) == ("A", "M")
        assert "test/ATen/ops/GatherTest.cpp" in world.pcat.files(pcat)
        covered, lines = map(
            int, re.search(r"(\d+) of (?:the )?(\d+) new lines", paddle.body).groups()
        )
        assert covered >= 0.9 * lines
        assert "`cc_test`" in paddle.body
        assert paddle.body.endswith("### 是否引起精度变化\n否\n")

        world.bot.hears(issue.comment("/verify", by="maintainer"))

        assert "matches libtorch" in world.tells(issue, "opferry:verified", patience=900)


@pytest.mark.long
def test_a_repair_of_abs_is_published_verified_again_and_moved_to_a_new_base(tmp_path):
    with staged(tmp_path, wheel_headers(), runner_command="") as world:
        world.bot.start()

        issue = world.ask_for("abs")

        job = world.bot.reaches(issue, "published", patience=900)
        paddle, pcat = world.published_once(issue, "abs")
        assert job["report"]["status"] == "verified"
        assert "### PR Types\nBug fixes\n" in paddle.body
        assert "**Before this change**" in paddle.body
        assert paddle.draft
        assert world.paddle.files(paddle)[OpPaths("abs").header] == "M"
        assert world.paddle.files(paddle)[CMAKE_LISTS] == "A"
        assert "test/ATen/ops/AbsTest.cpp" in world.pcat.files(pcat)
        assert "对齐迭代记录" in world.says(issue, "published")

        world.bot.hears(issue.comment("/verify", by="maintainer"))

        assert "matches libtorch" in world.tells(issue, "opferry:verified", patience=900)

        text = wheel_headers()[OpPaths("abs").header].replace(b"return", b"return  ")
        base = world.paddle.commit("develop", {OpPaths("abs").header: text})
        assert not world.paddle.mergeable(paddle)
        world.bot.hears(paddle.changed())

        assert (
            world.bot.reaches(issue, "published", job=2, patience=900)["base_commits"]["paddle"]
            == base
        )
        assert world.paddle.mergeable(paddle)


@pytest.mark.long
def test_a_dry_run_takes_abs_to_two_pull_requests(tmp_path):
    done = opferry("run", "compat:at::abs", cwd=tmp_path)

    assert done.returncode == 0, done.stdout + done.stderr
    assert "at::abs: verified (repair)" in done.stdout
    files = re.findall(r"^  (/.*\.md)$", done.stdout, re.MULTILINE)
    paddle, pcat, comment = (Path(file).read_text() for file in files)
    assert "Paddle `3.3.1`" in paddle
    assert "Related: PaddlePaddle/Paddle#1\n" in pcat
    assert "## 兼容性统计" in comment


@pytest.mark.long
def test_a_label_takes_an_api_that_is_no_op_to_two_pull_requests_on_develop(tmp_path):
    with staged(tmp_path, dict(develop_tree().files), runner_command="") as world:
        world.bot.start()
        issue = world.tracker.open_issue()

        world.bot.hears(issue.label("compat:c10/util/irange.h", "triager"))

        job = world.bot.reaches(issue, "published", patience=1800)
        (paddle,), (pcat,) = world.paddle.pulls, world.pcat.pulls
        assert paddle.title == "[Cpp API Compatibility] Add c10::irange"
        assert re.fullmatch(r"add/irange-\d{8}", paddle.branch) and world.paddle.mergeable(paddle)
        assert world.paddle.files(paddle) == {
            f"{COMPAT}/ATen/ATen.h": "M",
            f"{COMPAT}/c10/util/irange.h": "A",
            CMAKE_LISTS: "M",
            "test/cpp/compat/api_test_utils.h": "A",
            "test/cpp/compat/c10_irange_api_test.cc": "A",
        }
        assert {"test/c10/IrangeApiTest.cpp", "doc/api/irange.md"} < set(world.pcat.files(pcat))
        evidence = job["report"]["evidence"]
        assert {evidence[check] for check in ("libtorch", "no_harm", "existing_tests")} == {
            "passed"
        }
        assert paddle.draft and paddle.body.endswith("### 是否引起精度变化\n否\n")

        world.bot.hears(issue.comment("/verify", by="maintainer"))

        assert "on 5 cases" in world.tells(issue, "opferry:verified", patience=900)

        world.merges(paddle)

        again = world.commands("/compat at::irange")
        world.bot.reaches(again, "already-compatible", patience=900)
