import pytest

from tests.decisions.samples import FILES


@pytest.fixture
def repo(new_repo):
    return new_repo(FILES)
