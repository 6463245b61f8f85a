import warnings

import pytest

from bot.equipment import equipment
from tests.harness.cassettes import cassette  # noqa: F401
from tests.harness.models import model  # noqa: F401


@pytest.fixture
def connect(monkeypatch):
    """The bot's own adapter, in this process, set up by these variables."""

    def connected(env, count=None, **more):
        for name, value in (env | more).items():
            monkeypatch.setenv(name, str(value))
        return equipment(count).model

    return connected


@pytest.fixture(autouse=True)
def _unpriced_models():
    """pytest resets the adapter's own filter."""
    warnings.filterwarnings("ignore", "A `cost_limit` is set")
