"""People edit ports: opferry never replaces their work, and checks their pull requests."""

import base64

import pytest

from runners.protocol.port_folder import with_checksums
from tests.support.processes import until
from tests.support.world import staged

KERNEL = "x_op/csrc/a.asc"
EARLIER = with_checksums({"README.md": "old\n", KERNEL: "old\n"})


@pytest.fixture(scope="module")
def world(tmp_path_factory):
    with staged(tmp_path_factory.mktemp("edited")) as world:
        world.bot.settings |= {"repositories": "team/ops,team/ports", "docs_on_pulls": "false"}
        world.ports.installed = True
        world.bot.start()
        yield world
        world.rest()
        assert (world.github.violations, "Traceback" in world.bot.log) == ([], False)


def ported_over(world, op, files):
    world.ports.commit("main", {f"ported-ops/{op}/{name}": text for name, text in files.items()})
    issue = world.tracker.open_issue()
    world.bot.hears(issue.label(f"port:{op}"))
    return issue


def pulls_for(world, op):
    return [pull for pull in world.ports.pulls if pull.branch.startswith(f"port/{op}-")]


def test_a_new_port_replaces_only_what_opferry_wrote(world):
    issue = ported_over(world, "roll", EARLIER | {"test/test_mine.py": "mine\n"})

    world.bot.reaches(issue, "published")
    (pull,) = pulls_for(world, "roll")
    changes = {"README.md": "M", "generated.sha256": "M", KERNEL: "D", "csrc/a.asc": "A"}
    assert world.ports.files(pull) == {f"ported-ops/roll/{n}": how for n, how in changes.items()}


@pytest.mark.parametrize(
    ("op", "files", "words"),
    [
        ("triu", EARLIER | {KERNEL: "mine\n"}, f"did not make, in {KERNEL}"),
        ("tril", EARLIER | {"x_op/csrc/mine.h": "mine\n"}, "in x_op/csrc/mine.h"),
        ("flip", {"README.md": "from the first release\n"}, "has no generated.sha256"),
    ],
)
def test_an_edited_port_gets_no_pull_request(world, op, files, words):
    issue = ported_over(world, op, files)

    assert words in world.bot.reaches(issue, "failed")["reason"]
    assert pulls_for(world, op) == []


def test_a_pull_request_that_changes_a_port_keeps_one_comment_with_its_checks(world):
    def push(files):
        pull.fork.commit("theirs", files, by="contributor")
        world.ports.files(pull)  # as GitHub moves the pull request's ref
        world.bot.hears(pull.changed())

    folder = "ported-ops/cat"
    files = {f"{folder}/cat_op/csrc/a.asc": "// 1\n", f"{folder}/README.md": "words\n"}
    pull = world.their_pull(world.ports, "theirs", files | {"ported-ops/odd/a.py": ""})
    world.ports.files(pull)
    world.bot.hears(pull.changed("opened"))

    said = world.tells(pull.thread, "the checks pass")
    assert "`ported-ops/odd`: not checked" in said
    job = world.script.starts("cat")[0]["assignment"]["job"]
    assert job["folder"]["files"] == {"cat_op/csrc/a.asc": base64.b64encode(b"// 1\n").decode()}
    assert job["folder"]["commit"] in said
    ((needs,),) = world.rows("opferry", "needs FROM leases WHERE id = ?", job["id"])
    assert "sandbox" in needs

    failure = {"evidence": {"emulation": "failed"}, "emulation": {"failure": "a race @all"}}
    world.script.write("cat", report=failure)
    push({f"{folder}/cat_op/csrc/a.asc": "// 2\n"})

    until(lambda: "a check failed" in world.replies(pull.thread)[0])
    (said,) = world.replies(pull.thread)
    assert "a race" in said and " @all" not in said


def test_a_pull_request_that_changes_only_documents_is_not_checked(world):
    pull = world.their_pull(world.ports, "words", {"ported-ops/add/README.md": "words\n"})
    world.ports.files(pull)

    world.bot.hears(pull.changed("opened"))

    world.rest()
    assert pull.thread.comments == []
