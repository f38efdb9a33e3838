"""Without credentials, the same workflow writes to local repositories and files."""

import re
import shlex
import subprocess
from pathlib import Path

import pytest

from tests.standin.state import Issue
from tests.support.processes import Script, Server, opferry, until


@pytest.mark.long
def test_runs_of_several_ops_share_a_data_folder_and_say_where_everything_is(tmp_path):
    script = Script(tmp_path / "script")

    for op, number in [("sin", 1), ("cos", 2), ("sin", 1)]:
        done = opferry("run", f"compat:at::{op}", cwd=tmp_path, runner_command=script.command)

        assert done.returncode == 0, done.stderr
        assert "This was a dry run" in done.stdout
        assert "Comparing with libtorch" in done.stderr or "Publishing" in done.stderr
        files = re.findall(r"^  (/.*\.md)$", done.stdout, re.MULTILINE)
        paddle, pcat, comment = (Path(file).read_text() for file in files)
        assert paddle.startswith(f"# [Cpp API Compatibility] Add at::{op}\n")
        assert f"Related: PaddlePaddle/Paddle#{number}\n" in pcat
        assert "## 兼容性统计" in comment
        command = re.search("git -C .*", done.stdout)[0]
        diff = subprocess.check_output(shlex.split(command), text=True)
        assert re.findall(r"^\+#include.*", diff, re.MULTILINE) == [f"+#include <ATen/ops/{op}.h>"]


def test_run_exits_2_with_the_nearest_names_for_an_unknown_op(tmp_path):
    script = Script(tmp_path / "script")
    script.write("abz", report={"status": "unsupported", "suggestions": ["at::abs"]})

    done = opferry("run", "compat:abz", cwd=tmp_path, runner_command=script.command)

    assert done.returncode == 2
    assert "Nearest names: at::abs" in done.stdout


def test_run_with_credentials_publishes_only_when_approved(own_world, tmp_path):
    world = own_world
    settings = world.settings | {"require_approval": "yes"}

    refused = opferry("run", "compat:at::sin", cwd=tmp_path, **settings)
    rehearsed = opferry("run", "compat:at::sin", "--dry-run", cwd=tmp_path, **settings)
    assert (refused.returncode, rehearsed.returncode) == (2, 0)
    assert world.github.requests == []

    done = opferry("run", "compat:at::sin", "--approve", cwd=tmp_path, **settings)

    paddle, _ = world.pulls("sin")
    assert f"/PaddlePaddle/Paddle/pull/{paddle.number}" in done.stdout
    assert "local/run" not in paddle.body


def test_a_server_without_credentials_is_a_dry_run(tmp_path):
    script = Script(tmp_path / "script")
    bot = Server(tmp_path, runner_command=script.command).start()
    try:
        issue = Issue("team/ops", 1)
        added, removed = issue.label("compat:at::cos"), issue.unlabel("compat:at::cos")
        added.payload["issue"]["updated_at"] = "2020-01-01T00:00:00Z"
        # With no GitHub to ask, their times and then their order of arrival must decide.
        removed.guid, added.guid = "z-first", "a-second"

        bot.hears(removed, added, issue.label("compat:at::sin"))

        job = bot.reaches(issue, "published")
        assert job["pulls"]["pcat"]["url"].startswith("file://")
        comment = tmp_path / "data/dry-run/serve/comments/team/ops/1.md"
        until(lambda: "sin`: published" in comment.read_text())
        assert [job["api"] for job in bot.jobs()] == ["at::sin"]

        second = opferry("serve", "--port", "0", cwd=tmp_path, **bot.settings)
        assert second.returncode == 1
        assert "Another opferry is using" in second.stderr
    finally:
        bot.kill()
