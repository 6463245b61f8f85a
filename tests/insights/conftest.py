import pytest

from tests.insights.team import Team


@pytest.fixture
def team(checkout):
    return Team(checkout)
