"""Fixtures. Tests share one stand-in and one bot, and each gets repositories of its own.

Besides its assertions, a test fails if it leaves a reply of the bot unread, if the bot logs a
traceback, or if a request or an answer breaks GitHub's published API.
"""

from contextlib import ExitStack

import pytest
from hypothesis import HealthCheck, settings

from bot.playground.launch import playground
from bot.playground.people import Person
from tests.harness.checkout import Checkout
from tests.harness.redis_server import RedisServer
from tests.harness.watch import Watch

settings.register_profile(
    "quick",
    max_examples=50,
    derandomize=True,
    database=None,
    deadline=None,
    suppress_health_check=[HealthCheck.too_slow],
)
settings.load_profile("quick")

WATCHES = pytest.StashKey[list]()


def pytest_configure(config):
    config.addinivalue_line("markers", "allow_tracebacks: the bot may log a traceback")
    config.addinivalue_line("markers", "allow_unread: the bot's replies may stay unread")


@pytest.hookimpl(wrapper=True)
def pytest_runtest_call(item):
    watches = item.stash.get(WATCHES, [])
    try:
        result = yield
    except BaseException:
        for each in item.stash.get(WATCHES, []):
            log = each.ground.bot.log[each.log_start :]
            item.add_report_section("call", "bot log", log[-8000:].replace("\\n", "\n"))
        raise
    allowed = {
        "tracebacks_allowed": item.get_closest_marker("allow_tracebacks"),
        "unread_allowed": item.get_closest_marker("allow_unread"),
    }
    if complaints := [it for each in watches for it in each.complaints(**allowed)]:
        pytest.fail("\n".join(complaints), pytrace=False)
    return result


@pytest.fixture
def watch(request):
    """Puts a playground under this test's watch."""
    watches = request.node.stash.setdefault(WATCHES, [])

    def begin(ground):
        watches.append(Watch(ground))
        return ground

    yield begin
    for each in watches:
        each.ground.github.faults.clear()
        each.ground.github.watchers.clear()
    watches.clear()


@pytest.fixture(scope="session")
def shared_ground():
    with playground() as ground:
        yield ground


@pytest.fixture(scope="session")
def shared_ground_on_redis(tmp_path_factory):
    with (
        RedisServer(tmp_path_factory.mktemp("redis")) as redis,
        playground({"ACIS_REDIS_URL": redis.url}, workers=2) as ground,
    ):
        yield ground


@pytest.fixture
def ground(request, watch):
    """The playground behind `repo`. Override this to use another, or parametrize it:

    @pytest.mark.parametrize("ground", ["one process", "redis"], indirect=True)
    """
    names = {"one process": "shared_ground", "redis": "shared_ground_on_redis"}
    return watch(request.getfixturevalue(names[getattr(request, "param", "one process")]))


@pytest.fixture
def new_ground(watch):
    """Starts a playground for this test alone: `new_ground({"ACIS_MODEL": ...}).new_repo()`."""
    with ExitStack() as stack:
        yield lambda env=None, **counts: watch(stack.enter_context(playground(env, **counts)))


@pytest.fixture
def redis_server(tmp_path):
    with RedisServer(tmp_path) as server:
        yield server


@pytest.fixture
def github(ground):
    return ground.github


@pytest.fixture
def bot(ground):
    return ground.bot


@pytest.fixture
def new_repo(ground):
    return ground.new_repo


@pytest.fixture
def repo(new_repo):
    """Holds a README. `owner` is its admin, and `alice` and `bob` may write."""
    return new_repo()


def _person(login):
    return pytest.fixture(lambda: Person(login), name=login, scope="session")


# Carol has no role until `repo.grant("carol", ...)`.
owner, alice, bob, carol, stranger = map(_person, ["owner", "alice", "bob", "carol", "stranger"])


@pytest.fixture
def checkout(tmp_path):
    return Checkout(tmp_path / "checkout")
