import pytest

from tests.support.world import staged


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


@pytest.fixture
def own_world(tmp_path):
    """For a story that changes the settings or kills the bot, which it must start itself."""
    with staged(tmp_path) as world:
        yield world
