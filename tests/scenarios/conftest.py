import pytest

from tests.support.world import POLLING, staged


@pytest.fixture(scope="session")
def _shared_world(tmp_path_factory):
    with staged(tmp_path_factory.mktemp("world")) as world:
        world.bot.start()
        yield world


@pytest.fixture
def world(_shared_world):
    """A running bot. Stories share it, so each has an op and an issue of its own."""
    yield _shared_world
    for hold in _shared_world.script.folder.glob("*.hold"):
        hold.unlink()
    _shared_world.rest()
    unused, _shared_world.github.mishaps = _shared_world.github.mishaps, []
    assert unused == [], "the story never met these mishaps"
    assert _shared_world.github.violations == []
    assert "Traceback" not in _shared_world.bot.log


@pytest.fixture(scope="module")
def _polling_world(tmp_path_factory):
    """It uses a fifth of a core even while idle, so it stops after each file."""
    with staged(tmp_path_factory.mktemp("polling"), **POLLING) as world:
        world.bot.start()
        yield world


@pytest.fixture
def polling(_polling_world):
    """A bot that polls each second. A story's pull requests are closed and forgotten after it."""
    world = _polling_world
    yield world
    for hold in world.script.folder.glob("*.hold"):
        hold.unlink()
    for repository in (world.paddle, world.pcat, world.tracker):
        repository.ci.runs = []
        for pull in repository.pulls:
            if pull.state == "open":
                pull.end()
    world.paddle.ci.obeys_comments = True
    world.rest()
    for learned in ("outcomes", "corrections"):
        world.writes(f"DELETE FROM {learned}")
    unused, world.github.mishaps = world.github.mishaps, []
    assert unused == [], "the story never met these mishaps"
    assert world.github.violations == []
    assert "Traceback" not in world.bot.log


@pytest.fixture
def own_world(tmp_path):
    """For a story that changes the settings or kills the bot, which it must start itself."""
    with staged(tmp_path) as world:
        yield world
